package engine_test

import (
	"fmt"
	"log"
	"time"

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

// The computer plays, in virtual time, against someone who presses nothing.
func ExampleGame() {
	game := engine.Game()
	setup := game.Lobby.DefaultSetup(2, 1)
	setup.Players[1].Computer = true
	session, err := netcode.NewSession(game, netcode.SessionConfig[engine.Input]{
		Setup: setup,
		Read:  func() engine.Input { return engine.Input{} },
		Send:  func(int, []byte) {},
	})
	if err != nil {
		log.Fatal(err)
	}
	for now := time.Duration(0); now < 5*time.Minute; now = session.Advance(now) {
		if result, over := session.Result(); over {
			fmt.Println("computer won:", result.Winners.Has(1), "ships downed:", result.Scores[1])
			break
		}
	}
	// Output: computer won: true ships downed: 3
}
