package rules

import (
	"testing"

	"github.com/hindsight-netplay/hindsight/engine/fixed"
	"github.com/hindsight-netplay/hindsight/netcode"
)

// match steps a state with the inputs that are being held.
type match struct {
	State
	netcode.Frame[Input]
}

func at(x, y int) fixed.Vec { return fixed.Vec{X: fixed.Int(x), Y: fixed.Int(y)} }

func newMatch(c Config) *match {
	m := &match{State: Start(c)}
	m.Inputs, m.Present = make([]Input, len(c.Fleets)), 1<<len(c.Fleets)-1
	return m
}

// shootingRange returns a match past its countdown, with no gravity. Seat 0's
// ship stands at 100, 100 and faces that of seat 1, which is 200 to its right.
func shootingRange(class Class, bodies ...Body) *match {
	m := newMatch(Config{Fleets: [][]Class{{class, Swift}, {Bastion, Lancer, Harrier}}, Bodies: bodies, Duration: 120 * Second})
	m.run(Countdown)
	for seat := range 2 {
		ship := m.ship(seat)
		ship.Pos, ship.Heading, ship.Grace = at(100+200*seat, 100), fixed.HalfTurn*fixed.Angle(seat), 0
	}
	return m
}

func (m *match) ship(seat int) *Ship { return &m.Players[seat].Ship }

func (m *match) damage(seat int) int16 { return m.ship(seat).FullHull - m.ship(seat).Hull }

func (m *match) run(frames int) {
	for range frames {
		Step(&m.State, &m.Frame)
		m.Number++
	}
}

// press holds a seat's buttons for some frames.
func (m *match) press(seat int, buttons Buttons, frames int) {
	m.Inputs[seat].Buttons = buttons
	m.run(frames)
	m.Inputs[seat].Buttons = 0
}

func (m *match) until(t *testing.T, limit int, done func() bool) {
	t.Helper()
	for i := 0; !done(); i++ {
		if i == limit {
			t.Fatalf("still waiting after %d frames", limit)
		}
		m.run(1)
	}
}

func (m *match) decided() bool { return m.Outro > 0 }

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}
