package membership

import (
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

const (
	// seatKept is how long the lobby keeps the seat of a player who may be reloading.
	seatKept = 6 * time.Second
	// expelTime outlasts a ballot, and ends by itself in case that never carries.
	expelTime = 5 * time.Second
)

// seating is the leader's choice of who should play next. It leaves out those that it
// does not hear, and those that it has expelled. They come back as any follower does.
type seating struct {
	me   *Standing
	news *news
	// expelled has until when each peer is left out, although it is heard.
	expelled map[*roster.Peer]time.Duration
	seats    term.Seats // scratch space
}

func (s *seating) expel(p *roster.Peer, why string) {
	ro := s.me.roster
	if p == ro.Self {
		return
	}
	if !s.isExpelled(p) {
		ro.Trace.Addf("member %d: expelled, as %s", p.ID, why)
	}
	s.expelled[p] = ro.Now() + expelTime
}

func (s *seating) isExpelled(p *roster.Peer) bool { return s.me.roster.Now() < s.expelled[p] }

// expelFromBrokenPairs expels one end of a pair that would stall the match for good: the
// one in the most such pairs, or else the higher slot. Both ends must say that it is
// broken, or one member could have any other dropped.
func (s *seating) expelFromBrokenPairs() {
	var unheard [proto.MaxSeats]term.Slots
	for slot, p := range s.me.Players {
		if b := s.me.beaconOf(p); b.Unheard != 0 && b.Term == s.me.term.Stamp && s.stays(p) {
			unheard[slot] = b.Unheard
		}
	}
	var worst *roster.Peer
	most := 1
	for slot, p := range s.me.Players {
		pairs := 0
		for other := range unheard {
			if unheard[slot].Has(other) && unheard[other].Has(slot) {
				pairs++
			}
		}
		if pairs >= most {
			worst, most = p, pairs
		}
	}
	if worst != nil {
		s.expel(worst, "no route joins it to another player")
	}
}

// stays reports whether a player of this term belongs in the next.
func (s *seating) stays(p *roster.Peer) bool { return s.news.alive(p) && !s.isExpelled(p) }

// draft returns who should play next. The slice is valid until the next call.
func (s *seating) draft() term.Seats {
	me := s.me
	s.seats = append(s.seats[:0], me.term.Seats...)
	for slot, p := range me.Players {
		if !s.stays(p) {
			s.seats[slot].Life, s.seats[slot].Slow = 0, p == s.news.slowest
		}
	}
	if me.term.Mode == term.Lobby {
		s.seats = slices.DeleteFunc(s.seats, func(seat term.Seat) bool { return !seat.Present() && s.vacated(seat.ID) })
	}
	for _, p := range me.roster.Others() {
		if s.asksForSeat(p) {
			s.seat(p)
		}
	}
	return s.seats
}

// seat gives a follower its own seat back, or in the lobby a free one.
func (s *seating) seat(p *roster.Peer) {
	// Only in the lobby can names and seats change, and the server says what they are.
	mayBeNew := s.me.term.Mode == term.Lobby && p.IsListed()
	switch slot := s.seats.Of(p.ID); {
	case slot >= 0 && !s.seats[slot].Present():
		s.seats[slot].Life, s.seats[slot].Slow = p.Life, false
		if mayBeNew { // It may have logged in meanwhile.
			s.seats[slot].Name, s.seats[slot].Account = p.Listed().Name, p.Listed().Account
		}
	case slot < 0 && mayBeNew && len(s.seats) < s.me.room.Capacity():
		s.seats = append(s.seats, term.SeatFor(p.Listed()))
	}
}

// vacated reports whether the lobby should stop keeping an absent member's seat.
func (s *seating) vacated(id proto.ID) bool {
	t, ro := s.me.term, s.me.roster
	if wasAway := !t.Seats[t.Seats.Of(id)].Present(); wasAway && ro.Since(s.me.termSince) > seatKept {
		return true
	}
	return !ro.Server.Knows(id) || slices.ContainsFunc(ro.Others(), func(p *roster.Peer) bool { return p.ID == id && p.Left() })
}

// asksForSeat reports whether a peer has been following this admin, and is ready to play.
func (s *seating) asksForSeat(p *roster.Peer) bool {
	me := s.me
	follows := p.Served() && !me.term.Includes(p.Peer)
	if !follows || !me.roster.Heard(p) || s.isExpelled(p) {
		return false
	}
	b := p.Beacon()
	return b.ReadyForSeat && b.Term.Round == me.term.Round && b.Term.Admin == me.roster.Self.ID
}
