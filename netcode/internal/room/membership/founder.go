package membership

import (
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

// How long a member waits for those who had a room before it takes the room over.
const (
	// earlierMembersWait lets whoever joined first, such as the room's creator, go first.
	earlierMembersWait = time.Second
	// lobbyOwnersWait lets members reconnect after a restart of the server.
	lobbyOwnersWait = 4 * time.Second
	// suspectAfter is the silence after which the server is asked whether a lobby's players are suspended.
	suspectAfter = 2 * time.Second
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
	// played is the number of the last term that an earlier life played in. The server may not know of it.
	played uint32
	// ended has the matches that this member has quit, or whose end it has reached or heard of. A copy would lead to another.
	ended []proto.MatchID
}

type attempt struct {
	fetching, fetched bool
	// saved is the server's copy of the match or the lobby, if it has one.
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
	if wantsCopy := hadSeat || !last.Playing && len(last.Seats) > 0; wantsCopy && !a.fetched {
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
	case waited >= f.wait(hadSeat && (a.saved == nil || a.saved.Term.HasSeatFor(ro.Self.ID))): // A copy may be from before it dropped in.
		a.claimed = f.lobby()
	default:
		return
	}
	a.claimed.Stamp = proto.Stamp{Round: last.Round, Number: max(last.Number, f.played) + 1, Admin: ro.Self.ID}
	f.reporter.claim(a.claimed, nil)
}

// lobby returns one with this member alone in it, which goes on from the saved one if there is one.
func (f *founder) lobby() *term.Term {
	ro, a := f.me.roster, &f.attempt
	old, t := new(term.Term), new(term.Term)
	if a.saved != nil {
		old = a.saved.Term
	}
	t.Seats, t.Last, t.ComputerWins = term.Seats{newSeat(ro.Self.Listed(), old)}, old.Last, old.ComputerWins
	t.Former = former(old, t.Seats, &ro.Server)
	if ro.Server.Term().Playing {
		t.Reason.Code, t.Last = term.Lost, nil
	}
	return t
}

// roomIsFree reports whether this member wants the room, and the server hears no player. In
// a lobby, those whom this member can't hear may be suspended. The server checks that.
func (f *founder) roomIsFree() bool {
	ro := f.me.roster
	if f.me.role == Spectator || f.me.leaving || !ro.Server.Online() || ro.Self.HoldsOnline() {
		return false
	}
	return !slices.ContainsFunc(ro.Others(), func(p *roster.Peer) bool {
		return p.HoldsOnline() && (ro.Server.Term().Playing || p.Link.Silence() < suspectAfter)
	})
}

func hasSeat(t *proto.Term, id proto.ID) bool {
	return slices.ContainsFunc(t.Seats, func(p proto.Peer) bool { return p.ID == id })
}

// mayContinue reports whether the saved copy is of the server's match, with a seat for
// this member.
func (f *founder) mayContinue() bool {
	ro, saved := f.me.roster, f.attempt.saved
	if saved == nil || !saved.Term.InMatch() || saved.Term.Match.Seed == f.unusable || saved.Term.HasForfeited(ro.Self.ID) {
		return false
	}
	last := ro.Server.Term()
	return last.Playing && saved.Term.Round == last.Round && !slices.Contains(f.ended, saved.Term.MatchID()) && saved.Term.HasSeatFor(ro.Self.ID)
}

// wait returns how long to wait before opening a new lobby.
func (f *founder) wait(hadSeat bool) time.Duration {
	server := &f.me.roster.Server
	last := server.Term()
	// A member that still holds a term may be playing on out of the server's hearing.
	mayPlayOn := server.Lists(func(m proto.Member) bool { return m.Holds && !m.Online })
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
	t.Seats, t.Match, t.Countdown = slices.Clone(t.Seats), new(*t.Match), false
	t.Match.WentBack = true
	for slot := range t.Seats {
		t.Seats[slot].Life, t.Seats[slot].Slow = 0, false
	}
	own := &t.Seats[t.Seats.Of(self.ID)]
	own.Life, own.Gone = self.Life, false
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
	if a.saved == nil || a.saved.Term.InMatch() != a.claimed.InMatch() {
		return order
	}
	switch loaded := a.saved.Load(); {
	case !a.claimed.InMatch():
	case loaded:
		order.From, order.Continued = f.me.room.Log().Known(), true
	default:
		f.attempt, f.unusable = attempt{}, a.saved.Term.Match.Seed
		return nil
	}
	return order
}
