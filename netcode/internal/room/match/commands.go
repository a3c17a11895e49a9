package match

import (
	"errors"

	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// Do carries out a player's PauseMatch, Resume, Swap or Stop, or the admin's Abort or Resync.
func (k *Keeper) Do(cmd ui.Command) error {
	if !k.me.Seated() || !k.InStep() {
		return errors.New("only a player can do that, during a match")
	}
	switch m, name := k.match, k.me.NameOf(k.roster.Self.ID); cmd.Do {
	case ui.Swap:
		return m.input.askToSwap(cmd.Value)
	case ui.Stop:
		k.askToStop(cmd.Value != 0)
	case ui.Abort:
		k.changeMode(term.Lobby, term.Reason{Code: term.AbortedBy, Name: name})
	case ui.Resync:
		if k.me.Term().Mode != term.Resyncing {
			m.callResync(term.Reason{Code: term.ResyncAsked, Name: name})
		}
	default:
		k.me.Send(k.me.Admin(), message.Request, message.RequestBody{Do: cmd.Do, Seed: m.Seed()}, nil)
	}
	return nil
}

func (k *Keeper) askToStop(stop bool) {
	switch in, t := &k.match.input, k.me.Term(); {
	case !stop:
		in.control &^= rollback.WantsStop
	case t.OneLeft(): // No frame is played that could carry the request.
		k.changeMode(term.Lobby, term.Reason{Code: term.StoppedBy, Name: k.me.NameOf(k.roster.Self.ID)})
	default:
		if in.control |= rollback.WantsStop; t.Mode == term.Paused {
			k.roster.Notices.Add(notice.Notice{Kind: notice.StopWaitsForResume})
		}
	}
}

func (k *Keeper) onRequest(in membership.Incoming, r *message.RequestBody) error {
	fromItsPlayer := in.Slot >= 0 && k.InStep() && r.Seed == k.match.Seed()
	if !fromItsPlayer || !k.me.IsAdmin() || k.members.ChangingMode() {
		return nil
	}
	switch mode := k.me.Term().Mode; {
	case r.Do == ui.PauseMatch && mode == term.Playing:
		k.changeMode(term.Paused, term.Reason{Code: term.PausedBy, Name: k.me.NameOf(in.From.ID)})
	case r.Do == ui.Resume && mode == term.Paused:
		k.changeMode(term.Playing, term.Reason{})
	}
	return nil
}
