package rooms

import (
	"fmt"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// mutes is what a room remembers, so that a mute holds when either of the two comes back. The room's lock guards it.
type mutes struct {
	// pairs has a name of the one who has muted, and one of the other.
	pairs map[[2]string]bool
	// gone has the latest members to have left, who can still be reported.
	gone []*member
}

func (u *mutes) makeRoom() {
	const most = 4096
	if u.pairs == nil || len(u.pairs) > most {
		u.pairs = map[[2]string]bool{}
	}
}

func (u *mutes) set(by, other *member, on bool) {
	u.makeRoom()
	for _, name := range by.names() {
		for _, theirs := range other.names() {
			u.pairs[[2]string{name, theirs}] = on
		}
	}
}

// tell reminds a member of a mute, if there is one.
func (u *mutes) tell(by, other *member) {
	for _, name := range by.names() {
		for _, theirs := range other.names() {
			if u.pairs[[2]string{name, theirs}] && by != other {
				by.outlet.send(&proto.Message{Live: proto.Live{Mute: &proto.Mute{Member: other.peer.ID, On: true}}})
				return
			}
		}
	}
}

// recall adds a member's stored mutes, from other rooms or from before a restart. What the room has heard itself is newer.
func (r *room) recall(m *member) {
	stored, err := r.env.Store.Manners.Mutes(m.names())
	if r.env.Monitor.NoteFailure(err); len(stored) == 0 {
		return
	}
	r.mu.Lock()
	defer r.unlock()
	r.mutes.makeRoom()
	for _, pair := range stored {
		if _, heard := r.mutes.pairs[pair]; !heard {
			r.mutes.pairs[pair] = true
		}
	}
	if m.current() {
		r.remind(m)
	}
}

// remind is for when a member has come.
func (r *room) remind(m *member) {
	if len(r.mutes.pairs) == 0 {
		return
	}
	for _, other := range r.members {
		r.mutes.tell(m, other)
		r.mutes.tell(other, m)
	}
}

// mute takes a member's word, and stores it in the background.
func (m *member) mute(now time.Time, said *proto.Mute) *proto.Error {
	r := m.room
	other := r.members[said.Member]
	for _, gone := range r.mutes.gone {
		if other == nil && gone.peer.ID == said.Member {
			other = gone
		}
	}
	switch {
	case !said.Valid():
		return refuse.ErrMalformed
	case other == nil || other == m:
		return nil
	case !m.snapshots.AllowN(now, 1):
		m.shed(now, refuse.ErrTooFast)
		return nil
	}
	r.mutes.set(m, other, said.On)
	complaint := store.Complaint{
		ID: fmt.Sprint(r.id, "-", m.peer.ID, "-", said.Member), Created: now, Game: proto.GameID(r.hub.Game()),
		By: m.user.Name, Name: other.user.Name, Subject: other.subject, Account: other.user.AccountID,
	}
	for _, text := range said.Lines {
		complaint.Lines = append(complaint.Lines, store.QuotedLine{Text: text, Confirmed: r.hub.Heard(said.Member, text)})
	}
	r.env.Work.Go(func() {
		if r.env.Monitor.NoteFailure(r.env.Store.Manners.Mute(m.names(), other.names(), said.On)); said.Report {
			r.env.Monitor.Info("a player has reported another", "room", r.id, "member", said.Member)
			r.env.Monitor.NoteFailure(r.env.Store.Manners.Complain(complaint, m.user.AccountID))
		}
	})
	return nil
}
