package play

import (
	"errors"
	"fmt"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// SampleRate is the number of samples in a second of [Options.Sounds].
const SampleRate = 44100

// Options is the part of a game that touches the player. Read and Draw are
// required.
type Options[S, I any] struct {
	// Read turns the controls into the local player's input, once a tick.
	Read func(Pad) I
	// Draw paints a scene on a cleared screen, once for each refresh of the
	// display. It never runs at the same time as Read or the game's functions.
	// If it panics the player is told, and the match goes on.
	Draw func(screen *ebiten.Image, scene *ui.Scene[S])
	// Width and Height are the screen's size in pixels; it is scaled to fit the
	// window. If both are zero the screen has the window's size.
	Width, Height int
	// Help tells players what the controls do.
	Help Help
	// Sounds returns the sound for each [netcode.Event.Kind] that makes one: mono
	// samples from -1 to 1, at [SampleRate]. It is called once, before the first
	// Draw. In a browser the lobby does not wait for it.
	Sounds func() map[int][]float32
}

// Help says in a word or two what each control does, such as "Fire". A control
// with no text is unused, and gets no touch button. If all are empty, every
// control is offered.
type Help struct {
	// Steer is for Left and Right.
	Steer string `json:"steer"`
	Up    string `json:"up"`
	Down  string `json:"down"`
	A     string `json:"a"`
	B     string `json:"b"`
}

func (h Help) orDefault() Help {
	if h == (Help{}) {
		return Help{Steer: "Left and right", Up: "Up", Down: "Down", A: "A", B: "B"}
	}
	return h
}

func (o Options[S, I]) validate() error {
	switch {
	case o.Read == nil:
		return errors.New("play: Options.Read is missing: give a function that turns a Pad into the game's input")
	case o.Draw == nil:
		return errors.New("play: Options.Draw is missing: give a function that paints a scene")
	case o.Width < 0 || o.Height < 0 || (o.Width == 0) != (o.Height == 0):
		return fmt.Errorf("play: the screen can't be %d by %d: set both Width and Height, or neither", o.Width, o.Height)
	}
	return nil
}

var seatColors = [...]color.RGBA{
	{0x56, 0xB4, 0xE9, 0xFF},
	{0xE6, 0x9F, 0x00, 0xFF},
	{0x00, 0x9E, 0x73, 0xFF},
	{0xF0, 0xE4, 0x42, 0xFF},
	{0xCC, 0x79, 0xA7, 0xFF},
	{0xD5, 0x5E, 0x00, 0xFF},
	{0x8C, 0x8C, 0xFF, 0xFF},
	{0xF2, 0xF2, 0xF2, 0xFF},
}

// SeatColor returns the colour that the page gives a seat, or grey for a number
// that is no seat.
func SeatColor(seat int) color.RGBA {
	if seat < 0 || seat >= len(seatColors) {
		return color.RGBA{0x99, 0x99, 0x99, 0xFF}
	}
	return seatColors[seat]
}

// ReducedMotion reports whether the player has asked their browser for less
// motion. A game should then leave out shaking and flashing.
func ReducedMotion() bool { return reducedMotion() }
