// Skirmish is a board game for two to four, who each bring a squad and take turns to move.
//
// It shows commands, announced events, an opponent that thinks, a game's own screens, saved
// matches and progress. Read rules.go first.
package main

import (
	"log"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/wasm/play"
)

// noInput is the input of a game that is played by commands alone.
type noInput struct{}

var game = netcode.Game[state, noInput]{
	ID: "skirmish/1", Title: "Skirmish", MaxPlayers: len(camps), TickRate: tickRate,
	Start: start, Step: step,
	Commands: []any{squad{}, move{}},
	ToMove:   toMove, Think: think,
	Saves:    true,
	Progress: netcode.Progress{Version: 1},
}

func main() {
	err := play.Run(game, play.Options[state, noInput]{
		Controls: []play.Control{pointer, press}, ReadControls: read,
		Draw: draw, Width: width, Height: height,
		Screens: play.Screens{Home: home, Lobby: lobby, Results: results},
	})
	if err != nil {
		log.Fatal(err)
	}
}
