package main

import (
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/play"
)

const cellPixels, barPixels = 10, 24

// field has a pixel for each cell, so that all trails take one call to draw.
var field = ebiten.NewImage(columns, rows)

func draw(screen *ebiten.Image, scene *ui.Scene[state]) {
	vector.FillRect(screen, 0, 0, columns*cellPixels, rows*cellPixels, color.RGBA{0x14, 0x1A, 0x2E, 0xFF}, false)
	var pixels [columns * rows * 4]byte
	for seat, r := range scene.State.Riders {
		paint := play.SeatColor(seat)
		if r.Out {
			paint = color.RGBA{paint.R / 3, paint.G / 3, paint.B / 3, 0xFF}
		}
		for _, c := range r.Trail {
			if c.inside() {
				copy(pixels[4*(int(c.Y)*columns+int(c.X)):], []byte{paint.R, paint.G, paint.B, paint.A})
			}
		}
		drawWins(screen, seat, r.Wins, scene.State.Goal)
	}
	field.WritePixels(pixels[:])
	var op ebiten.DrawImageOptions
	op.GeoM.Scale(cellPixels, cellPixels)
	screen.DrawImage(field, &op)

	for seat := range scene.Names {
		if !scene.Local.Has(seat) {
			continue
		}
		me := scene.State.Riders[seat].head()
		vector.StrokeRect(screen, float32(me.X)*cellPixels-3, float32(me.Y)*cellPixels-3, cellPixels+6, cellPixels+6, 2, color.White, false)
	}
}

func drawWins(screen *ebiten.Image, seat int, wins, goal uint8) {
	for round := range goal {
		x, y := float32(8+seat*columns*cellPixels/maxRiders+int(round)*18), float32(rows*cellPixels+6)
		vector.StrokeRect(screen, x, y, 12, 12, 2, play.SeatColor(seat), false)
		if round < wins {
			vector.FillRect(screen, x, y, 12, 12, play.SeatColor(seat), false)
		}
	}
}

// tone returns a fading note that slides between two pitches, in hertz. Floating
// point is fine here, outside the simulation.
func tone(from, to, seconds float64) []float32 {
	samples := make([]float32, int(seconds*play.SampleRate))
	phase := 0.0
	for i := range samples {
		t := float64(i) / float64(len(samples))
		phase += 2 * math.Pi * (from + (to-from)*t) / play.SampleRate
		samples[i] = float32(0.3 * (1 - t) * math.Sin(phase))
	}
	return samples
}
