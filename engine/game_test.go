package engine_test

import (
	"encoding/xml"
	"math"
	"testing"
	"time"
	"unsafe"

	"github.com/hindsight-netplay/hindsight/engine"
	"github.com/hindsight-netplay/hindsight/engine/fixed"
	"github.com/hindsight-netplay/hindsight/engine/internal/rules"
	"github.com/hindsight-netplay/hindsight/netcode"
)

func TestStateAndInputAreSmall(t *testing.T) {
	if state, input := unsafe.Sizeof(engine.State{}), unsafe.Sizeof(engine.Input{}); state > 4096 || input != 2 {
		t.Errorf("the state takes %d bytes and the input %d", state, input)
	}
}

func open(s *engine.State) *rules.State { return rules.Open((*rules.Sealed)(s)) }

// length plays a match until it is decided. Restless players press at random.
func length(setup netcode.Setup, restless bool) time.Duration {
	game, random := engine.Game(), fixed.Rand(setup.Seed)
	state := game.Start(setup)
	frame := netcode.Frame[engine.Input]{Inputs: make([]engine.Input, len(setup.Players)), Present: 0xff}
	for ; open(&state).Outro == 0 && int(frame.Number) < 600*game.TickRate; frame.Number++ {
		for seat := range frame.Inputs {
			if restless && random.IntN(8) == 0 {
				frame.Inputs[seat] = engine.Input{Turn: int8(random.IntN(3) - 1), Buttons: engine.Buttons(random.Uint64())}
			}
		}
		game.Step(&state, &frame)
	}
	return time.Duration(frame.Number) * time.Second / time.Duration(game.TickRate)
}

func TestMatchesAreNeitherBriefNorEndless(t *testing.T) {
	for seed := range uint64(40) {
		players, restless := 2+int(seed/30*seed%7), seed%10 != 0
		setup := engine.Game().Lobby.DefaultSetup(players, seed)
		if got := length(setup, restless); got < 45*time.Second || got > 150*time.Second {
			t.Errorf("seed %d: a default match of %d took %v", seed, players, got)
		}
		setup.Settings[0] = 0
		if got := length(setup, restless); got > 36*time.Second {
			t.Errorf("seed %d: the shortest match of %d took %v", seed, players, got)
		}
	}
}

func TestTableIsTheArena(t *testing.T) {
	game := engine.Game()
	table, setup := game.Lobby.Table, game.Lobby.DefaultSetup(2, 1)
	for i := range table.Deck.Count {
		setup.Pieces = append(setup.Pieces, netcode.Piece{Kind: table.Deck.Kinds[i%len(table.Deck.Kinds)], X: 50 * i, Y: 30})
	}
	state := game.Start(setup)
	for i, piece := range setup.Pieces {
		body, radius := open(&state).Bodies[i], table.Kinds[piece.Kind].Radius
		if got := (netcode.Piece{Kind: int(body.Kind) - 1, X: body.Pos.X.Floor(), Y: body.Pos.Y.Floor()}); got != piece {
			t.Errorf("piece %+v is played as %+v", piece, got)
		}
		for _, zone := range table.Reserved {
			if math.Hypot(float64(piece.X-zone.X), float64(piece.Y-zone.Y)) < float64(zone.Radius+radius) {
				t.Errorf("piece %+v starts on %s", piece, zone.Label)
			}
		}
	}
}

func TestPicturesAreDistinctSVG(t *testing.T) {
	lobby, seen := engine.Game().Lobby, map[string]bool{}
	check := func(label, picture string) {
		var svg struct {
			XMLName xml.Name   `xml:"http://www.w3.org/2000/svg svg"`
			Paths   []struct{} `xml:"path"`
		}
		if err := xml.Unmarshal([]byte(picture), &svg); err != nil || len(svg.Paths) == 0 || seen[picture] {
			t.Errorf("the picture of %s is empty, a copy, or malformed: %v", label, err)
		}
		seen[picture] = true
	}
	for _, option := range lobby.Choices[0].Options {
		check(option.Label, option.Picture)
	}
	for _, kind := range lobby.Table.Kinds {
		check(kind.Label, kind.Picture)
	}
}
