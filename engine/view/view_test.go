package view

import (
	"image"
	"math"
	"testing"

	"github.com/hindsight-netplay/hindsight/engine/internal/rules"
	"github.com/hindsight-netplay/hindsight/netcode"
)

func TestLayoutKeepsEverythingApartAndOnScreen(t *testing.T) {
	for _, window := range []image.Point{{360, 640}, {360, 740}, {640, 360}, {740, 360}, {400, 300}, {768, 1024}, {1280, 720}, {3440, 1440}} {
		for _, density := range []int{1, 2} {
			for seats := 2; seats <= netcode.MaxPlayers; seats++ {
				size := window.Mul(density)
				l := arrange(size, float64(density), seats)
				parts := []image.Rectangle{
					l.arena,
					image.Rect(size.X-toolbarWidth*density, 0, size.X, toolbarHeight*density),
					image.Rect(0, 0, int(clockWidth*l.unit), int(cardHeight*l.unit)),
				}
				for seat := range seats {
					x, y := real(l.card(seat)), imag(l.card(seat))
					parts = append(parts, image.Rect(int(x), int(y), int(x+l.cardWidth-1), int(y+cardHeight*l.unit)))
				}
				for i, part := range parts {
					if !part.In(image.Rectangle{Max: size}) {
						t.Errorf("%v with %d seats: %v is off the screen", size, seats, part)
					}
					for _, other := range parts[:i] {
						if part.Overlaps(other) {
							t.Errorf("%v with %d seats: %v overlaps %v", size, seats, part, other)
						}
					}
				}
				if width := 2 * number(rules.Swift.Spec().Radius) * l.scale() / float64(density); window.Y > 300 && width < 11 {
					t.Errorf("%v with %d seats: the smallest ship is %.1f CSS pixels wide", size, seats, width)
				}
			}
		}
	}
}

func TestEveryEventHasAnAudibleSoundWithoutClicks(t *testing.T) {
	sounds := Sounds()
	// Laying a mine has an event of its own.
	for kind := range rules.Fired + int(rules.Mine) {
		samples, peak := sounds[kind], 0.0
		for _, s := range samples {
			peak = max(peak, math.Abs(float64(s)))
		}
		if peak < 0.02 || peak > 1 {
			t.Errorf("event %d peaks at %.3f", kind, peak)
		} else if first, last := samples[0], samples[len(samples)-1]; max(first, -first, last, -last) > 0.001 {
			t.Errorf("event %d starts at %v and ends at %v", kind, first, last)
		}
	}
}

func TestNamesAreSpelledOrReplaced(t *testing.T) {
	var v View
	v.readNames([]string{"Zoë Łukasz-9", "李明", "", "a\x00\xff"})
	for seat, want := range []string{"ZOE LUKASZ-9", "PLAYER 2", "PLAYER 3", "PLAYER 4", "PLAYER 5"} {
		if got := v.labels[seat].text; got != want {
			t.Errorf("seat %d is called %q, not %q", seat, got, want)
		}
	}
}
