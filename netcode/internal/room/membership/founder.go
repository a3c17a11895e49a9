package membership

import (
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

// How long a member waits for those who had a room before it takes the room over.
const (
	// earlierMembersWait lets whoever joined first, such as the room's creator, go first.
	earlierMembersWait = time.Second
	// lobbyOwnersWait lets members reconnect after a restart of the server.
	lobbyOwnersWait = 4 * time.Second
	// playersWait lets the players of a match reload.
	playersWait = 15 * time.Second
)

// founder claims a room in which nobody holds a term: a new room, or one whose players
// have all gone or reloaded. Only the server can grant that.
type founder struct {
	me       *Standing
	reporter *reporter
	attempt  attempt
	// unusable is the seed of a match whose copy on the server has failed to load.
	unusable uint64
}

type attempt struct {
	fetching, fetched bool
	// saved is the server's copy of the match, if it has one.
	saved   *Saved
	claimed *term.Term
}

func (f *founder) try() {
	ro, a := f.me.roster, &f.attempt
	last := ro.Server.Term()
	if !f.roomIsFree() {
		*a = attempt{}
		return
	}
	hadSeat := hasSeat(last, ro.Self.ID)
	if last.Playing && hadSeat && !a.fetched {
		if !a.fetching {
			a.fetching = true
			ro.Server.Send(proto.Live{Fetch: true})
		}
		return
	}
	switch waited := ro.Since(ro.Server.TermSince()); {
	case waited < earlierMembersWait && ro.Server.Lists(func(m proto.Member) bool { return m.Online && m.ID < ro.Self.ID }):
		return
	case f.mayContinue() && waited < GiveUpAfter:
		a.claimed = withOnly(a.saved.Term, ro.Self.Peer)
	case waited >= f.wait(hadSeat):
		a.saved, a.claimed = nil, &term.Term{Seats: term.Seats{term.SeatFor(ro.Self.Listed())}}
		if last.Playing {
			a.claimed.Reason.Code = term.Lost
		}
	default:
		return
	}
	a.claimed.Stamp = proto.Stamp{Round: last.Round, Number: last.Number + 1, Admin: ro.Self.ID}
	f.reporter.claim(a.claimed, nil)
}

// roomIsFree reports whether this member wants the room, and the server hears no player.
func (f *founder) roomIsFree() bool {
	server := &f.me.roster.Server
	wants := f.me.role != Spectator && !f.me.leaving
	return wants && server.Online() && !server.Lists(func(m proto.Member) bool { return m.Online && m.Holds })
}

func hasSeat(t *proto.Term, id proto.ID) bool {
	return slices.ContainsFunc(t.Seats, func(p proto.Peer) bool { return p.ID == id })
}

// mayContinue reports whether the saved copy is of the server's match, with a seat for
// this member.
func (f *founder) mayContinue() bool {
	ro, saved := f.me.roster, f.attempt.saved
	if saved == nil || saved.Term.Match.Seed == f.unusable {
		return false
	}
	last := ro.Server.Term()
	return last.Playing && saved.Term.Round == last.Round && saved.Term.HasSeatFor(ro.Self.ID)
}

// wait returns how long to wait before opening a new lobby.
func (f *founder) wait(hadSeat bool) time.Duration {
	server := &f.me.roster.Server
	last := server.Term()
	// A member that still holds a term may be playing on out of the server's hearing.
	mayPlayOn := server.Lists(func(m proto.Member) bool { return m.Holds })
	mayReload := server.Lists(func(m proto.Member) bool { return hasSeat(last, m.ID) })
	switch {
	case mayPlayOn && last.Playing:
		return GiveUpAfter
	case mayPlayOn:
		return lobbyOwnersWait
	case mayReload && last.Playing && !hadSeat:
		return playersWait
	default:
		return 0
	}
}

// withOnly returns a match's term with nobody present but one life.
func withOnly(saved *term.Term, self proto.Peer) *term.Term {
	t := *saved
	t.Seats, t.Countdown = slices.Clone(t.Seats), false
	for slot := range t.Seats {
		t.Seats[slot].Life, t.Seats[slot].Slow = 0, false
	}
	t.Seats[t.Seats.Of(self.ID)].Life = self.Life
	if t.Mode == term.Resyncing {
		t.Mode = term.Paused
	}
	return &t
}

// granted returns the term to install, if the grant is of this member's claim.
func (f *founder) granted(stamp proto.Stamp) *installation {
	a := f.attempt
	if a.claimed == nil || a.claimed.Stamp != stamp {
		return nil
	}
	order := &installation{term: a.claimed}
	if a.saved == nil {
		return order
	}
	if !a.saved.Load() {
		f.attempt, f.unusable = attempt{}, a.saved.Term.Match.Seed
		return nil
	}
	order.From = f.me.room.Log().Known()
	return order
}
