// Command float is a game with a new author's commonest mistake.
package main

import (
	"log"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/wasm/play"
)

type state struct{ Speed float64 }

func main() {
	log.Fatal(play.Run(netcode.Game[state, bool]{
		ID:    "float/1",
		Start: func(netcode.Setup) state { return state{} },
		Step:  func(*state, *netcode.Frame[bool]) {},
	}, play.Options[state, bool]{}))
}
