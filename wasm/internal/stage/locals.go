package stage

import (
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/internal/input"
)

// Companions returns the numbers of the further players at this machine.
func Companions(view ui.View) (locals []int) {
	for _, m := range view.Members {
		if m.ID == view.Me && m.Local > 0 {
			locals = append(locals, m.Local)
		}
	}
	slices.Sort(locals)
	return locals
}

// AddLocal returns the command that seats one more.
func AddLocal(view ui.View) ui.Command {
	local, taken := 1, Companions(view)
	for slices.Contains(taken, local) {
		local++
	}
	return ui.Command{Do: ui.AddLocal, Local: local}
}

// A Room is a peer.Peer.
type Room interface {
	View() ui.View
	Do(ui.Command) error
}

// AnswerKnocks seats a player for each unused gamepad on which a button has been pressed in the lobby.
func AnswerKnocks(couch *input.Couch, room Room) {
	for device, knocked := couch.TakeKnock(); knocked; device, knocked = couch.TakeKnock() {
		view := room.View()
		if command := AddLocal(view); view.Phase == ui.Lobby && room.Do(command) == nil {
			couch.Hand(command.Local, device)
			couch.Seat(Companions(room.View()))
		}
	}
}

// Do carries out a command, unless it would start a match for someone who has nothing to play with.
func Do(couch *input.Couch, room Room, cmd ui.Command) error {
	if local, lacking := couch.Lacking(); lacking && (cmd.Do == ui.Ready || cmd.Do == ui.Rematch) {
		view := room.View()
		for _, m := range view.Members {
			if m.ID == view.Me && m.Local == local {
				return words.Error("locals.lacking", "name", m.Name)
			}
		}
	}
	return room.Do(cmd)
}
