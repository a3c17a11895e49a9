package view

import (
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/hindsight-netplay/hindsight/engine"
	"github.com/hindsight-netplay/hindsight/engine/fixed"
	"github.com/hindsight-netplay/hindsight/engine/internal/paint"
	"github.com/hindsight-netplay/hindsight/engine/internal/rules"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/play"
)

// View draws one scene after another. It remembers what is no part of the game:
// sparks, trails, and where things were last drawn. The zero value is ready to
// use. It is not safe for concurrent use.
type View struct {
	// Translate, if set, puts the display's words in the player's language, as play.Translate does.
	Translate func(string) string
	said      map[string]string

	canvas   paint.Canvas
	layout   layout
	backdrop *ebiten.Image
	labels   [netcode.MaxPlayers]label
	// calm is set if the player wants no shaking or flashing.
	calm bool

	motion  motion
	effects effects
}

// Draw paints a scene on a screen of any size and shape.
func (v *View) Draw(screen *ebiten.Image, scene *ui.Scene[engine.State]) {
	local := scene.Local
	if scene.Seat >= 0 { // A caller may build a scene with no more than that.
		local |= netcode.SeatsOf(scene.Seat)
	}
	v.draw(screen, &ui.Scene[rules.State]{
		State: rules.Open((*rules.Sealed)(scene.State)), Previous: rules.Open((*rules.Sealed)(scene.Previous)),
		Blend: scene.Blend, Frame: scene.Frame, Corrected: scene.Corrected, Events: scene.Events,
		Seat: scene.Seat, Local: local, Names: scene.Names, Setup: scene.Setup,
	})
}

func (v *View) draw(screen *ebiten.Image, scene *ui.Scene[rules.State]) {
	v.calm = play.ReducedMotion()
	if !v.motion.follows(scene) {
		v.motion, v.effects = motion{}, effects{}
	}
	v.motion.update(scene)
	v.effects.update(scene, &v.motion)
	v.readNames(scene.Names)

	if size, seats := screen.Bounds().Size(), seats(scene.State); size != v.layout.size || seats != v.layout.seats {
		v.layout = arrange(size, density(size.X), seats)
		v.renderBackdrop()
	}
	screen.DrawImage(v.backdrop, &ebiten.DrawImageOptions{Blend: ebiten.BlendCopy})

	origin := v.layout.origin
	if !v.calm {
		origin += paint.Polar(v.effects.shake*v.layout.unit, 2.4*v.motion.now)
	}
	v.canvas.Begin(screen.SubImage(v.layout.arena).(*ebiten.Image), origin, v.layout.basis)
	v.drawStar(scene.State)
	v.drawBodies(scene.State)
	v.drawShips(scene)
	v.drawShots(scene.State)
	v.effects.draw(&v.canvas, v.calm)

	v.canvas.Begin(screen, 0, 1)
	v.drawTags(scene)
	v.drawHUD(scene)
	v.canvas.Flush()
}

// seats returns the number of seats in a match.
func seats(s *rules.State) int {
	n := len(s.Players)
	for n > 1 && s.Players[n-1].Size == 0 {
		n--
	}
	return n
}

// The palette, besides the seats' colours.
var (
	white  = paint.Color{R: 1, G: 1, B: 1, A: 1}
	night  = paint.Color{R: 0.016, G: 0.022, B: 0.06, A: 1}
	slate  = paint.Color{R: 0.56, G: 0.63, B: 0.8, A: 1}
	gold   = paint.Color{R: 1, G: 0.82, B: 0.42, A: 1}
	ember  = paint.Color{R: 1, G: 0.42, B: 0.14, A: 1}
	alarm  = paint.Color{R: 1, G: 0.36, B: 0.36, A: 1}
	plasma = paint.Color{R: 0.5, G: 0.8, B: 1, A: 1}
)

func seatColor(seat int) paint.Color { return paint.From(play.SeatColor(seat)) }

func number(n fixed.Num) float64  { return float64(n) / fixed.One }
func point(v fixed.Vec) paint.Vec { return complex(number(v.X), number(v.Y)) }

func radians(a fixed.Angle) float64 { return float64(a) * math.Pi / float64(fixed.HalfTurn) }
