package match

import (
	"cmp"
	"errors"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/negotiate"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// endingTime is how long a player can keep the others from their result.
const endingTime = 10 * time.Second

// ending stops the players of one term on one frame, and makes the result of it.
type ending struct {
	match *Match
	talks *negotiate.Ending
	// ongoing is when the match was last not over.
	ongoing time.Duration
	// foreseen is set once the match has been tried for being decided.
	foreseen bool
}

func newEnding(m *Match) ending {
	send := func(to int, msg negotiate.Message) { m.me.Send(m.me.Player(to), message.Ending, msg, nil) }
	return ending{
		match: m, ongoing: max(m.roster.Now(), m.startAt),
		talks: negotiate.NewEnding(stopper{m}, m.me.IsAdmin(), m.me.Counterparts(), send),
	}
}

// stopper is the negotiate.Match of a Match.
type stopper struct{ match *Match }

func (s stopper) Over() bool { return s.match.over() }

func (s stopper) Stop() int32 {
	session := s.match.session
	session.Settle()
	session.Limit(session.Confirmed())
	return int32(session.Confirmed())
}

func (s stopper) RunTo(frames int32) (sum uint64, reached bool) {
	session := s.match.session
	if session.Limit(wire.Frame(frames)); session.Confirmed() < wire.Frame(frames) {
		return 0, false
	}
	return session.ConfirmedSum(), true
}

func (e *ending) receive(in membership.Incoming, msg *negotiate.Message) error {
	if wire.Frame(msg.Frames) > e.match.session.Reach() {
		return errors.New("it claimed frames that were never played")
	}
	return e.talks.Receive(in.Slot, *msg)
}

// run returns the lobby that follows the match, once the admin may announce it.
func (e *ending) run() (next *term.Term) {
	m := e.match
	if m.me.Term().TooFew() && !m.members.Balloting() {
		if m.session.Settle(); !m.over() {
			return e.runAlone()
		}
	}
	verdict := e.talks.Advance()
	if !m.over() {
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
	switch world := m.session.ConfirmedWorld(); {
	case verdict == negotiate.Undecided || m.members.Balloting():
	case verdict == negotiate.Disputed:
		m.callResync(term.Reason{Code: term.EndingDisputed})
	case world.Over == rollback.Crashed:
		m.changeMode(term.Lobby, term.Reason{Code: term.Crashed, Frame: world.OverAt, Detail: notice.Clip(world.Panic)})
	default:
		return e.lobbyAfter(world)
	}
	return nil
}

// runAlone is run for the one player who is left. A match that is as good as over is played
// out, whoever has won it. Any other waits for those who may come back.
func (e *ending) runAlone() (next *term.Term) {
	const lastFrames = 240
	m, t := e.match, e.match.me.Term()
	decided := !e.foreseen && m.session.Decided(m.Frames(lastFrames))
	switch e.foreseen = true; {
	case decided:
		info := *t.Match
		info.Solo = true
		m.members.ChangeMode(membership.ModeChange{Mode: term.Playing, Match: &info})
	case t.Forfeited():
		return e.lobbyAfter(e.forfeit())
	}
	return nil
}

// forfeit returns the confirmed world, as won by the one player who is left.
func (e *ending) forfeit() *rollback.World {
	session := e.match.session
	world := *session.ConfirmedWorld()
	world.OverAt, world.Winners = session.Confirmed(), 1<<world.SeatOf[e.match.me.Slot()]
	return &world
}

func (e *ending) lobbyAfter(world *rollback.World) *term.Term {
	m, t := e.match, e.match.me.Term()
	next := *t
	next.Mode, next.Match, next.Reason, next.Seats = term.Lobby, nil, term.Reason{}, t.ForLobby(t.Seats)
	verdict := cmp.Or(world.Verdict, new(rollback.Verdict))
	next.Outcome = &ui.Outcome{
		Match: int(t.Round), Frames: netcode.Tick(world.OverAt), Checksum: rollback.FormatSum(m.session.ConfirmedSum()),
		Stopped: world.Over == rollback.ByAgreement, Players: e.standings(world),
		Forfeit: world.Over == rollback.NotOver, Cooperative: verdict.Cooperative, Headline: verdict.Headline,
	}
	for _, s := range next.Outcome.Players {
		switch slot := next.Seats.Find(proto.ID(s.Member), s.Local); {
		case !s.Won:
		case s.Member < 0:
			next.ComputerWins[-s.Member-1]++
		case slot >= 0:
			next.Seats[slot].Wins++
		}
	}
	return &next
}

// standings returns how the last player of each seat did, up to the last seat that has had one.
func (e *ending) standings(world *rollback.World) []ui.Standing {
	m, t := e.match, e.match.me.Term()
	all, count := make([]ui.Standing, m.machine.Slots), 0
	members, starters, verdict := m.game.Members(t), t.Starters(), cmp.Or(world.Verdict, new(rollback.Verdict))
	for slot, seat := range world.SeatOf[:len(all)] {
		p := m.machine.Who(world, slot)
		s := ui.Standing{
			Member: p.Member, Local: p.Local, Name: p.Name, Won: world.Winners>>seat&1 != 0, Score: int(world.Scores[seat]), Team: verdict.Teams[seat],
		}
		if p.Member == 0 && slot < len(members) {
			if s.Member = members[slot]; slot < len(starters) {
				s.Local = starters[slot].Local
			}
		}
		if s.Member != 0 {
			all[seat], count = s, max(count, int(seat)+1)
		}
	}
	return all[:count]
}
