package play

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/internal/input"
	"github.com/hindsight-netplay/hindsight/wasm/internal/stage"
)

// SampleRate is the number of samples in a second of [Options.Sounds].
const SampleRate = stage.SampleRate

// Options is the part of a game that touches the player. Draw is required, and
// one of Read and ReadControls.
//
// Ebitengine's own input, with package inpututil, works in all three. Its durations count
// refreshes of the display, not ticks. The reader gets each turn of the wheel, and each character, once.
type Options[S, I any] struct {
	// Read turns a [Pad] into a local player's input, once a tick.
	Read func(Pad) I
	// Help tells players what the parts of the Pad do.
	Help Help

	// Controls declares the game's own controls, in the order that the help lists them.
	Controls []Control
	// ReadControls turns them into the input of the player in a seat, once a tick for each
	// player at this machine. The state is the newest, which may yet be corrected, and must not
	// be changed. While the page is hidden the input is zero.
	ReadControls func(r *Reading, state *S, seat int) I

	// Draw paints a scene on a cleared screen, once for each refresh of the
	// display. It never runs at the same time as the reader or the game's functions.
	// If it or the reader panics the player is told, and the match goes on.
	Draw func(screen *ebiten.Image, scene *ui.Scene[S])
	// Screens are the game's own title screen, lobby and results, if it has any.
	Screens Screens
	// Width and Height are the screen's size in pixels; it is scaled to fit the
	// window. If both are zero the screen has the window's size.
	Width, Height int
	// Crisp scales the screen with no blending between its pixels.
	Crisp bool

	// Sounds returns the sound for each [netcode.Event.Kind] that makes one: mono
	// samples from -1 to 1, at [SampleRate]. It is called once, before the first
	// Draw. In a browser the lobby does not wait for it.
	Sounds func() map[int][]float32
	// SoundFiles has more of them, as WAV or Ogg Vorbis files.
	SoundFiles map[int][]byte
	// Mix, if set, places an event's sound: pan goes from -1 on the left to 1 on the
	// right, and volume from 0 to 1.
	Mix func(e netcode.Event, scene *ui.Scene[S]) (pan, volume float64)
	// SetVolume lets a desktop window silence what the game plays through ebiten/audio. It
	// is called with 0 or 1 as that changes. The page governs all sound by itself, and never calls it.
	SetVolume func(volume float64)
}

func (o Options[S, I]) validate() error {
	switch {
	case o.Read == nil && o.ReadControls == nil:
		return errors.New("play: Options.Read is missing: give a function that turns a Pad into the game's input, or else ReadControls")
	case o.Read != nil && (o.ReadControls != nil || len(o.Controls) > 0):
		return errors.New("play: Options.Read is for a Pad: with Controls, give ReadControls alone")
	case o.ReadControls != nil && o.Help != Help{}:
		return errors.New("play: Options.Help is for a Pad: with ReadControls, the help comes from the labels of Controls")
	case o.Draw == nil:
		return errors.New("play: Options.Draw is missing: give a function that paints a scene")
	case o.Width < 0 || o.Height < 0 || (o.Width == 0) != (o.Height == 0):
		return fmt.Errorf("play: the screen can't be %d by %d: set both Width and Height, or neither", o.Width, o.Height)
	}
	return cmp.Or(checkControls(o.Controls), stage.CheckSoundFiles(o.SoundFiles))
}

func (o Options[S, I]) staged() stage.Config[S, I] {
	config := stage.Config[S, I]{
		Controls: []input.Control{}, Draw: o.Draw, Screens: o.Screens.staged(), Width: o.Width, Height: o.Height, Crisp: o.Crisp,
		Sounds: o.Sounds, SoundFiles: o.SoundFiles, Mix: o.Mix, SetVolume: o.SetVolume,
	}
	for _, control := range o.Controls {
		config.Controls = append(config.Controls, control.describe())
	}
	read, reading := o.ReadControls, &Reading{controls: o.Controls}
	if o.Read != nil {
		config.Controls, read = padControls(o.Help), func(r *Reading, _ *S, _ int) I { return o.Read(r.pad()) }
	}
	config.Read = func(now stage.Hands, state *S, seat int) I {
		reading.now = now
		return read(reading, state, seat)
	}
	return config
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
