package engine_test

import (
	"fmt"

	"github.com/hindsight-netplay/hindsight/engine"
	"github.com/hindsight-netplay/hindsight/netcode"
)

func Example() {
	game := engine.Game()
	for _, ship := range game.Lobby.Choices[0].Options {
		fmt.Println(ship.Label, "costs", ship.Cost)
	}
	fmt.Println(netcode.SyncTest(game))
	// Output:
	// Swift costs 2
	// Lancer costs 3
	// Sapper costs 3
	// Harrier costs 4
	// Bastion costs 5
	// <nil>
}
