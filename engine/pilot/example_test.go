package pilot_test

import (
	"fmt"
	"log"
	"time"

	"github.com/hindsight-netplay/hindsight/engine"
	"github.com/hindsight-netplay/hindsight/engine/pilot"
	"github.com/hindsight-netplay/hindsight/netcode"
)

// The computer plays, in virtual time, against someone who presses nothing.
func Example() {
	game := pilot.Game()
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
