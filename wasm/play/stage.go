package play

import (
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"sync"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// A source has scenes to show: it is a room, or a replay.
type source[S any] interface {
	Scene(draw func(*ui.Scene[S])) bool
}

// A speaker plays the sound of a kind of event, if it can do so now. It never
// saves one for later. A kind always comes with the same samples.
type speaker interface {
	play(kind int, samples []float32)
}

// stage shows and sounds scenes. It is safe for concurrent use.
type stage[S, I any] struct {
	opts    Options[S, I]
	speaker speaker                  // nil if the game has no sounds
	sounds  func() map[int][]float32 // makes them on its first call

	mu       sync.Mutex
	muted    bool
	shown    time.Time // when the last scene was
	sounded  map[int]time.Time
	panicked bool
	trouble  func(text string)
}

func newStage[S, I any](opts Options[S, I], newSpeaker func() speaker) *stage[S, I] {
	s := &stage[S, I]{
		opts: opts, sounds: func() map[int][]float32 { return nil },
		sounded: map[int]time.Time{}, trouble: func(string) {},
	}
	if opts.Sounds != nil {
		s.speaker, s.sounds = newSpeaker(), sync.OnceValue(opts.Sounds)
	}
	return s
}

// show paints a source's scene, and reports whether it had one.
func (s *stage[S, I]) show(screen *ebiten.Image, from source[S]) bool {
	var thrown any
	shown := from.Scene(func(scene *ui.Scene[S]) {
		s.sound(time.Now(), scene.Events)
		thrown = s.paint(screen, scene)
	})
	// The page may react by asking the room, so it hears only after Scene is over.
	if thrown != nil {
		s.report(fmt.Sprintf("The game failed to draw (%v). The match goes on; please tell the game's author.", thrown))
	}
	return shown
}

// paint returns what Draw panicked with, the first time that it does.
func (s *stage[S, I]) paint(screen *ebiten.Image, scene *ui.Scene[S]) (thrown any) {
	defer func() {
		if cause := recover(); cause != nil && !s.panicked {
			s.panicked, thrown = true, cause
			fmt.Fprintf(os.Stderr, "panic in Draw: %v\n%s", cause, debug.Stack())
		}
	}()
	screen.Clear()
	s.opts.Draw(screen, scene)
	return nil
}

func (s *stage[S, I]) sound(now time.Time, events []netcode.Event) {
	const (
		// After a longer gap between scenes, as in a hidden tab, the events are old news.
		stale = 500 * time.Millisecond
		// Copies of a sound that start closer together only make it louder.
		spacing = 30 * time.Millisecond
	)
	s.mu.Lock()
	defer s.mu.Unlock()
	fresh := now.Sub(s.shown) < stale
	s.shown = now
	if !fresh || s.muted {
		return
	}
	for _, e := range events {
		if samples := s.sounds()[e.Kind]; len(samples) > 0 && now.Sub(s.sounded[e.Kind]) >= spacing {
			s.sounded[e.Kind] = now
			s.speaker.play(e.Kind, samples)
		}
	}
}

func (s *stage[S, I]) mute(muted bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.muted = muted
}

func (s *stage[S, I]) onTrouble(tell func(text string)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.trouble = tell
}

func (s *stage[S, I]) report(text string) {
	s.mu.Lock()
	tell := s.trouble
	s.mu.Unlock()
	tell(text)
}

// Layout implements [ebiten.Game].
func (s *stage[S, I]) Layout(width, height int) (int, int) {
	if s.opts.Width > 0 {
		return s.opts.Width, s.opts.Height
	}
	return screenSize(width, height, ebiten.Monitor().DeviceScaleFactor())
}

// screenSize follows the display's density until filling the screen would cost
// more than the sharpness is worth.
func screenSize(width, height int, density float64) (int, int) {
	const maxPixels = 2560 * 1440
	w, h := float64(max(width, 1)), float64(max(height, 1))
	scale := min(density, 2, math.Sqrt(maxPixels/(w*h)))
	return int(math.Ceil(w * scale)), int(math.Ceil(h * scale))
}
