// Coins is a whole online game: the first to pick up five coins wins.
package main

import (
	"image/color"
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/play"
)

type state struct {
	X, Y, Coins  [netcode.MaxPlayers]int32
	CoinX, CoinY int32
}

var game = netcode.Game[state, play.Pad]{ID: "coins/1", Title: "Coins", Start: start, Step: step}

func start(netcode.Setup) state { return state{CoinX: 120} }

func step(s *state, f *netcode.Frame[play.Pad]) {
	for seat, pad := range f.Inputs {
		x, y := pad.Direction()
		s.X[seat], s.Y[seat] = min(max(s.X[seat]+3*x, -150), 150), min(max(s.Y[seat]+3*y, -110), 110)
		if dx, dy := s.X[seat]-s.CoinX, s.Y[seat]-s.CoinY; f.Present.Has(seat) && dx*dx+dy*dy < 200 {
			s.CoinX, s.CoinY = (s.CoinX+int32(f.Number)*97+140)%280-140, int32(f.Number)*61%200-100
			if s.Coins[seat]++; s.Coins[seat] == 5 {
				f.End(netcode.Result{Winners: netcode.SeatsOf(seat), Scores: s.Coins})
			}
		}
	}
}

func draw(screen *ebiten.Image, scene *ui.Scene[state]) {
	s := scene.State
	vector.FillRect(screen, float32(156+s.CoinX), float32(116+s.CoinY), 8, 8, color.White, false)
	for seat := range scene.Names {
		x, y, side := float32(160+s.X[seat]), float32(120+s.Y[seat]), float32(12+3*s.Coins[seat])
		vector.StrokeRect(screen, x-side/2, y-side/2, side, side, 3, play.SeatColor(seat), false)
	}
}

func main() {
	if err := play.Run(game, play.Options[state, play.Pad]{Read: func(p play.Pad) play.Pad { return p }, Draw: draw, Width: 320, Height: 240}); err != nil {
		log.Fatal(err)
	}
}
