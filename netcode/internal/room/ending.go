package room

import (
	"errors"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/internal/negotiate"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// endingTime is how long a player can keep the others from their result.
const endingTime = 10 * time.Second

// Over implements negotiate.Match.
func (m *match) Over() bool { return m.session.ConfirmedWorld().Over != rollback.NotOver }

// Stop implements negotiate.Match.
func (m *match) Stop() int32 {
	m.session.Settle()
	m.session.Limit(m.session.Confirmed())
	return int32(m.session.Confirmed())
}

// RunTo implements negotiate.Match.
func (m *match) RunTo(frames int32) (sum uint64, reached bool) {
	m.session.Limit(wire.Frame(frames))
	if m.session.Confirmed() < wire.Frame(frames) {
		return 0, false
	}
	return m.session.ConfirmedSum(), true
}

func (c *core) beginEnding() {
	c.match.ongoing = max(c.now, c.match.startAt)
	c.match.ending = negotiate.NewEnding(c.match, c.isAdmin(), c.counterparts(), func(to int, m negotiate.Message) {
		c.sendToSlot(to, kindEnding, m)
	})
}

func (c *core) onEnding(in incoming, m *negotiate.Message) error {
	if wire.Frame(m.Frames) > c.match.session.Frame()+rollback.MaxWindow {
		return errors.New("it claimed frames that were never played")
	}
	return c.match.ending.Receive(in.slot, *m)
}

func (c *core) runEnding() {
	verdict := c.match.ending.Advance()
	if !c.match.Over() {
		c.match.ongoing = c.now
	} else if c.isAdmin() && c.now-c.match.ongoing > endingTime {
		for _, slot := range c.match.ending.Awaited() {
			c.expelSlots(1 << slot)
		}
	}
	if verdict == negotiate.Undecided || !c.isAdmin() || c.election.ballot != nil {
		return
	}
	switch world := c.match.session.ConfirmedWorld(); {
	case verdict == negotiate.Disputed:
		c.wishResync("The players' games ended differently.", true)
	case world.Over == rollback.Crashed:
		c.wishFor(inLobby, "The match was stopped: the game crashed in frame %d (%.200s).", world.OverAt, world.Panic)
	default:
		c.finishMatch(world)
	}
}

func (c *core) finishMatch(world *rollback.World) {
	for p := range c.audience {
		if !p.viewer.plays {
			c.feed(p, true)
		}
	}
	next, players := *c.term, c.match.setup.Players
	next.Mode, next.Match, next.Seats = inLobby, nil, slices.Clone(next.Seats)
	next.Outcome = &ui.Outcome{
		Match: int(c.term.Round), Frames: tick(world.OverAt), Checksum: rollback.FormatSum(c.match.session.ConfirmedSum()),
		Stopped: world.Over == rollback.ByAgreement, Players: make([]ui.Standing, len(players)),
	}
	for slot, p := range players {
		seat := world.SeatOf[slot]
		standing := ui.Standing{Member: memberID(c.term, slot), Name: p.Name, Won: world.Winners>>seat&1 != 0, Score: int(world.Scores[seat])}
		switch next.Outcome.Players[seat] = standing; {
		case !standing.Won:
		case p.Computer:
			next.ComputerWins[slot-len(next.Seats)]++
		default:
			next.Seats[slot].Wins++
		}
	}
	c.decree(next, "")
}
