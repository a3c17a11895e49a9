package match

import (
	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// A player may pause, or as the admin ask for a resync, pausesAtOnce times, and then once for each
// pauseEvery frames of play. So nobody can wear the others down until they leave.
const (
	pausesAtOnce = 3
	pauseEvery   = 30 * 60
)

var errPauses = words.Error("command.pauses")

// Do carries out a player's PauseMatch, Resume, Swap, Stop, Abort or Decline, or the admin's Resync.
func (k *Keeper) Do(cmd ui.Command) error {
	if !k.me.Seated() || !k.InStep() {
		return words.Error("command.match-only")
	}
	m, t := k.match, k.me.Term()
	switch {
	case cmd.Do == ui.Swap:
		return m.input.askToSwap(cmd.Value)
	case cmd.Do == ui.Stop && cmd.Value == 0:
		m.input.askToStop(false)
	case cmd.Do == ui.Stop:
		return k.stop()
	case cmd.Do == ui.Decline:
		return decline(k.match, cmd.Value)
	case cmd.Do == ui.Abort && t.TooFew():
		return words.Error("command.nobody")
	case cmd.Do == ui.Abort && t.Present().Count() == 1:
		return k.stop()
	case cmd.Do == ui.Abort:
		m.conceding = true
		m.request(ui.Abort)
	case cmd.Do == ui.Resync && (t.Mode == term.Resyncing || k.members.ChangingMode()), cmd.Do == ui.PauseMatch && t.Mode != term.Playing:
	case cmd.Do != ui.Resume && k.afterPause(k.me.Slot()) == nil:
		return errPauses
	case cmd.Do == ui.Resync:
		m.callResync(*k.afterPause(k.me.Slot()), term.Reason{Code: term.ResyncAsked, Name: k.me.NameOf(k.roster.Self.ID)}, 0)
	default:
		m.request(cmd.Do)
	}
	return nil
}

// stop asks to stop the match, or to stop waiting for the others.
func (k *Keeper) stop() error {
	switch m := k.match; {
	case k.Returning() != 0:
		return words.Error("command.dropped")
	case k.me.Term().TooFew():
		m.ending.impatient = true
	default:
		m.input.askToStop(true)
	}
	return nil
}

func (m *Match) request(do ui.Action) {
	m.me.Send(m.me.Admin(), message.Request, message.RequestBody{Do: do, Seed: m.Seed()}, nil)
}

// afterPause returns the term's record of the match with one more pause for a slot, or nil if it has none left.
func (k *Keeper) afterPause(slot int) *term.Match {
	t, now, cost := k.me.Term(), k.match.Confirmed(), k.match.Frames(pauseEvery)
	info := *t.Match
	if t.Present().Count() == 1 || k.game.Lenient {
		return &info
	}
	if info.Pauses[slot] = max(info.Pauses[slot], now) + cost; info.Pauses[slot] > now+pausesAtOnce*cost {
		return nil
	}
	return &info
}

func (k *Keeper) onRequest(in membership.Incoming, r *message.RequestBody) error {
	if fromItsPlayer := in.Slot >= 0 && k.InStep() && r.Seed == k.match.Seed(); !fromItsPlayer {
		return nil
	}
	switch t, name := k.me.Term(), k.me.NameOf(in.From.ID); {
	case r.Do == ui.Decline:
		onDeclined(k.match, in)
	case !k.me.IsAdmin() || k.members.ChangingMode():
	case r.Do == otherStart:
		k.match.callOff(in.Slot)
	case r.Do == ui.Abort && !k.match.ended() && !t.Resigning() && t.Present().Count() > 1:
		k.forfeit(*t.Match, in.From.ID, term.Reason{Code: term.Conceded, Name: name})
	case r.Do == ui.PauseMatch && t.Mode == term.Playing && k.afterPause(in.Slot) != nil:
		k.members.ChangeMode(membership.ModeChange{Mode: term.Paused, Reason: term.Reason{Code: term.PausedBy, Name: name}, Match: k.afterPause(in.Slot)})
	case r.Do == ui.Resume && t.Mode == term.Paused:
		k.members.ChangeMode(membership.ModeChange{Mode: term.Playing, Countdown: true})
	}
	return nil
}
