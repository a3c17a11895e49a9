// Command bench is a game that costs next to nothing, so that benchmarks measure the
// network. It plays by itself: in a page, or natively as a bot.
package main

import (
	"encoding/binary"
	"log"
	"math/rand/v2"

	"github.com/hindsight-netplay/hindsight/internal/workload"
	"github.com/hindsight-netplay/hindsight/netcode"
)

// state depends on every input. Its ballast is there to be sent.
type state[B any] struct {
	Sum     uint64
	Ballast B
}

type (
	none     = [0]byte
	mebibyte = [1 << 20]byte
)

func game[B any, N uint8 | int16](name string, fill func(*B, uint64)) netcode.Game[state[B], [2]N] {
	return netcode.Game[state[B], [2]N]{
		ID: name + "/1", DropIn: name == "drop-in",
		Start: func(setup netcode.Setup) (s state[B]) {
			fill(&s.Ballast, setup.Seed)
			return s
		},
		Step: func(s *state[B], f *netcode.Frame[[2]N]) {
			for _, input := range f.Inputs {
				s.Sum = (s.Sum*31+uint64(input[0]))*31 + uint64(input[1])
			}
		},
	}
}

func nothing(*none, uint64) {}

// noise can't be compressed.
func noise(ballast *mebibyte, seed uint64) {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	_, _ = rand.NewChaCha8(key).Read(ballast[:]) // It never fails.
}

func main() {
	name, seed := arguments()
	rng := rand.New(rand.NewPCG(seed, 0))
	var err error
	switch name {
	case "buttons", "drop-in":
		err = run(game[none, uint8](name, nothing), workload.Buttons(rng))
	case "analog":
		err = run(game[none, int16](name, nothing), workload.Analog(rng))
	case "large":
		err = run(game[mebibyte, uint8](name, noise), workload.Buttons(rng))
	default:
		log.Fatalf("the workload is %q, and must be buttons, drop-in, analog or large", name)
	}
	if err != nil {
		log.Fatal(err)
	}
}
