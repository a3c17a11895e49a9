// Command channel is a game whose state can't be saved.
package main

import (
	"log"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/wasm/play"
)

type state struct{ Hits chan int }

func main() {
	log.Fatal(play.Run(netcode.Game[state, bool]{
		ID:    "channel/1",
		Start: func(netcode.Setup) state { return state{} },
		Step:  func(*state, *netcode.Frame[bool]) {},
	}, play.Options[state, bool]{}))
}
