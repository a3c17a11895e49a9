package match

import (
	"errors"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/negotiate"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// endingTime is how long a player can keep the others from their result.
const endingTime = 10 * time.Second

// ending stops the players of one term on one frame.
type ending struct {
	match *replica
	talks *negotiate.Ending
	// ongoing is when the match was last not over.
	ongoing time.Duration
	// foreseen is set once the match has been tried for being decided.
	foreseen bool
	// impatient is set once the last player will wait no longer for the others.
	impatient bool
}

func newEnding(m *replica) ending {
	send := func(to int, msg negotiate.Message) { m.me.Send(m.me.Player(to), message.Ending, msg, nil) }
	return ending{
		match: m, ongoing: max(m.roster.Now(), m.startAt),
		talks: negotiate.NewEnding(stopper{m}, m.me.IsAdmin(), m.me.Counterparts(), send),
	}
}

// stopper is the negotiate.Match of a Match.
type stopper struct{ match *replica }

func (s stopper) Over() bool { return s.match.ended() }

func (s stopper) Stop() int32 {
	session := s.match.session
	session.Settle()
	session.Limit(session.Confirmed())
	return int32(session.Confirmed())
}

func (s stopper) RunTo(frames int32) (sum uint64, reached bool) {
	session := s.match.session
	if s.match.info.Void { // The states differ, and nothing is made of them.
		return 1, true
	}
	if session.Limit(wire.Frame(frames)); session.Confirmed() < wire.Frame(frames) {
		return 0, false
	}
	return session.Sums.ConfirmedSum(), true
}

func (e *ending) receive(in membership.Incoming, msg *negotiate.Message) error {
	if wire.Frame(msg.Frames) > e.match.session.Inputs.Reach() {
		return errors.New("it claimed frames that were never played")
	}
	return e.talks.Receive(in.Slot, *msg)
}

// run returns the lobby that follows the match, once the admin may announce it.
func (e *ending) run() (next *term.Term) {
	m := e.match
	if m.me.Term().Resigning() {
		return nil
	}
	if m.me.Term().TooFew() && !m.members.Balloting() {
		if m.session.Settle(); !m.ended() {
			return e.runAlone()
		}
	}
	verdict := e.talks.Advance()
	if !m.ended() {
		e.ongoing = m.roster.Now()
	}
	if !m.me.IsAdmin() {
		return nil
	}
	if m.roster.Since(e.ongoing) > endingTime {
		for _, slot := range e.talks.Awaited() {
			m.members.Expel(term.Only(slot), "it is overdue with the end of the match")
		}
	}
	switch t, world := m.me.Term(), m.session.ConfirmedWorld(); {
	case verdict == negotiate.Undecided || m.members.Balloting():
	case verdict == negotiate.Disputed:
		m.callResync(*m.info, term.Reason{Code: term.EndingDisputed}, 0)
	case m.info.Void:
		return LobbyAfter(t, m.Outcome(t, false), t.Reason)
	case world.Over == rollback.Crashed:
		return LobbyAfter(t, m.Outcome(t, false), term.Reason{Code: term.Crashed, Frame: world.OverAt, Detail: notice.Clip(world.Panic)})
	default:
		return LobbyAfter(t, m.Outcome(t, false), term.Reason{})
	}
	return nil
}

// runAlone is run for the one player who is left. A match that is as good as over is played
// out, whoever has won it. Any other waits a while for those who may come back, and is then theirs by forfeit.
func (e *ending) runAlone() (next *term.Term) {
	const lastFrames = 240
	m, t := e.match, e.match.me.Term()
	decided := !e.foreseen && m.session.Decided(m.Frames(lastFrames))
	switch e.foreseen = true; {
	case decided:
		info := *t.Match
		info.Solo = true
		m.members.ChangeMode(membership.ModeChange{Mode: term.Playing, Match: &info})
	case t.Forfeited() || e.impatient || m.me.Waited() >= membership.GiveUpAfter:
		return LobbyAfter(t, m.Outcome(t, true), term.Reason{})
	}
	return nil
}

// LobbyAfter returns the term that follows the last of a match.
func LobbyAfter(t *term.Term, outcome *proto.Result, reason term.Reason) *term.Term {
	next := *t
	next.Mode, next.Match, next.Reason, next.Seats = term.Lobby, nil, reason, t.ForLobby(t.Seats)
	next.Last = outcome
	for _, s := range outcome.Players {
		switch slot := next.Seats.Find(proto.ID(s.Member), s.Local); {
		case !s.Won:
		case s.Member < 0 && s.Member >= -proto.MaxSeats:
			next.ComputerWins[-s.Member-1]++
		case slot >= 0:
			next.Seats[slot].Wins++
		}
	}
	return &next
}
