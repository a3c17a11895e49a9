package membership

import (
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

// seatHeld is how long a drop-in match keeps newcomers out of the seat of one who is not heard.
const seatHeld = 30 * time.Second

// lapsed reports whether an absent member of a drop-in match has been silent for that long, as
// far as this leader has seen.
func (s *seating) lapsed(id proto.ID) bool {
	ro := s.me.roster
	heard := slices.ContainsFunc(ro.Others(), func(p *roster.Peer) bool { return p.ID == id && p.Served() && ro.Heard(p) })
	if _, known := s.silentSince[id]; !known || heard {
		s.silentSince[id] = ro.Now()
	}
	return ro.Since(s.silentSince[id]) > seatHeld
}

// dropIn seats as many of a newcomer's party as a running match has room for.
func (s *seating) dropIn(p *roster.Peer) {
	t, party := s.me.term, s.me.room.Party(p)
	if party == nil || !party.Chosen {
		return
	}
	member := newSeat(p.Listed(), t)
	for _, person := range party.People {
		slot := t.Match.Opening(s.seats)
		if slot < 0 {
			return
		}
		s.evict(s.seats[slot].ID)
		seat := member
		if person.Local > 0 {
			seat = s.companionSeat(member, person)
		}
		seat.Choices = person.Choices
		s.seats[slot] = seat
	}
}

// evict frees all the seats of a member who has gone.
func (s *seating) evict(id proto.ID) {
	for slot, seat := range s.seats {
		if seat.ID == id {
			s.seats[slot] = term.Seat{}
		}
	}
}
