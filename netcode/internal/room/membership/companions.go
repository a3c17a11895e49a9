package membership

import (
	"fmt"
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

// seatCompanions gives each member of a lobby the companions that it asks for, while there is room.
func (s *seating) seatCompanions() {
	for slot := 0; slot < len(s.seats); slot++ {
		member := s.seats[slot]
		if !member.Present() {
			continue
		}
		party := s.me.room.Party(s.me.roster.Peer(member.Peer))
		if party == nil {
			continue
		}
		s.seats = slices.DeleteFunc(s.seats, func(seat term.Seat) bool {
			return seat.ID == member.ID && !slices.ContainsFunc(party.People, func(p term.Person) bool { return p.Local == seat.Local })
		})
		slot = s.seats.Of(member.ID)
		for _, person := range party.People[1:] {
			if at := s.seats.Find(member.ID, person.Local); at >= 0 {
				s.seats[at].Name = s.nameFor(member, person)
			} else if len(s.seats) < s.me.room.Capacity() {
				s.seats = append(s.seats, s.companionSeat(member, person))
			}
		}
	}
}

func (s *seating) companionSeat(member term.Seat, p term.Person) term.Seat {
	return withWins(term.Seat{Peer: proto.Peer{ID: member.ID}, Local: p.Local, Name: s.nameFor(member, p)}, s.me.term)
}

// nameFor numbers a companion's name if someone else in the room goes by it.
func (s *seating) nameFor(member term.Seat, p term.Person) string {
	wanted := p.NameBeside(member.Name)
	name := wanted
	seated := func(seat term.Seat) bool {
		return (seat.ID != member.ID || seat.Local != p.Local) && proto.SameName(seat.Name, name)
	}
	listed := func(m proto.Member) bool { return proto.SameName(m.Name, name) }
	for n := 2; slices.ContainsFunc(s.seats, seated) || s.me.roster.Server.Lists(listed); n++ {
		name = fmt.Sprintf("%s (%d)", wanted, n)
	}
	return name
}
