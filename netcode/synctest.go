package netcode

import (
	"bytes"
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
// frame and field in which the two differ.
//
// A field that Encode leaves out on purpose, such as a cache, takes the tag
// `netcode:"-"`.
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
		if err := r.syncTest(setup, rollback.Frame(cmp.Or(opts.Frames, 1200)), opts.Seed); err != nil {
			return fmt.Errorf("game %q with %d players%s and seed %d: %w", g.ID, len(setup.Players), r.Lobby.describe(setup), opts.Seed, err)
		}
	}
	return nil
}

func (r *rules[S, I]) syncSetups(seed uint64) (setups []Setup) {
	for _, players := range slices.Compact([]int{r.MinPlayers, r.MaxPlayers}) {
		setups = append(setups, r.Lobby.DefaultSetup(players, seed))
	}
	setups[len(setups)-1].Players[r.MaxPlayers-1].Computer = r.Computer != nil
	return append(setups, r.Lobby.everyOption(r.MaxPlayers, seed)...)
}

// everyOption returns setups that between them have each option of each setting, and
// each option of each choice that a player can afford.
func (l Lobby) everyOption(players int, seed uint64) (setups []Setup) {
	setup := func(n int) Setup {
		for len(setups) <= n {
			setups = append(setups, l.DefaultSetup(players, seed))
		}
		return setups[n]
	}
	for i, s := range l.Settings {
		for option := range s.Options {
			setup(option).Settings[i] = option
		}
	}
	for i, c := range l.Choices {
		for option := range c.Options {
			if picks := []int{option}; c.Check(picks) == nil {
				setup(option / players).Players[option%players].Choices[i] = picks
			}
		}
	}
	return setups
}

// describe lists what a setup has in place of the defaults.
func (l Lobby) describe(setup Setup) (text string) {
	if l.checkSetup(setup) != nil {
		return ""
	}
	for i, s := range l.Settings {
		if option := setup.Settings[i]; option != s.Default {
			text += fmt.Sprintf(", %s %q", s.Label, s.Options[option])
		}
	}
	for seat, p := range setup.Players {
		for i, c := range l.Choices {
			if picks := p.Choices[i]; !slices.Equal(picks, c.defaultPicks()) {
				text += fmt.Sprintf(", seat %d's %s %v", seat, c.Label, picks)
			}
		}
	}
	return text
}

func (r *rules[S, I]) syncTest(setup Setup, frames rollback.Frame, seed uint64) error {
	machine, err := r.machine(setup)
	if err != nil {
		return err
	}
	twin, err := r.machine(setup)
	if err != nil {
		return err
	}
	var (
		shape  = machine.Shape()
		rng    = rand.New(rand.NewPCG(seed, 0))
		rows   [syncDepth][]byte
		worlds [syncDepth + 1]*rollback.World
		step   rollback.Step
	)
	for i := range worlds {
		worlds[i] = machine.NewWorld()
	}
	straight := machine.NewWorld()
	straight.State = twin.Start // never saved or loaded
	row := make([]byte, shape.RowBytes())
	for f := rollback.Frame(0); ; f++ {
		if err := r.compareWorlds(worlds[int(f)%len(worlds)], straight); err != nil {
			return fmt.Errorf("at frame %d: %w", f, err)
		}
		if f == frames || straight.Over != rollback.NotOver {
			return nil
		}
		for slot := range shape.Slots {
			shuffleInput(rng, shape.Cell(row, slot), f == 0)
		}
		rows[f%syncDepth] = slices.Clone(row)
		straight.Follow(straight, shape, f, row, &step)
		for g := max(f+1-syncDepth, 0); g <= f; g++ {
			worlds[int(g+1)%len(worlds)].Follow(worlds[int(g)%len(worlds)], shape, g, rows[g%syncDepth], &step)
		}
	}
}

// shuffleInput changes a cell now and then, as a player would.
func shuffleInput(rng *rand.Rand, cell []byte, force bool) {
	if !force && rng.IntN(8) > 0 {
		return
	}
	cell[0] = byte(rollback.Present)
	for i := range cell[1:] {
		cell[1+i] = [...]byte{0, 0, 1, byte(rng.Uint32())}[rng.IntN(4)]
	}
}

func (r *rules[S, I]) compareWorlds(rewound, straight *rollback.World) error {
	if message := cmp.Or(straight.Panic, rewound.Panic); message != "" {
		return fmt.Errorf("the game panicked: %s", message)
	}
	sameBytes := bytes.Equal(rewound.Append(nil), straight.Append(nil))
	if sameBytes && r.plain {
		return nil
	}
	if diff := plain.Diff(rewound.State.Value(), straight.State.Value()); len(diff) > 0 {
		advice := "Start and Step must not range over a map, or use a clock, a global or shared memory"
		if sameBytes {
			advice = "Encode or Decode leaves it out"
		}
		return fmt.Errorf("%s is %s after a rollback but %s without one: %s", diff[0].Field, diff[0].Got, diff[0].Want, advice)
	}
	switch {
	case rewound.Referee != straight.Referee:
		return fmt.Errorf("the match ends differently after a rollback: %+v, not %+v", rewound.Scores, straight.Scores)
	case !sameBytes:
		return errors.New("equal states give different bytes: Encode must sort a map's keys")
	}
	return nil
}
