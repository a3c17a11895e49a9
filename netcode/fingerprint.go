package netcode

import (
	"math/rand/v2"

	"github.com/hindsight-netplay/hindsight/netcode/internal/plain"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
)

// A trial plays at most trialFrames, and for a large state only as many as make trialBytes.
const (
	trialFrames, leastTrialFrames = 1200, 6
	trialBytes                    = 1 << 20
)

// fingerprint tells apart builds whose rules differ, as far as a short trial shows. It is 0 if two
// trials differ: such a game is let in, so that its desync reports can say what is wrong with it.
func (r *rules[S, I]) fingerprint() uint32 {
	if sum := r.trial(); sum != 0 && sum == r.trial() {
		return sum
	}
	return 0
}

// trial plays the largest match with the defaults, and the smallest with the last options. It has
// no computer players, since they may think for long.
func (r *rules[S, I]) trial() uint32 {
	const seed = 1
	usual, other := r.Lobby.DefaultSetup(r.MaxPlayers, seed), r.Lobby.DefaultSetup(r.MinPlayers, seed+1)
	for i, s := range r.Lobby.Settings {
		other.Settings[i] = len(s.Options) - 1
	}
	for i, c := range r.Lobby.Choices {
		if picks := []int{len(c.Options) - 1}; c.Check(picks) == nil {
			other.Players[0].Choices[i] = picks
		}
	}
	return uint32(3*r.playTrial(usual, 2) + r.playTrial(other, 1))
}

// playTrial plays so many thirds of a trial, and returns a checksum of the states on the way.
func (r *rules[S, I]) playTrial(setup Setup, thirds int) (sum uint64) {
	machine, err := r.machine(setup)
	if err != nil { // The lobby will say so, to those who pick this setup.
		return 0
	}
	var (
		shape, fields = machine.Shape(), plain.Fields[I]()
		rng           = rand.New(rand.NewPCG(setup.Seed, 0))
		row           = rollback.Row{Cells: make([]byte, shape.RowBytes())}
		world         = machine.NewWorld()
		saved         = world.Append(nil)
		frames        = rollback.Frame(min(max(trialBytes/len(saved), leastTrialFrames), trialFrames) * thirds / 3)
		commands      = orders[S, I]{r, rand.New(rand.NewPCG(setup.Seed, 1)), -1}
		step          rollback.Step
	)
	for f, over := rollback.Frame(0), false; !over; f++ {
		for slot := range shape.Slots {
			shuffleInput(rng, fields, shape.Cell(row.Cells, slot), f == 0)
		}
		if row.Extras, err = commands.next(machine, world, f); err != nil {
			return 0
		}
		world.Follow(world, f, row, &step)
		if over = f+1 == frames || world.Over != rollback.NotOver; over || f%30 == 0 {
			saved = world.Append(saved[:0])
			sum = 3*sum + rollback.Sum(saved)
		}
	}
	return sum
}
