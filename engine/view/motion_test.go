package view

import (
	"math"
	"testing"

	"github.com/hindsight-netplay/hindsight/engine/fixed"
	"github.com/hindsight-netplay/hindsight/engine/internal/paint"
	"github.com/hindsight-netplay/hindsight/engine/internal/rules"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

const speed = 3

// flight is a ship that flies along X at a steady speed, and crosses the arena's
// edge at frame 10.
type flight struct {
	y       int
	heading fixed.Angle
	lost    uint8
}

func (f flight) state(frame int) *rules.State {
	s := &rules.State{Frame: int32(frame)}
	x := (rules.Width + speed*(frame-10)) % rules.Width
	s.Players[0] = rules.Player{Size: 2, Lost: f.lost, Ship: rules.Ship{
		Hull: 1, Heading: f.heading, Pos: fixed.Vec{X: fixed.Int(x), Y: fixed.Int(f.y)},
	}}
	return s
}

// show updates the motion for a time in frames, and returns the ship as drawn.
func (f flight) show(m *motion, now float64, corrected bool) track {
	frame := int(now)
	m.update(&ui.Scene[rules.State]{
		State: f.state(frame), Previous: f.state(frame - 1),
		Frame: netcode.Tick(frame), Blend: now - float64(frame), Corrected: corrected,
	})
	return m.ships[0]
}

func TestSteadyFlightIsSmoothAtAnyRefreshRate(t *testing.T) {
	for _, hertz := range []float64{24, 60, 144, 240} {
		var m motion
		interval, ship := rules.Second/hertz, flight{y: 100}
		last := ship.show(&m, 1, false)
		for now := 1 + interval; now < 20; now += interval {
			// A rollback that changes nothing must not show either.
			next := ship.show(&m, now, int(now)%2 == 0)
			if step := shortest(next.pos - last.pos); paint.Len(step-complex(speed*interval, 0)) > 1e-6 {
				t.Fatalf("at %v Hz the ship moved by %v at frame %.2f", hertz, step, now)
			}
			last = next
		}
	}
}

func TestCorrectionIsEased(t *testing.T) {
	for _, hertz := range []float64{60, 144} {
		var m motion
		interval, truth := rules.Second/hertz, flight{y: 160, heading: fixed.QuarterTurn}
		last := flight{y: 100}.show(&m, 5, false)
		for i := 1.0; i*interval < rules.Second/2; i++ {
			next := truth.show(&m, 5+i*interval, i == 1)
			moved, turned := imag(next.pos-last.pos), next.heading-last.heading
			if moved <= 0 || moved > 10*interval || turned <= 0 || turned > 0.3*interval {
				t.Fatalf("at %v Hz, step %v moved the ship by %.1f and turned it by %.2f", hertz, i, moved, turned)
			}
			last = next
		}
		if math.Abs(imag(last.pos)-160) > 1 || math.Abs(last.heading-math.Pi/2) > 0.02 {
			t.Errorf("at %v Hz the ship is still at %v, heading %.2f, after half a second", hertz, last.pos, last.heading)
		}
	}
}

func TestBlinksAndNewShipsAreNotEased(t *testing.T) {
	for name, truth := range map[string]flight{
		"blink":    {y: 100 + rules.BlinkRange},
		"new ship": {y: 130, lost: 1},
	} {
		var m motion
		flight{y: 100}.show(&m, 5, false)
		if got := imag(truth.show(&m, 6, true).pos); got != float64(truth.y) {
			t.Errorf("%s: drawn at %v, not %d", name, got, truth.y)
		}
	}
}
