package play

import (
	"fmt"
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/wasm/internal/input"
	"github.com/hindsight-netplay/hindsight/wasm/internal/stage"
)

// Full is the value of a stick or a trigger that is pushed all the way.
const Full = input.Full

// Reading is what a player's controls say in one tick, on whichever device. It is valid only
// during the call that it is passed to. Its methods panic on a control that is not in
// [Options.Controls].
//
// A press that falls between two ticks counts for the next one. Analog values have a dead zone,
// and stay as they are while a hand only trembles, so that a resting hand sends nothing new.
type Reading struct {
	controls []Control
	now      stage.Hands
}

// Tilt is where a stick leans: right and down are positive, and its length is at most about [Full].
type Tilt struct{ X, Y int8 }

// Vector returns the tilt with 1 for [Full].
func (t Tilt) Vector() (x, y float64) { return float64(t.X) / Full, float64(t.Y) / Full }

// Point is a pixel of the screen that [Options.Draw] paints.
type Point struct{ X, Y int16 }

// Held reports whether a button is down.
func (r *Reading) Held(b *Button) bool { return r.value(b).Held[0] }

// Pressed reports whether a button has gone down since the last tick.
func (r *Reading) Pressed(b *Button) bool { return r.value(b).Pressed[0] }

// Pull returns how far a trigger is pulled, from 0 to [Full].
func (r *Reading) Pull(t *Trigger) int8 { return r.value(t).X }

// Tilt returns where a stick leans.
func (r *Reading) Tilt(s *Stick) Tilt {
	v := r.value(s)
	return Tilt{v.X, v.Y}
}

// Point returns where the pointer is, which is always on the screen. It is not placed
// until the player has moved it.
func (r *Reading) Point(p *Pointer) (_ Point, placed bool) {
	r.value(p)
	return Point{int16(r.now.X), int16(r.now.Y)}, r.now.Placed
}

// Send passes a command to the rules for this player, as [peer.Peer.Send] does. A small one
// lands in the same frame as the input that is being read.
func (r *Reading) Send(command any) (netcode.Delivery, error) { return r.now.Send(command) }

// Typed returns what the first player has typed or pasted since the last tick, in any script, with
// "\b" for Backspace and "\n" for Enter. For as long as each tick calls it, the page's shortcuts
// are off, and a phone offers its keyboard.
func (r *Reading) Typed() string {
	if r.now.Typing == nil {
		return ""
	}
	return r.now.Typing.Take()
}

func (r *Reading) value(c Control) input.Value {
	i := slices.Index(r.controls, c)
	if i < 0 {
		panic(fmt.Sprintf("the control %q is not in Options.Controls", c.describe().Label))
	}
	return r.now.Values[i]
}
