package workload

import (
	"math/rand/v2"
	"testing"
)

const hour = 60 * 60 * 60

func TestButtonsAreHeldForSixToTenTicks(t *testing.T) {
	read := Buttons(rand.New(rand.NewPCG(1, 1)))
	last, since := read(), 0
	for tick := 1; tick < hour; tick++ {
		input, held := read(), tick-since
		if held > 10 || input != last && held < 6 {
			t.Fatalf("at tick %d, %v had been held for %d", tick, last, held)
		}
		if input != last {
			last, since = input, tick
		}
	}
}

func TestAxesMoveALittleOnEveryTick(t *testing.T) {
	read := Analog(rand.New(rand.NewPCG(1, 1)))
	last := read()
	for tick := range hour {
		input := read()
		for i := range input {
			if step := int(input[i]) - int(last[i]); step == 0 || max(step, -step) > topSpeed {
				t.Fatalf("at tick %d the axes went from %v to %v", tick, last, input)
			}
		}
		last = input
	}
}
