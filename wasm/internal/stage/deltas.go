package stage

import (
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/hajimehoshi/ebiten/v2"
)

// Ebitengine says what the wheel and the keyboard's text have done since its last Update, and says so
// until the next. A reader runs at another pace, and would miss some of that or get it twice. Ebitengine
// has no way to be told so, and so its own record is changed while the reader runs.

// deltas is such a record.
type deltas struct {
	wheelX, wheelY float64
	runes          []rune
}

// add takes those of an Update.
func (d *deltas) add() {
	const maxRunes = 1 << 10
	x, y := ebiten.Wheel()
	if d.wheelX, d.wheelY = d.wheelX+x, d.wheelY+y; len(d.runes) < maxRunes {
		d.runes = ebiten.AppendInputChars(d.runes)
	}
}

// lend has Ebitengine report the deltas, until the function that it returns is called.
func (d deltas) lend() (restore func()) {
	if !knownEbitengine() {
		return func() {}
	}
	var own deltas
	changeInput(ebitenInput(), func(s *inputState) {
		own = deltas{s.wheelX, s.wheelY, s.runes}
		s.wheelX, s.wheelY, s.runes = d.wheelX, d.wheelY, slices.Clone(d.runes)
	})
	return func() {
		changeInput(ebitenInput(), func(s *inputState) {
			if untouched := s.wheelX == d.wheelX && s.wheelY == d.wheelY && slices.Equal(s.runes, d.runes); untouched {
				s.wheelX, s.wheelY, s.runes = own.wheelX, own.wheelY, own.runes
			}
		})
	}
}

// inputState is the start of Ebitengine's own type, in the releases that knownEbitengine accepts.
type inputState struct {
	_              [2][ebiten.KeyMax + 1]int64
	_              [2][ebiten.MouseButtonMax + 1]int64
	_              [2]float64
	wheelX, wheelY float64
	_              []struct{}
	runes          []rune
}

var knownEbitengine = sync.OnceValue(func() bool {
	build, ok := debug.ReadBuildInfo()
	return ok && slices.ContainsFunc(build.Deps, func(m *debug.Module) bool {
		return m.Path == "github.com/hajimehoshi/ebiten/v2" && strings.HasPrefix(m.Version, "v2.10.")
	})
})

//go:linkname ebitenInput github.com/hajimehoshi/ebiten/v2/internal/inputstate.Get
func ebitenInput() unsafe.Pointer

//go:linkname changeInput github.com/hajimehoshi/ebiten/v2/internal/inputstate.(*inputState).Update
func changeInput(input unsafe.Pointer, change func(*inputState))
