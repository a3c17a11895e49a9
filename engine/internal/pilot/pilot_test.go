package pilot_test

import (
	"encoding/binary"
	"testing"

	"github.com/hindsight-netplay/hindsight/engine/fixed"
	"github.com/hindsight-netplay/hindsight/engine/internal/pilot"
	"github.com/hindsight-netplay/hindsight/engine/internal/rules"
	"github.com/hindsight-netplay/hindsight/netcode"
)

func TestSurvivesRollback(t *testing.T) {
	setup := brawl(1)
	setup.Settings[0] = 0
	for _, options := range []netcode.SyncOptions{{}, {Frames: 3000, Setup: &setup}} {
		if err := netcode.SyncTest(game, options); err != nil {
			t.Error(err)
		}
	}
}

func TestEveryShipBeatsAnIdleRivalBeforeSuddenDeath(t *testing.T) {
	for class := range rules.Classes {
		end := playOut(duel([]int{class}, game.Lobby.Choices[0].Default, 1), func(s *rules.State, seat int) rules.Input {
			if seat == 1 {
				return rules.Input{}
			}
			return pilot.Fly(s, seat)
		})
		if !end.Winners.Has(0) || end.SuddenDeath() {
			t.Errorf("class %d: the winners are %b at frame %d", class, end.Winners, end.Frame)
		}
	}
}

func TestEveryShipUsesItsSpecialAndShunsTheStar(t *testing.T) {
	for class := range rules.Classes {
		var frames, specials, burning int
		for seed := range uint64(5) {
			playOut(duel([]int{class}, []int{int(seed)}, seed), func(s *rules.State, seat int) rules.Input {
				if ship := &s.Players[0].Ship; seat == 0 && !s.SuddenDeath() {
					frames++
					if ship.Holding || ship.Recharge > 0 {
						specials++
					}
					if ship.Pos.Sub(rules.Star()).Within(s.Surface()) {
						burning++
					}
				}
				return pilot.Fly(s, seat)
			})
		}
		if specials < frames/50 || burning > frames/50 {
			t.Errorf("class %d: of %d frames, %d used the special and %d were in the star", class, frames, specials, burning)
		}
	}
}

func TestDodgesAShell(t *testing.T) {
	hullAfter := func(drive driver) int16 {
		state := start(duel([]int{int(rules.Sapper)}, []int{0}, 1))
		state.Skill, state.Gravity, state.Bodies = ace, 0, [rules.MaxBodies]rules.Body{}
		ship := &state.Players[0].Ship
		ship.Pos, ship.Vel, ship.Heading, ship.Grace = fixed.Vec{X: 300 * fixed.One}, fixed.Vec{}, fixed.QuarterTurn, 0
		state.Players[1].Shots[0] = rules.Shot{Kind: rules.Shell, Life: 60, Pos: fixed.Vec{X: 90 * fixed.One}, Vel: fixed.Vec{X: 6 * fixed.One}}
		// With its rival absent, the shell is the pilot's only reason to move.
		state.Players[1].Away = 1
		for n := range netcode.Tick(60) {
			rules.Step(&state, &netcode.Frame[rules.Input]{Number: rules.Countdown + n, Inputs: []rules.Input{drive(&state, 0)}, Present: 1})
		}
		return ship.Hull
	}
	if flown, idle := hullAfter(pilot.Fly), hullAfter(func(*rules.State, int) rules.Input { return rules.Input{} }); flown <= idle {
		t.Errorf("the pilot kept %d hull, and an idle ship %d", flown, idle)
	}
}

func TestAceBeatsCadet(t *testing.T) {
	const matches = 20
	fleet, wins := game.Lobby.Choices[0].Default, 0
	for seed := range uint64(matches) {
		end := playOut(duel(fleet, fleet, seed), func(s *rules.State, seat int) rules.Input {
			s.Skill = [...]uint8{ace, cadet}[seat]
			return pilot.Fly(s, seat)
		})
		if end.Winners.Has(0) {
			wins++
		}
	}
	if wins < matches*3/4 {
		t.Errorf("the ace won %d of %d", wins, matches)
	}
}

// FuzzHostileState overwrites part of a busy match, as a snapshot from a modified
// client might. Neither the rules nor the pilots may panic or hang.
func FuzzHostileState(f *testing.F) {
	busy := start(brawl(1))
	advance(&busy, 0, 600)
	sound, err := binary.Append(nil, binary.LittleEndian, &busy)
	if err != nil {
		f.Fatal(err)
	}
	random := fixed.Rand(1)
	for range 200 {
		damage := make([]byte, 1<<random.IntN(13))
		for i := range damage {
			damage[i] = [...]byte{0, 0x7f, 0x80, 0xff, byte(random.Uint64())}[random.IntN(5)]
		}
		f.Add(uint16(random.IntN(len(sound))*random.IntN(2)), damage)
	}
	f.Fuzz(func(t *testing.T, offset uint16, damage []byte) {
		data := append([]byte(nil), sound...)
		copy(data[int(offset)%len(data):], damage)
		var state rules.State
		if _, err := binary.Decode(data, binary.LittleEndian, &state); err != nil {
			t.Fatal(err)
		}
		state.NovaAt = min(state.NovaAt, 630)
		advance(&state, 600, 60)
	})
}
