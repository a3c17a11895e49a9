package netsim

import (
	"cmp"
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode"

	"github.com/hindsight-netplay/hindsight/internal/workload"
	"github.com/hindsight-netplay/hindsight/netcode/internal/plain"
)

// reader returns the input source of a machine.
type reader[S, I any] func(machine int, rng *rand.Rand) func(*S, int) I

// readEach gives each player at a machine a source of their own.
func readEach[S, I any](read reader[S, I], machine int, seed uint64) func(*S, int, int) I {
	var sources [netcode.MaxPlayers]func(*S, int) I
	return func(s *S, seat, local int) I {
		if sources[local] == nil {
			sources[local] = read(machine, rand.New(rand.NewPCG(seed, 2+uint64(local))))
		}
		return sources[local](s, seat)
	}
}

// mash is the reference workload: an input that changes every 6 to 10 frames.
func mash[S, I any](_ int, rng *rand.Rand) func(*S, int) I {
	return atRandom[S, I](rng, func() int { return 6 + rng.IntN(5) })
}

// analog moves each of the input's axes a little on every frame, as a mouse or a stick
// does. The rest of it is pressed as by mash.
func analog[S, I any](machine int, rng *rand.Rand) func(*S, int) I {
	layout, _ := plain.NewLayout[I]() // newWorld has validated the game
	press, fields := mash[S, I](machine, rng), plain.Fields[I]()
	axes, data := make([]axis, len(fields)), []byte(nil)
	return func(s *S, seat int) I {
		input := press(s, seat)
		data = layout.Append(data[:0], &input)
		for i, rest := 0, data; i < len(fields); i, rest = i+1, rest[fields[i].Bytes:] {
			if isAxis(fields[i]) {
				axes[i].move(rng, fields[i], rest[:fields[i].Bytes])
			}
		}
		_ = layout.Decode(data, &input) // it has the layout's size
		return input
	}
}

func isAxis(f plain.Field) bool { return f.Signed || f.Bytes >= 2 }

type axis struct {
	workload.Axis
	position int16
	// steps is the position in a single byte, which moves the same way by one.
	steps int8
}

func (a *axis) move(rng *rand.Rand, kind plain.Field, field []byte) {
	next := a.Move(rng)
	a.position, a.steps = next, a.steps+int8(cmp.Compare(next, a.position))
	switch {
	case kind.Float:
		kind.SetFloat(field, float64(a.position)/(1<<15))
	case kind.Bytes == 1:
		field[0] = byte(a.steps)
	default:
		var wide [8]byte
		binary.LittleEndian.PutUint64(wide[:], uint64(a.position))
		copy(field, wide[:])
	}
}

// noise is the worst workload: an input that changes at random on every frame.
func noise[S, I any](_ int, rng *rand.Rand) func(*S, int) I {
	return atRandom[S, I](rng, func() int { return 1 })
}

// atRandom holds each random input for as many frames as hold returns.
func atRandom[S, I any](rng *rand.Rand, hold func() int) func(*S, int) I {
	layout, _ := plain.NewLayout[I]() // newWorld has validated the game
	var input I
	held, data, fields := 0, make([]byte, layout.Size()), plain.Fields[I]()
	return func(*S, int) I {
		if held--; held > 0 || len(data) == 0 {
			return input
		}
		held = hold()
		for before := layout.Append(nil, &input); slices.Equal(before, layout.Append(nil, &input)); {
			for i := range data {
				data[i] = byte(rng.Uint32() * uint32(min(rng.IntN(3), 1)))
			}
			plain.TameFloats(fields, data)
			_ = layout.Decode(data, &input) // it has the layout's size
		}
		return input
	}
}
