// Orchard is a game whose state is a donburi world: jump to shake fruit down, and catch it.
package main

import (
	"fmt"
	"image"
	"image/color"
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"
	"github.com/yohamta/donburi/features/transform"

	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/play"
)

func disc(radius int, r, g, b uint8) *ebiten.Image {
	pixels := image.NewRGBA(image.Rect(0, 0, 2*radius+1, 2*radius+1))
	for y := -radius; y <= radius; y++ {
		for x := -radius; x <= radius; x++ {
			if x*x+y*y <= radius*radius+1 {
				pixels.Set(radius+x, radius+y, color.RGBA{r, g, b, 0xff})
			}
		}
	}
	return ebiten.NewImageFromImage(pixels)
}

func draw(screen *ebiten.Image, scene *ui.Scene[State]) {
	w := scene.State.World
	screen.Fill(color.RGBA{0x1c, 0x2b, 0x3a, 0xff})
	vector.FillRect(screen, 0, 0, width, 42, color.RGBA{0x1f, 0x4d, 0x2e, 0xff}, false)
	vector.FillRect(screen, 0, ground+10, width, height, color.RGBA{0x3a, 0x2e, 0x22, 0xff}, false)
	for e := range Picker.Iter(w) {
		p, x, y := Picker.Get(e), float32(at(e).X), float32(at(e).Y)
		vector.FillRect(screen, x-10, y-8, 20, 18, play.SeatColor(p.Seat), false)
		ebitenutil.DebugPrintAt(screen, fmt.Sprint(p.Score), int(x)-6, int(y)-7)
	}
	for e := range Fruit.Iter(w) {
		var op ebiten.DrawImageOptions
		sprite, position := Fruit.Get(e).Kind.Sprite, transform.WorldPosition(e)
		op.GeoM.Translate(position.X-float64(sprite.Bounds().Dx()/2), position.Y-float64(sprite.Bounds().Dy()/2))
		screen.DrawImage(sprite, &op)
	}
	ebitenutil.DebugPrintAt(screen, fmt.Sprint(max(matchFrames-scene.Frame, 0)/60), width/2-6, 4)
}

func main() {
	err := play.Run(game, play.Options[State, play.Pad]{
		Read: func(p play.Pad) play.Pad { return p }, Help: play.Help{Steer: "Walk", Up: "Jump"},
		Draw: draw, Width: width, Height: height, Crisp: true,
	})
	if err != nil {
		log.Fatal(err)
	}
}
