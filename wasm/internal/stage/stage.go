// Package stage is what a browser's canvas and a desktop's window share: reading the player,
// painting a scene and sounding its events, and playing a replay.
package stage

import (
	"math"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/internal/input"
)

// SampleRate is that of Config.Sounds.
const SampleRate = 44100

// Config is play.Options, with one way to read the player.
type Config[S, I any] struct {
	Controls []input.Control
	Read     func(hands Hands, state *S, seat int) I

	Draw func(screen *ebiten.Image, scene *ui.Scene[S])
	// Screens has those that the game draws itself.
	Screens       map[ui.Phase]func(screen *ebiten.Image, front *Front)
	Width, Height int
	Crisp         bool

	Sounds     func() map[int][]float32
	SoundFiles map[int][]byte
	Mix        func(e netcode.Event, scene *ui.Scene[S]) (pan, volume float64)
	SetVolume  func(volume float64)
}

// A Source has scenes to show: it is a room, or a replay.
type Source[S any] interface {
	Scene(draw func(*ui.Scene[S])) bool
}

// Stage shows a source. Only Ebitengine's callbacks may call its methods.
type Stage[S, I any] struct {
	Config  Config[S, I]
	Reader  *Reader[S, I]
	Sounds  *Soundboard[S]
	Trouble *Trouble
	Source  Source[S] // or nil
	Shell   Shell     // or nil

	screen  *ebiten.Image // that of the last Draw
	painted bool          // already, for the Draw that comes next
	nothing *ebiten.Image
}

// New returns one with no source, which sounds on this machine's speaker.
func New[S, I any](config Config[S, I], tickRate int) *Stage[S, I] {
	return newStage(config, tickRate, newSpeaker)
}

func newStage[S, I any](opts Config[S, I], tickRate int, newSpeaker func(*Trouble) speaker) *Stage[S, I] {
	trouble := NewTrouble()
	return &Stage[S, I]{
		Config: opts, Trouble: trouble, nothing: ebiten.NewImage(1, 1),
		Reader: NewReader(opts, tickRate, trouble), Sounds: newSoundboard(opts, newSpeaker(trouble)),
	}
}

// Poll is for Ebitengine's Update. That is the only time at which package inpututil tells of a
// press or a release, so after one the game is read and painted here. So are its own screens, always.
func (s *Stage[S, I]) Poll() {
	if draw, front := s.ownScreen(); draw == nil {
		s.Reader.addDeltas()
		s.update(ebitenEdge())
	} else if s.screen != nil {
		s.showOwn(s.screen, draw, &front)
		s.painted = true
	}
}

func (s *Stage[S, I]) update(e edge) {
	if e != noEdge && s.screen != nil {
		s.Reader.expect(e)
		s.painted = s.show(s.screen)
		s.Reader.expect(noEdge)
	}
}

// Paint is for Ebitengine's Draw. It reports whether there was a scene.
func (s *Stage[S, I]) Paint(screen *ebiten.Image) bool {
	painted := s.painted && screen == s.screen
	s.screen, s.painted = screen, false
	if painted {
		screen.DrawImage(s.nothing, nil) // Ebitengine stops showing a screen that Draw leaves alone.
		return true
	}
	if draw, _ := s.ownScreen(); draw != nil { // The next Update has this screen to draw on.
		screen.Clear()
		return true
	}
	return s.show(screen)
}

func (s *Stage[S, I]) show(screen *ebiten.Image) bool {
	return s.Source != nil && s.Source.Scene(func(scene *ui.Scene[S]) {
		if scene.Seat >= 0 {
			s.Reader.readAhead(scene.State, scene.Seat)
		}
		defer s.Trouble.catch("failure.draw")
		s.Sounds.play(time.Now(), scene)
		screen.Clear()
		s.Config.Draw(screen, scene)
	})
}

// DrawFinalScreen implements [ebiten.FinalScreenDrawer].
func (s *Stage[S, I]) DrawFinalScreen(window ebiten.FinalScreen, screen *ebiten.Image, placement ebiten.GeoM) {
	if s.Config.Crisp {
		window.DrawImage(screen, &ebiten.DrawImageOptions{GeoM: placement, Filter: ebiten.FilterNearest})
	} else {
		ebiten.DefaultDrawFinalScreen(window, screen, placement)
	}
}

// Layout implements [ebiten.Game].
func (s *Stage[S, I]) Layout(width, height int) (int, int) {
	if s.Config.Width > 0 {
		width, height = s.Config.Width, s.Config.Height
	} else {
		width, height = screenSize(width, height, ebiten.Monitor().DeviceScaleFactor())
	}
	s.Reader.Devices.Resize(width, height)
	return width, height
}

// screenSize follows the display's density until filling the screen would cost
// more than the sharpness is worth.
func screenSize(width, height int, density float64) (int, int) {
	const maxPixels = 2560 * 1440
	w, h := float64(max(width, 1)), float64(max(height, 1))
	scale := min(density, 2, math.Sqrt(maxPixels/(w*h)))
	return int(math.Ceil(w * scale)), int(math.Ceil(h * scale))
}
