package netcode_test

import (
	"fmt"
	"log"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
)

type Race struct{ X [netcode.MaxPlayers]int32 }

type Pedals struct{ Gas, Boost bool }

var race = netcode.Game[Race, Pedals]{
	ID:    "race/1",
	Start: func(netcode.Setup) Race { return Race{} },
	Step: func(s *Race, f *netcode.Frame[Pedals]) {
		for seat, in := range f.Inputs {
			if in.Gas {
				s.X[seat]++
			}
			if in.Boost {
				s.X[seat]++
			}
			if s.X[seat] >= 1000 {
				f.End(netcode.Result{Winners: netcode.SeatsOf(seat), Scores: s.X})
			}
		}
	},
}

func ExampleSyncTest() {
	fmt.Println(netcode.SyncTest(race))
	// Output: <nil>
}

// Two sessions play over a transport of the game's own. Here that is a queue which
// delays each packet by 50 ms, and the clock is a loop variable.
func ExampleSession() {
	type parcel struct {
		due      time.Duration
		from, to int
		data     []byte
	}
	var (
		now      time.Duration
		queue    []parcel
		sessions [2]*netcode.Session[Race, Pedals]
	)
	for seat := range sessions {
		var err error
		sessions[seat], err = netcode.NewSession(race, netcode.SessionConfig[Pedals]{
			Setup: race.Lobby.DefaultSetup(2, 42),
			Seat:  seat,
			Read:  func() Pedals { return Pedals{Gas: true, Boost: seat == 1} },
			Send: func(to int, packet []byte) {
				queue = append(queue, parcel{now + 50*time.Millisecond, seat, to, slices.Clone(packet)})
			},
		})
		if err != nil {
			log.Fatal(err)
		}
	}
	for ; now < 10*time.Second; now += time.Millisecond {
		for ; len(queue) > 0 && queue[0].due <= now; queue = queue[1:] {
			if err := sessions[queue[0].to].Receive(now, queue[0].from, queue[0].data); err != nil {
				log.Print(err)
			}
		}
		for _, s := range sessions {
			s.Advance(now)
		}
	}
	for _, s := range sessions {
		result, over := s.Result()
		fmt.Println(over, result.Scores[:2], s.Err())
	}
	// Output:
	// true [500 1000] <nil>
	// true [500 1000] <nil>
}
