package netcode

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode/internal/plain"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
)

// SyncOptions adjusts [SyncTest].
type SyncOptions struct {
	// Frames is the length of each match. The default is 1200.
	Frames int
	// Seed picks the inputs, and the seed of the default setups.
	Seed uint64
	// Setup, if set, is played instead of the default setups.
	Setup *Setup
}

// syncDepth is how far SyncTest rewinds.
const syncDepth = 4

// SyncTest checks that a game survives rollback:
//
//	if err := netcode.SyncTest(game); err != nil {
//		t.Fatal(err)
//	}
//
// It plays the smallest and the largest match with random inputs, and then more until
// every option of the lobby has been played. One copy runs straight through. Another
// is saved, rewound and simulated again at every frame. The error names the first
// frame and field in which the two differ. With [Game.DropIn], people arrive, leave and come back.
//
// It also checks that Start leaves its setup alone, and that Predict does not panic. It passes
// over what [Game.Omit] or the tag `netcode:"-"` leaves out, also for a game with its own Encode.
func SyncTest[S, I any](g Game[S, I], options ...SyncOptions) error {
	r, err := g.compile()
	if err != nil {
		return err
	}
	opts := cmp.Or(options...)
	setups := r.syncSetups(opts.Seed)
	if opts.Setup != nil {
		setups = []Setup{*opts.Setup}
	}
	for _, setup := range setups {
		run := syncRun[S, I]{rules: r, setup: setup, frames: rollback.Frame(cmp.Or(opts.Frames, 1200)), seed: opts.Seed}
		err := run.play()
		if err != nil && r.hasCodec() {
			run.suspectsCodec = true
			err = cmp.Or(run.play(), err)
		}
		if err != nil {
			return fmt.Errorf("game %q with %d players%s and seed %d: %w", g.ID, len(setup.Players), r.Lobby.describe(setup), opts.Seed, err)
		}
	}
	return nil
}

// syncRun is one match of [SyncTest].
type syncRun[S, I any] struct {
	*rules[S, I]
	setup  Setup
	frames rollback.Frame
	seed   uint64
	// suspectsCodec has Encode and Decode checked on their own at each frame. That only
	// explains a failure, since they may leave out a field that each Step works out anew.
	suspectsCodec bool
}

func (r syncRun[S, I]) play() error {
	machine, err := r.machine(r.setup)
	if err != nil {
		return err
	}
	twin, err := r.machine(r.setup)
	if err != nil {
		return err
	}
	if err := r.checkStart(); err != nil {
		return err
	}
	var (
		shape, fields = machine.Shape(), plain.Fields[I]()
		rng           = rand.New(rand.NewPCG(r.seed, 0))
		rows          [syncDepth]rollback.Row
		worlds        [syncDepth + 1]*rollback.World
		step          rollback.Step
	)
	for i := range worlds {
		worlds[i] = machine.NewWorld()
	}
	straight, spare := machine.NewWorld(), machine.NewWorld().State
	straight.State = twin.Start // never loaded
	row, visits := make([]byte, shape.RowBytes()), newVisits(r.Lobby, machine, r.seed)
	for f := rollback.Frame(0); ; f++ {
		if err := r.checkFrame(worlds[int(f)%len(worlds)], straight, spare); err != nil {
			return fmt.Errorf("at frame %d: %w", f, err)
		}
		if f == r.frames || straight.Over != rollback.NotOver {
			return nil
		}
		before := slices.Clone(shape.Cell(row, 0))
		for slot := range shape.Slots {
			shuffleInput(rng, fields, shape.Cell(row, slot), f == 0)
		}
		if err := r.checkPredict(before[1:], shape.Cell(row, 0)[1:]); err != nil {
			return err
		}
		rows[f%syncDepth] = rollback.Row{Cells: slices.Clone(row), Lineup: visits.next()}
		straight.Follow(straight, shape, f, rows[f%syncDepth], &step)
		for g := max(f+1-syncDepth, 0); g <= f; g++ {
			worlds[int(g+1)%len(worlds)].Follow(worlds[int(g)%len(worlds)], shape, g, rows[g%syncDepth], &step)
		}
	}
}

// shuffleInput changes a cell now and then, as a player would.
func shuffleInput(rng *rand.Rand, fields []plain.Field, cell []byte, force bool) {
	if !force && rng.IntN(8) > 0 {
		return
	}
	cell[0] = byte(rollback.Present)
	for i := range cell[1:] {
		cell[1+i] = [...]byte{0, 0, 1, byte(rng.Uint32())}[rng.IntN(4)]
	}
	plain.TameFloats(fields, cell[1:])
}
