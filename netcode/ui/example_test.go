package ui_test

import (
	"fmt"

	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// A menu is a function from a view to text, and to the command for its button.
// Package peer has the views, and takes the commands.
func Example() {
	menu := func(view ui.View) (text string, button ui.Command) {
		switch view.Phase {
		case ui.Lobby:
			return fmt.Sprintf("%d in room %s", len(view.Members), view.Room), ui.Command{Do: ui.Ready}
		case ui.Paused:
			return view.Pause.Text, ui.Command{Do: ui.Resume}
		case ui.Results:
			return "Play again?", ui.Command{Do: ui.Rematch}
		default:
			return view.Waiting, ui.Command{}
		}
	}

	text, button := menu(ui.View{Phase: ui.Paused, Pause: &ui.Pause{Text: "Ann paused the match.", CanResume: true}})
	fmt.Println(text, button.Do)
	// Output: Ann paused the match. resume
}
