package play

import (
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/internal/input"
)

// companions returns the numbers of the further players at this machine.
func companions(view ui.View) (locals []int) {
	for _, m := range view.Members {
		if m.ID == view.Me && m.Local > 0 {
			locals = append(locals, m.Local)
		}
	}
	slices.Sort(locals)
	return locals
}

// addLocal returns the command that seats one more.
func addLocal(view ui.View) ui.Command {
	local, taken := 1, companions(view)
	for slices.Contains(taken, local) {
		local++
	}
	return ui.Command{Do: ui.AddLocal, Local: local}
}

// A commanded room is a peer.Peer.
type commanded interface {
	View() ui.View
	Do(ui.Command) error
}

// answerKnocks seats a player for each unused gamepad on which a button has been pressed in the lobby.
func answerKnocks(couch *input.Couch, room commanded) {
	for device, knocked := couch.TakeKnock(); knocked; device, knocked = couch.TakeKnock() {
		view := room.View()
		if command := addLocal(view); view.Phase == ui.Lobby && room.Do(command) == nil {
			couch.Hand(command.Local, device)
			couch.Seat(companions(room.View()))
		}
	}
}
