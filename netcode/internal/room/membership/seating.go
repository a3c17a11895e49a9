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
	// silentSince has when this leader last heard each absent member of a drop-in match.
	silentSince map[proto.ID]time.Duration
	seats       term.Seats // scratch space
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

// draft returns who should play next, given the ballot that is open, or nil. The slice is valid
// until the next call.
func (s *seating) draft(open *ballot) term.Seats {
	me := s.me
	s.seats = append(s.seats[:0], me.term.Seats...)
	for slot, p := range me.Players {
		if !s.stays(p) {
			s.seats[slot].Life, s.seats[slot].Slow = 0, p == s.news.slowest
			s.seats[slot].Lagged = s.seats[slot].Lagged || s.seats[slot].Slow
		}
	}
	for slot := range s.seats {
		if seat := &s.seats[slot]; me.term.DropIn() && me.term.HasForfeited(seat.ID) {
			s.evict(seat.ID)
		} else if seat.Away() {
			seat.Gone = seat.Gone || s.goneForGood(seat.ID) || me.term.DropIn() && s.lapsed(seat.ID)
		} else if seat.Present() {
			delete(s.silentSince, seat.ID)
		}
	}
	if me.term.Mode == term.Lobby {
		s.freeVacated()
	}
	for _, p := range me.roster.Others() {
		if s.asksForSeat(p) {
			s.seat(p, open)
		}
	}
	if me.term.Mode == term.Lobby {
		s.rename()
		s.seatCompanions()
	}
	return s.seats
}

// seat gives a follower its own seat back, or a free one.
func (s *seating) seat(p *roster.Peer, open *ballot) {
	t := s.me.term
	switch slot := s.seats.Of(p.ID); {
	case slot >= 0 && !s.seats[slot].Present():
		s.seats[slot].Life, s.seats[slot].Slow, s.seats[slot].Gone = p.Life, false, false
	case slot >= 0 || !p.IsListed():
	case t.Mode == term.Lobby && len(s.seats) < s.me.room.Capacity():
		s.seats = append(s.seats, newSeat(p.Listed(), t))
	// A newcomer would start a resync or a ballot afresh, and the players would stall meanwhile.
	case t.DropIn() && t.Mode != term.Resyncing && (open == nil || open.next.Includes(p.Peer)):
		s.dropIn(p)
	}
}

// newSeat returns a seat for a member, with any wins that a term knows of.
func newSeat(m proto.Member, t *term.Term) term.Seat { return withWins(term.SeatFor(m), t) }

func withWins(seat term.Seat, t *term.Term) term.Seat {
	for _, old := range slices.Concat(t.Former, t.Seats) {
		if old.ID == seat.ID && old.Local == seat.Local {
			seat.Wins = old.Wins
		}
	}
	return seat
}

// rename gives the seats the names that the server has for them. A match's are part of its setup.
func (s *seating) rename() {
	if !s.me.roster.Server.Online() {
		return
	}
	for _, m := range s.me.roster.Server.Members() {
		if slot := s.seats.Of(m.ID); slot >= 0 && s.seats[slot].Peer == m.Peer {
			s.seats[slot].Name, s.seats[slot].Account = m.Name, m.Account
		}
	}
}

// goneForGood reports whether a member has said goodbye, or the server has dropped it. The
// server's term shows that its list is not just too old to have the member.
func (s *seating) goneForGood(id proto.ID) bool {
	ro := s.me.roster
	dropped := ro.Server.Online() && !ro.Server.Knows(id) && hasSeat(ro.Server.Term(), id)
	return dropped || slices.ContainsFunc(ro.Others(), func(p *roster.Peer) bool { return p.ID == id && p.Left() })
}

func (s *seating) freeVacated() {
	for _, old := range s.me.term.Seats {
		if slot := s.seats.Of(old.ID); slot >= 0 && s.seats[slot].Away() && s.vacated(s.seats[slot]) {
			s.seats = slices.DeleteFunc(s.seats, func(seat term.Seat) bool { return seat.ID == old.ID })
		}
	}
}

// vacated reports whether the lobby should stop keeping an absent member's seat.
func (s *seating) vacated(seat term.Seat) bool {
	t, ro := s.me.term, s.me.roster
	overdue := !t.Seats[t.Seats.Of(seat.ID)].Present() && ro.Since(s.me.termSince) > seatKept
	return overdue || seat.Gone || !ro.Server.Knows(seat.ID)
}

// former returns the Former of a term that follows another with the given seats.
func former(old *term.Term, seats term.Seats, server *roster.Server) (list term.Seats) {
	for _, seat := range slices.Concat(old.Former, old.Seats) {
		was, is := old.Seats.Of(seat.ID), seats.Of(seat.ID)
		dismissed := was >= 0 && is >= 0 && old.Seats[was].Peer == seats[is].Peer // It is a companion whom its member has let go.
		if gone := was >= 0 && old.Seats[was].Gone; seats.Find(seat.ID, seat.Local) < 0 && server.Knows(seat.ID) && !gone && !dismissed {
			seat.Life, seat.Slow = 0, false
			list = append(list, seat)
		}
	}
	return list[max(0, len(list)-term.MaxFormer):]
}

// asksForSeat reports whether a peer has been following this admin, and is ready to play.
func (s *seating) asksForSeat(p *roster.Peer) bool {
	me := s.me
	follows := p.Served() && !me.term.Includes(p.Peer)
	if !follows || !me.roster.Heard(p) || s.isExpelled(p) || me.term.HasForfeited(p.ID) || p.Listed().Spectator {
		return false
	}
	b := p.Beacon()
	return b.ReadyForSeat && b.Term.Round == me.term.Round && b.Term.Admin == me.roster.Self.ID
}
