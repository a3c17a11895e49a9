package room

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/link"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

var (
	errNoRoom    = errors.New("you are not in a room yet")
	errNoMatch   = errors.New("only a player can do that, during a match")
	errNotAdmin  = errors.New("only the room's admin can do that")
	errCongested = errors.New("the other players have yet to hear your last commands: wait a moment")
	errOffline   = errors.New("that needs the server, which is out of reach: try again in a moment")
)

// Do carries out a player's command. The error is a sentence for the player.
func (c *core) Do(now time.Duration, cmd ui.Command) error {
	joined := c.setTime(now)
	err := c.do(cmd, joined && c.active() && c.term != nil)
	if joined {
		c.react()
	}
	if err == nil {
		return nil
	}
	text := strings.TrimSuffix(err.Error(), ".") + "."
	_, first := utf8.DecodeRuneInString(text) // It may start with one of the game's labels.
	return errors.New(strings.ToUpper(text[:first]) + text[first:])
}

func (c *core) do(cmd ui.Command, inRoom bool) error {
	switch {
	case cmd.Do == ui.Delay:
		return c.fixDelay(cmd.Value)
	case cmd.Do == ui.Sit:
		c.wantsSeat = true
		return nil
	case !inRoom:
		return errNoRoom
	case cmd.Do != ui.Kick && c.congested():
		return errCongested
	}
	switch cmd.Do {
	case ui.Say:
		return c.say(cmd.Text)
	case ui.ToLobby:
		c.showResults = false
		return nil
	case ui.Ready, ui.Unready, ui.Rematch, ui.Set, ui.Choose:
		return c.doInLobby(cmd)
	case ui.Grab, ui.Drag, ui.Release, ui.Point:
		return c.touchTable(cmd)
	case ui.PauseMatch, ui.Resume, ui.Stop, ui.Swap:
		return c.doInMatch(cmd)
	case ui.Computers, ui.Lock, ui.Kick, ui.Resync, ui.Abort:
		return c.doAsAdmin(cmd)
	default:
		return fmt.Errorf("there is no command %q", cmd.Do)
	}
}

// congested reports whether commands come faster than a player can take them. A program
// can do that, and would otherwise go on until the link closed.
func (c *core) congested() bool {
	const maxBacklog = 1024
	for _, p := range c.players {
		if p != c.self && c.heard(p) && p.link.Backlog(link.Control) >= maxBacklog {
			return true
		}
	}
	return false
}

func (c *core) fixDelay(frames int) error {
	if frames < -1 || frames > rollback.MaxDelay {
		return fmt.Errorf("the input delay can be from 0 to %d frames", rollback.MaxDelay)
	}
	if c.fixedDelay = frames; c.match != nil {
		c.match.session.FixDelay(frames)
	}
	return nil
}

func (c *core) doInLobby(cmd ui.Command) error {
	if cmd.Do == ui.Rematch || cmd.Do == ui.Ready {
		c.showResults = false
	}
	l, spec := &c.lobby, &c.game.lobby
	switch {
	case cmd.Do == ui.Rematch && !c.seated:
		return nil
	case l.talks == nil:
		return errNoLobby
	case cmd.Do == ui.Set:
		if cmd.Index < 0 || cmd.Index >= len(spec.Settings) || cmd.Value < 0 || cmd.Value >= len(spec.Settings[cmd.Index].Options) {
			return fmt.Errorf("the game has no option %d of setting %d", cmd.Value, cmd.Index)
		}
		return c.edit(firstSetting+cmd.Index, cmd.Value)
	case cmd.Do == ui.Choose:
		if cmd.Index < 0 || cmd.Index >= len(spec.Choices) {
			return fmt.Errorf("the game has no choice %d", cmd.Index)
		}
		if err := spec.Choices[cmd.Index].Check(cmd.Picks); err != nil {
			return err
		}
		property := c.game.firstChoice() + c.slot()
		choices := parse[[][]int](l.talks.Data()[property])
		choices[cmd.Index] = cmd.Picks
		return c.edit(property, choices)
	case cmd.Do == ui.Unready:
		l.readying = false
		return l.talks.SetReady(false)
	default:
		l.readying = true
		return nil
	}
}

func (c *core) doInMatch(cmd ui.Command) error {
	if !c.seated || !c.hasMatch() {
		return errNoMatch
	}
	m := c.match
	switch {
	case cmd.Do == ui.PauseMatch || cmd.Do == ui.Resume:
		c.send(c.admin(), kindRequest, request{Do: cmd.Do, Seed: m.seed}, nil)
	case cmd.Do == ui.Swap:
		return c.askToSwap(cmd.Value)
	case cmd.Value == 0:
		m.control &^= rollback.WantsStop
	case c.term.lonely():
		c.wishFor(inLobby, "%s stopped the match.", c.nameOf(c.self.ID))
	default:
		m.control |= rollback.WantsStop
		if c.term.Mode == paused {
			c.notify("The match stops once everyone has asked for that, and it is resumed.")
		}
	}
	return nil
}

func (c *core) askToSwap(seat int) error {
	m := c.match
	if seat < 0 {
		m.control &= rollback.WantsStop
		return nil
	}
	for slot, p := range c.players {
		if c.seatOf(slot) == seat && p != c.self {
			m.control = m.control&rollback.WantsStop | rollback.SwapWith(slot)
			m.swapFrom = int(m.session.ConfirmedWorld().SeatOf[c.slot()])
			return nil
		}
	}
	return errors.New("you can swap only with another person who is playing")
}

// request asks the admin to pause or resume. It stays good across a change of term.
type request struct {
	Do   ui.Action `json:"do"`
	Seed uint64    `json:"seed"`
}

func (c *core) onRequest(in incoming, r *request) error {
	if !c.isAdmin() || in.slot < 0 || !c.hasMatch() || r.Seed != c.match.seed || c.election.wish != nil {
		return nil
	}
	switch {
	case r.Do == ui.PauseMatch && c.term.Mode == playing:
		c.wishFor(paused, "%s paused the match.", c.nameOf(in.from.ID))
	case r.Do == ui.Resume && c.term.Mode == paused:
		c.wishFor(playing, "")
	}
	return nil
}

func (c *core) doAsAdmin(cmd ui.Command) error {
	switch {
	case !c.isAdmin():
		return errNotAdmin
	case cmd.Do == ui.Computers:
		if limit := c.game.maxComputers(len(c.term.Seats)); cmd.Value < 0 || cmd.Value > limit {
			return fmt.Errorf("there is room for at most %d computer players", limit)
		}
		return c.edit(computersProperty, cmd.Value)
	case cmd.Do == ui.Lock || cmd.Do == ui.Kick:
		return c.commandServer(cmd)
	case !c.hasMatch():
		return errNoMatch
	case cmd.Do == ui.Abort:
		c.wishFor(inLobby, "%s ended the match.", c.nameOf(c.self.ID))
	case c.term.Mode != resyncing:
		c.wishResync(c.nameOf(c.self.ID)+" asked for a resync.", false)
	}
	return nil
}

func (c *core) commandServer(cmd ui.Command) error {
	id := proto.ID(cmd.Value)
	switch {
	case !c.server.online:
		return errOffline
	case cmd.Do == ui.Lock:
		c.network.ToServer(proto.Live{Lock: new(cmd.Value != 0)})
	case id == c.self.ID || !slices.ContainsFunc(c.server.room.Members, func(m proto.Member) bool { return m.ID == id }):
		return errors.New("there is no such other member in the room")
	default:
		c.network.ToServer(proto.Live{Kick: id})
	}
	return nil
}
