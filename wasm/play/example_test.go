package play_test

import (
	"fmt"
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/play"
)

// Every player pushes a square along a lane.
func ExampleRun() {
	type state struct{ X [netcode.MaxPlayers]int32 }
	game := netcode.Game[state, int32]{
		ID:    "lanes/1",
		Start: func(netcode.Setup) state { return state{} },
		Step: func(s *state, f *netcode.Frame[int32]) {
			for seat, push := range f.Inputs {
				s.X[seat] += push
			}
		},
	}
	err := play.Run(game, play.Options[state, int32]{
		Read: func(pad play.Pad) int32 {
			x, _ := pad.Direction()
			return x
		},
		Draw: func(screen *ebiten.Image, scene *ui.Scene[state]) {
			for seat := range scene.Names {
				vector.FillRect(screen, float32(scene.State.X[seat]), float32(30*seat), 20, 20, play.SeatColor(seat), false)
			}
		},
		Width: 320, Height: 240,
	})
	if err != nil {
		log.Fatal(err)
	}
}

func ExamplePad_Direction() {
	fmt.Println(play.Pad{Left: true, Down: true}.Direction())
	// Output: -1 1
}
