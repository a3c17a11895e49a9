package room

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/link"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/match"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

var (
	errNoRoom    = errors.New("you are not in a room yet")
	errNotAdmin  = errors.New("only the room's admin can do that")
	errCongested = errors.New("the other players have yet to hear your last commands: wait a moment")
	errOffline   = errors.New("that needs the server, which is out of reach: try again in a moment")
)

// Do carries out a player's command. The error is a sentence for the player.
func (r *Room) Do(now time.Duration, cmd ui.Command) error {
	joined := r.roster.SetTime(now)
	err := r.do(cmd)
	if joined {
		r.react()
	}
	if err == nil {
		return nil
	}
	text := strings.TrimSuffix(err.Error(), ".") + "."
	_, first := utf8.DecodeRuneInString(text) // It may start with one of the game's labels.
	return errors.New(strings.ToUpper(text[:first]) + text[first:])
}

func (r *Room) do(cmd ui.Command) error {
	switch {
	case cmd.Do == ui.Delay:
		return r.matches.FixDelay(cmd.Value)
	case cmd.Do == ui.Sit && r.roster.Self != nil && r.roster.Self.Listed().Spectator:
		return errors.New("the site has sent you here to watch")
	case cmd.Do == ui.Sit:
		r.members.Sit()
		return nil
	case cmd.Do == ui.QuickMatch:
		r.roster.Server.Seek(cmd.Value != 0)
		return nil
	case cmd.Do == ui.AddLocal || cmd.Do == ui.RemoveLocal:
		return r.lobby.ChangeParty(cmd)
	case !r.active() || r.me.Term() == nil:
		return errNoRoom
	case cmd.Do != ui.Kick && r.floodsALink():
		return errCongested
	}
	switch cmd.Do {
	case ui.Say:
		return r.chat.Say(cmd.Text)
	case ui.ToResults:
		return r.screen.ShowResults()
	case ui.ToLobby, ui.Rematch, ui.Ready:
		// A spectator's Rematch only leaves the results.
		if r.screen.LeaveResults(); cmd.Do == ui.ToLobby || cmd.Do == ui.Rematch && !r.me.Seated() {
			return nil
		}
		return r.lobby.Do(cmd)
	case ui.Unready, ui.Set, ui.Choose, ui.Grab, ui.Drag, ui.Release, ui.Point, ui.TakeSeat:
		return r.lobby.Do(cmd)
	case ui.PauseMatch, ui.Resume, ui.Stop, ui.Abort, ui.Swap, ui.Decline:
		return r.matches.Do(cmd)
	case ui.Computers, ui.RemoveComputer:
		return r.asAdmin(r.lobby.Do, cmd)
	case ui.Resync:
		return r.asAdmin(r.matches.Do, cmd)
	case ui.Lock, ui.Publish, ui.Kick:
		return r.asAdmin(r.commandServer, cmd)
	default:
		return fmt.Errorf("there is no command %q", cmd.Do)
	}
}

// floodsALink reports whether commands come faster than a player can take them. A program
// can do that, and would otherwise go on until the link closed.
func (r *Room) floodsALink() bool {
	const maxBacklog = 1024
	for _, p := range r.me.Players {
		if p != r.roster.Self && r.roster.Heard(p) && p.Link.Backlog(link.Control) >= maxBacklog {
			return true
		}
	}
	return false
}

func (r *Room) asAdmin(do func(ui.Command) error, cmd ui.Command) error {
	if !r.me.IsAdmin() {
		return errNotAdmin
	}
	return do(cmd)
}

func (r *Room) commandServer(cmd ui.Command) error {
	switch id, server := proto.ID(cmd.Value), &r.roster.Server; {
	case !server.Online():
		return errOffline
	case server.Reserved():
		return errors.New("the site decides who is in this room")
	case cmd.Do == ui.Lock:
		server.Send(proto.Live{Lock: new(cmd.Value != 0)})
	case cmd.Do == ui.Publish && !server.ListsRooms():
		return errors.New("this server lists no rooms")
	case cmd.Do == ui.Publish:
		server.Send(proto.Live{Public: new(cmd.Value != 0)})
	case id == r.roster.Self.ID || !server.Knows(id):
		return errors.New("there is no such other member in the room")
	case server.Lists(func(m proto.Member) bool { return m.ID == id && m.Outranks(r.roster.Self.ID) }):
		return errors.New("you only stand in for that player, and can't remove them")
	case r.me.Term().Competes(id):
		return errors.New("nobody can be removed from a match that they have played in from the start: wait for its end")
	default:
		server.Send(proto.Live{Kick: id})
	}
	return nil
}

// Corrupt damages this member's state, to show recovery.
func (r *Room) Corrupt(now time.Duration) {
	if r.roster.SetTime(now) {
		r.matches.Damage()
	}
}

// Question is a move for the driver to work out.
type Question = match.Question

// Question returns the one that awaits its answer, or nil. Work on any other can stop.
func (r *Room) Question() *Question { return r.matches.Thinker.Question() }

// Answer takes what netcode.Think has made of one.
func (r *Room) Answer(now time.Duration, q *Question, command []byte, err error) {
	r.roster.SetTime(now)
	r.matches.Thinker.Answer(q, command, err)
}

// Autoplay has the game's Think play this machine's own players too, or no longer.
func (r *Room) Autoplay(on bool) { r.matches.Thinker.Autoplay = on }

// Close gives up the commands that are on their way, as the member's program ends.
func (r *Room) Close() { r.matches.Outbox.Close(rollback.ErrLostSeat) }
