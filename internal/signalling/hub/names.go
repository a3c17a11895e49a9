package hub

import (
	"fmt"
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// nameFor numbers a guest's name if someone else in the room goes by it.
func (r *Room) nameFor(m *member, user User) string {
	name := user.Name
	taken := func(other *member) bool {
		return other != m && !r.dispensable(other) && proto.SameName(other.Name, name)
	}
	for n := 2; !user.Account && slices.ContainsFunc(r.members, taken); n++ {
		name = fmt.Sprintf("%s (%d)", user.Name, n)
	}
	return name
}

// NameOf returns what a member goes by.
func (r *Room) NameOf(id proto.ID) string { return r.byID(id).Name }
