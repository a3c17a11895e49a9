package main

import (
	"math"
	"os"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/wasm/play"
)

type (
	visitor interface{ visit(enemy) }
	mover   struct{}
	painter struct{}
	// system has nothing that could change.
	system struct{}
)

func (mover) visit(enemy)   {}
func (painter) visit(enemy) { _ = time.Now() }
func (s *system) reset()    { *s = system{} }

var (
	zoom, level, downloaded, pondered, browsed int
	view                                       struct{ camera, width int }
	hovered                                    = map[int]bool{}
	cleaner                                    system

	_, _ = os.ReadFile("font.ttf") // want `os.ReadFile reads the disk.*\[disk: start-up\]`
)

func loadAssets() {
	level, view.width = 3, 320
	_, _, _ = ebitenutil.NewImageFromFile("tank.png") // want `NewImageFromFile reads the disk, and a browser has none: embed.*main > loadAssets\]`
	go func() { downloaded++ }()
}

func each(s *state, do func(enemy)) {
	for _, e := range s.enemies {
		do(e)
	}
}

func accept(s *state, v visitor) { each(s, v.visit) }

func (s *state) all(yield func(enemy) bool) {
	for _, e := range s.enemies {
		if !yield(e) {
			return
		}
	}
}

func share(s *state) {
	count := 0
	each(s, func(enemy) { count++ })
	each(s, func(enemy) { _ = time.Now() }) // want `time.Now`
	accept(s, mover{})
	for range s.all {
		count++
	}
	cleaner.reset()
	s.ships[0] = count + level + view.width
	s.ships[0] += zoom        // want `reads the package variable zoom, which Draw changes on one machine alone, at beside.go:\d+: make it a field`
	s.ships[0] += view.camera // want `reads the package variable view`
	s.ships[0] += downloaded  // want `which a goroutine changes`
	s.ships[0] += pondered    // want `which Think changes`
	s.ships[0] += browsed     // want `which Home changes`
	if hovered[1] {           // want `reads the package variable hovered`
		s.ship = nil
	}
}

// ponder may use the clock, as it is no part of the rules.
func ponder(s *state, _ int) any {
	pondered, s.ship = time.Now().Second(), nil
	return nil
}

func title(*ebiten.Image, *play.Menu) {
	browsed = len(ebiten.AppendInputChars(nil)) // want `AppendInputChars misses.*Menu.Typed \[text: `
}

func grow(n *int) { *n++ }

func drawShared(s *state) {
	var seen []enemy
	each(s, func(e enemy) { seen = append(seen, e) })
	accept(s, painter{})
	for e := range s.all {
		seen = append(seen, e)
	}
	grow(&zoom)
	view.camera, hovered[1] = len(seen), true
}

func convert(s *state, x float64) {
	sin, _ := math.Sincos(x)
	s.ships[0] += int(uint32(math.Atan2(-1, x) * 1e6)) // want `to uint32 a float that may be negative.*netcode.ToInt`
	s.ships[0] += int(uint64(x))                       // want `may be negative`
	s.ships[0] += int(uint8(sin * 100))                // want `may be negative`
	s.ships[0] += int(int32(math.Cos(x) * 1e12))       // want `may not fit`
	s.ships[0] += int(math.Inf(1))                     // want `may not fit`
	s.ships[0] += int(int32(math.Sin(x)*40)) + int(x/3) + int(uint8(x*255)) + int(uint8((sin+1)*127))
	s.ships[1] += int(uint32(math.Abs(x)*10) + uint32(max(x, 0)) + uint32(s.rng.Float64()*9) + netcode.ToInt[uint32](x))
}
