package netsim_test

import (
	"fmt"
	"log"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/netsim"
)

type Clicks struct{ Count [netcode.MaxPlayers]int32 }

var clicker = netcode.Game[Clicks, bool]{
	ID:    "clicker/1",
	Start: func(netcode.Setup) Clicks { return Clicks{} },
	Step: func(s *Clicks, f *netcode.Frame[bool]) {
		for seat, down := range f.Inputs {
			if down {
				s.Count[seat]++
			}
		}
	},
}

func ExampleRun() {
	report, err := netsim.Run(clicker, netsim.Config{
		Players: 4, Frames: 3600, Seed: 1,
		Network: netsim.Network{RTT: 100 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("agreed:", report.Agreed, "stalls:", report.Stalls)
	// Output: agreed: true stalls: 0
}

func ExampleChaos() {
	fmt.Println(netsim.Chaos(clicker, 1))
	// Output: <nil>
}
