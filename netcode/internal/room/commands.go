package room

import (
	"errors"
	"fmt"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode/internal/link"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/match"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

var (
	errNoRoom    = words.Error("command.no-room")
	errNotAdmin  = words.Error("command.admin-only")
	errCongested = words.Error("command.congested")
	errOffline   = words.Error("command.offline")
)

// Do carries out a player's command. The error is a sentence for the player.
func (r *Room) Do(now time.Duration, cmd ui.Command) error {
	joined := r.roster.SetTime(now)
	if cmd.Do != ui.Idle && cmd.Do != ui.QuickMatch { // A page sends those by itself.
		r.lobby.Stir()
	}
	err := r.do(cmd)
	if joined {
		r.react()
	}
	if err == nil {
		return nil
	}
	return errors.New(words.Sentence(err))
}

func (r *Room) do(cmd ui.Command) error {
	switch {
	case cmd.Do == ui.Delay:
		return r.matches.FixDelay(cmd.Value)
	case cmd.Do == ui.Sit && r.roster.Self != nil && r.roster.Self.Listed().Spectator:
		return words.Error("command.spectator")
	case cmd.Do == ui.Sit:
		r.members.Sit()
		return nil
	case cmd.Do == ui.QuickMatch:
		r.roster.Server.Seek(cmd.Value != 0)
		return nil
	case cmd.Do == ui.Idle:
		r.roster.Server.SetIdle(cmd.Value != 0)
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
	case ui.Mute, ui.Unmute, ui.Report:
		return r.chat.Mute(cmd)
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
		return words.Error("command.reserved")
	case cmd.Do == ui.Lock:
		server.Send(proto.Live{Lock: new(cmd.Value != 0)})
	case cmd.Do == ui.Publish && !server.ListsRooms():
		return words.Error("command.no-list")
	case cmd.Do == ui.Publish:
		server.Send(proto.Live{Public: new(cmd.Value != 0)})
	case id == r.roster.Self.ID || !server.Knows(id):
		return words.Error("command.no-member")
	case server.Lists(func(m proto.Member) bool { return m.ID == id && m.Outranks(r.roster.Self.ID) }):
		return words.Error("command.stand-in")
	case r.me.Term().Competes(id):
		return words.Error("command.competes")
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
