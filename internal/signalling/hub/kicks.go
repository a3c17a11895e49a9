package hub

import (
	"fmt"
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// maxKicked is enough for the token, the device and the account of a roomful.
const maxKicked = 3 * proto.MaxMembers

// Kick removes a member, and from then on refuses its token, its device and its account.
func (r *Room) Kick(id proto.ID, reason *proto.Error) {
	m := r.byID(id)
	if m == nil {
		return
	}
	r.kicked = last(append(append(r.kicked, m.tokenHash), m.marks...), maxKicked)
	r.removed = last(append(slices.Clip(r.removed), id), proto.MaxSeats) // Pictures share the old list.
	r.remove(m, reason)
}

func last[T any](list []T, n int) []T { return list[max(0, len(list)-n):] }

// marksOf returns hashes that differ from room to room, so that records don't show who was where.
func (r *Room) marksOf(user User, join proto.Join) (marks []string) {
	if join.Device != "" {
		marks = append(marks, hashToken(r.code+" device "+join.Device))
	}
	if user.Account {
		marks = append(marks, hashToken(fmt.Sprint(r.code, " account ", user.AccountID)))
	}
	return marks
}

func (r *Room) keepsOut(marks []string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return slices.Contains(r.kicked, mark) })
}

// Admits reports whether a newcomer has not been kicked from this room.
func (r *Room) Admits(user User, join proto.Join) bool { return !r.keepsOut(r.marksOf(user, join)) }
