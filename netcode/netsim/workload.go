package netsim

import (
	"math/rand/v2"
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode/internal/plain"
)

// reader returns the input source of a machine.
type reader[S, I any] func(machine int, rng *rand.Rand) func(*S, int) I

// mash is the reference workload: an input that changes every 6 to 10 frames.
func mash[S, I any](_ int, rng *rand.Rand) func(*S, int) I {
	return atRandom[S, I](rng, func() int { return 6 + rng.IntN(5) })
}

// noise is the worst workload: an input that changes at random on every frame.
func noise[S, I any](_ int, rng *rand.Rand) func(*S, int) I {
	return atRandom[S, I](rng, func() int { return 1 })
}

// atRandom holds each random input for as many frames as hold returns.
func atRandom[S, I any](rng *rand.Rand, hold func() int) func(*S, int) I {
	layout, _ := plain.NewLayout[I]() // newWorld has validated the game
	var input I
	held, data := 0, make([]byte, layout.Size())
	return func(*S, int) I {
		if held--; held > 0 || len(data) == 0 {
			return input
		}
		held = hold()
		for before := layout.Append(nil, &input); slices.Equal(before, layout.Append(nil, &input)); {
			for i := range data {
				data[i] = byte(rng.Uint32() * uint32(min(rng.IntN(3), 1)))
			}
			_ = layout.Decode(data, &input) // it has the layout's size
		}
		return input
	}
}
