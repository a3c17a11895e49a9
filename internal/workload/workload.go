// Package workload makes up the inputs of benchmarks and simulations. Each reader is called once a tick.
package workload

import (
	"cmp"
	"math/rand/v2"
)

// Buttons returns a reader of two bytes that change every 6 to 10 ticks.
func Buttons(rng *rand.Rand) func() [2]uint8 {
	var input [2]uint8
	held := 0
	return func() [2]uint8 {
		if held--; held <= 0 {
			held = 6 + rng.IntN(5)
			for before := input; input == before; {
				input = [2]uint8{uint8(rng.Uint32()), uint8(rng.Uint32())}
			}
		}
		return input
	}
}

// Analog returns a reader of two axes that move on every tick, as under a hand.
func Analog(rng *rand.Rand) func() [2]int16 {
	var x, y Axis
	return func() [2]int16 { return [2]int16{x.Move(rng), y.Move(rng)} }
}

const (
	// topSpeed would cross an axis in under four seconds.
	topSpeed = 300
	// reach leaves room to turn round before the end of an axis.
	reach = 20_000
)

// An Axis eases towards a speed that changes every 10 to 30 ticks.
type Axis struct{ position, speed, wanted, ticksLeft int }

// Move returns where the axis is a tick later.
func (a *Axis) Move(rng *rand.Rand) int16 {
	if a.ticksLeft--; a.ticksLeft <= 0 {
		a.ticksLeft, a.wanted = 10+rng.IntN(21), rng.IntN(2*topSpeed+1)-topSpeed
	}
	if a.position > reach && a.wanted > 0 || a.position < -reach && a.wanted < 0 {
		a.wanted = -a.wanted
	}
	a.speed += (a.wanted - a.speed) / 8
	a.position += cmp.Or(a.speed, 1)
	return int16(a.position)
}
