package netcode

import (
	"cmp"
	"errors"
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
	// Thoughts is how often [Game.Think] is called. The default is 12.
	Thoughts int
	// Setup, if set, is played instead of the default setups.
	Setup *Setup
	// Elsewhere, if set, passes a trace to [FollowTrace] in a new process of the same program, and
	// returns what that does. SyncTest then also finds what differs between two processes, such as
	// a level that was loaded in a map's order. `hindsight sim` sets it.
	Elsewhere func(trace []byte) ([]byte, error)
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
// every option of the lobby has been played. [Game.Computer] then plays all seats of one. One copy runs straight through. Another
// is saved, rewound and simulated again at every frame. The error names the first
// frame and field in which the two differ. With [Game.DropIn], people arrive, leave and come back.
// Seats send random [Game.Commands], or in that one match those of [Game.Think]. Each match starts
// with the [Game.Progress] that the last one left.
//
// It also checks that Start leaves its setup alone, and that Predict does not panic. It passes
// over what [Game.Omit] or the tag `netcode:"-"` leaves out, also for a game with its own Encode.
func SyncTest[S, I any](g Game[S, I], options ...SyncOptions) error {
	r, err := g.compile()
	if err != nil {
		return err
	}
	opts := append(options, SyncOptions{})[0]
	setups := r.syncSetups(opts.Seed)
	if opts.Setup != nil {
		setups = []Setup{*opts.Setup}
	}
	var runs []syncRun[S, I]
	for _, setup := range setups {
		runs = append(runs, syncRun[S, I]{rules: r, setup: setup, frames: rollback.Frame(cmp.Or(opts.Frames, 1200)), seed: opts.Seed})
	}
	if r.HasComputer() { // Random inputs never get far in a board game.
		runs = append(runs, runs[0])
		runs[len(runs)-1].byComputer, runs[len(runs)-1].thoughts = true, cmp.Or(opts.Thoughts, 12)
	}
	if r.Progress.Version > 0 {
		runs = append(runs, runs[0])
	}
	var progress [MaxPlayers][]byte
	for i, run := range runs {
		if run.setup = run.setup.clone(); i > 0 {
			for seat := range run.setup.Players {
				run.setup.Players[seat].Progress = progress[seat]
			}
		}
		if err := run.check(opts.Elsewhere, i == 0, &progress); err != nil {
			return fmt.Errorf("game %q with %s and seed %d: %w", g.ID, run.describe(), opts.Seed, err)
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
	// byComputer has the game's Computer choose each person's input, and its Think so many commands.
	byComputer bool
	thoughts   int
	// explains adds checks that a sound game may fail, and that so only explain another failure.
	// Encode may leave out a field that each Step works out anew, and a package variable may be copied.
	explains bool
}

func (r syncRun[S, I]) describe() string {
	text := fmt.Sprintf("%d players%s", len(r.setup.Players), r.Lobby.describe(r.setup))
	if r.byComputer {
		text += ", played by Computer,"
	}
	return text
}

func (r syncRun[S, I]) check(elsewhere func([]byte) ([]byte, error), isFirst bool, progress *[MaxPlayers][]byte) error {
	played := newTrace(r.setup)
	if err := r.play(&played, progress); err != nil {
		r.explains = true
		if cause := r.play(new(trace), progress); errors.Is(cause, errUnlisted) {
			return fmt.Errorf("%w. A likely cause is %w", err, cause)
		} else if r.hasCodec() {
			return cmp.Or(cause, err)
		}
		return err
	}
	if elsewhere == nil {
		return nil
	}
	return r.checkElsewhere(played, elsewhere, isFirst)
}

// play leaves the players' progress as it is at the end.
func (r syncRun[S, I]) play(played *trace, progress *[MaxPlayers][]byte) error {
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
	if r.explains {
		if err := r.checkCause(machine.Start, twin.Start, spare); err != nil {
			return fmt.Errorf("at frame 0: %w", err)
		}
	}
	row, visits := make([]byte, shape.RowBytes()), newVisits(r.Lobby, machine, r.seed)
	commands := orders[S, I]{r.rules, rand.New(rand.NewPCG(r.seed, 2)), -1}
	if r.byComputer && r.Think != nil {
		commands.thoughts = r.thoughts
	}
	for f := rollback.Frame(0); ; f++ {
		if err := r.checkFrame(worlds[int(f)%len(worlds)], straight, spare); err != nil {
			if sent := commands.describe(rows[(f+syncDepth-1)%syncDepth]); sent != "" {
				err = fmt.Errorf("%w.%s", err, sent)
			}
			return fmt.Errorf("at frame %d: %w", f, err)
		}
		if played.Sums = append(played.Sums, rollback.Sum(straight.Append(nil))); f == r.frames || straight.Over != rollback.NotOver {
			for seat := range machine.Handed {
				progress[seat] = straight.Books.Accounts[seat].Progress
			}
			return nil
		}
		before := slices.Clone(shape.Cell(row, 0))
		for slot := range shape.Slots {
			shuffleInput(rng, fields, shape.Cell(row, slot), f == 0)
		}
		if r.byComputer && r.Computer != nil {
			if err := r.chooseInputs(machine, straight, row); err != nil {
				return fmt.Errorf("at frame %d: %w", f, err)
			}
		}
		if err := r.checkPredict(before[1:], shape.Cell(row, 0)[1:]); err != nil {
			return err
		}
		sent, err := commands.next(machine, straight, f)
		if err != nil {
			return fmt.Errorf("at frame %d: %w", f, err)
		}
		rows[f%syncDepth] = rollback.Row{Cells: slices.Clone(row), Extras: append(visits.next(f), sent...)}
		played.Rows = append(played.Rows, machine.AppendRow(nil, f, rows[f%syncDepth]))
		straight.Follow(straight, f, rows[f%syncDepth], &step)
		for g := max(f+1-syncDepth, 0); g <= f; g++ {
			worlds[int(g+1)%len(worlds)].Follow(worlds[int(g)%len(worlds)], g, rows[g%syncDepth], &step)
		}
	}
}

// chooseInputs fills in a row as bots would.
func (r syncRun[S, I]) chooseInputs(m *rollback.Machine, w *rollback.World, row []byte) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("Computer panicked: %v", p)
		}
	}()
	for slot, seat := range w.SeatOf[:m.Slots] {
		if p := m.Who(w, slot); p.Playing && !p.Computer {
			r.input.Append(m.Shape().Cell(row, slot)[:1], new(r.Computer(valueOf[S](w.State), int(seat))))
		}
	}
	return nil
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
