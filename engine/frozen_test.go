package engine_test

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"slices"
	"testing"

	"github.com/hindsight-netplay/hindsight/engine"
	"github.com/hindsight-netplay/hindsight/engine/fixed"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode"
)

const whatToDo = `People keep replays of "perihelion/1", and this change would break them.
Don't record the replay again or edit the sums in this test. Undo the change, or make it
in a copy of the game with a new ID: see "Changing the rules" in docs/perihelion.md.`

// The first release saved this match between four peers and four computer players.
// One player drops out and returns, an admin resync embeds a state, two players
// swap seats, and it ends in sudden death.
func TestVersion1ReplayOpensWhole(t *testing.T) {
	data, err := os.ReadFile("testdata/version1.replay")
	testenv.Check(t, err)
	replay, err := netcode.OpenReplay(engine.Game(), data)
	if err == nil {
		err = replay.Verify()
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, whatToDo)
	}
	result, over := replay.Result()
	want := netcode.Result{Winners: netcode.SeatsOf(3), Scores: [...]int32{2, 0, 7, 3, 6, 4, 2, 3}}
	if !over || result != want || replay.Truncated() || replay.End() != 4230 || replay.Checksum() != "e4084252a47d797e" ||
		!slices.Equal(replay.Names()[:4], []string{"North", "South", "East", "West"}) || !open(replay.State()).SuddenDeath() {
		t.Errorf("%q reach %s at frame %d, with %+v\n%s", replay.Names(), replay.Checksum(), replay.End(), result, whatToDo)
	}
}

// One replay can't hold every setting, ship and size of match. These matches do.
func TestReleasedRulesAreFrozen(t *testing.T) {
	game, sum := engine.Game(), crc32.NewIEEE()
	for seed := range 14 {
		random, players := fixed.Rand(seed), 2+seed%7
		setup := game.Lobby.DefaultSetup(players, uint64(seed))
		for i, setting := range game.Lobby.Settings {
			setup.Settings[i] = (seed + i*(seed/3)) % len(setting.Options)
		}
		for seat := range players {
			setup.Players[seat].Choices[0] = []int{random.IntN(5), random.IntN(5)}
		}
		setup.Pieces = nil
		for kind := range game.Lobby.Table.Kinds {
			setup.Pieces = append(setup.Pieces, netcode.Piece{Kind: kind, X: 400 + random.IntN(640), Y: 200 + 500*random.IntN(2)})
		}

		// Seat 0 presses at random, and is away for a while. The computer flies the rest.
		state, frame := game.Start(setup), netcode.Frame[engine.Input]{Inputs: make([]engine.Input, players)}
		for ; open(&state).Outro < 100; frame.Number++ {
			frame.Present = 1<<players - 1
			if away := int(frame.Number) - 400; away > 0 && away < 100*seed {
				frame.Present, frame.Inputs[0] = frame.Present&^1, engine.Input{}
			} else if random.IntN(8) == 0 {
				frame.Inputs[0] = engine.Input{Turn: int8(random.IntN(3) - 1), Buttons: engine.Buttons(random.Uint64())}
			}
			for seat := 1; seat < players; seat++ {
				frame.Inputs[seat] = game.Computer(&state, seat)
			}
			if game.Step(&state, &frame); frame.Number%30 == 0 {
				testenv.Check(t, binary.Write(sum, binary.LittleEndian, open(&state)))
			}
		}
	}
	if got := sum.Sum32(); got != 0xda2b0f2f {
		t.Errorf("the states hash to %#x\n%s", got, whatToDo)
	}
}
