package pilot_test

import (
	"github.com/hindsight-netplay/hindsight/engine"
	"github.com/hindsight-netplay/hindsight/engine/internal/pilot"
	"github.com/hindsight-netplay/hindsight/engine/internal/rules"
	"github.com/hindsight-netplay/hindsight/netcode"
)

var game = engine.Game()

func open(s *engine.State) *rules.State { return rules.Open((*rules.Sealed)(s)) }

func start(setup netcode.Setup) rules.State { return *open(new(game.Start(setup))) }

const (
	skillSetting        = 2
	cadet, veteran, ace = 0, 1, 2
)

// driver chooses a seat's input.
type driver func(state *rules.State, seat int) rules.Input

// playOut runs a match until it is decided, and returns the state then.
func playOut(setup netcode.Setup, drive driver) *rules.State {
	state := start(setup)
	inputs := make([]rules.Input, len(setup.Players))
	frame := netcode.Frame[rules.Input]{Inputs: inputs, Present: 1<<len(inputs) - 1}
	for ; state.Outro == 0; frame.Number++ {
		for seat := range inputs {
			inputs[seat] = drive(&state, seat)
		}
		rules.Step(&state, &frame)
	}
	return &state
}

// duel returns the setup of a match between two fleets, flown by veterans.
func duel(a, b []int, seed uint64) netcode.Setup {
	setup := game.Lobby.DefaultSetup(2, seed)
	setup.Settings[skillSetting] = veteran
	setup.Players[0].Choices[0], setup.Players[1].Choices[0] = a, b
	return setup
}

// brawl returns the setup of a match for eight, with every kind of ship and a
// full table. All seats but the first two are the computer's.
func brawl(seed uint64) netcode.Setup {
	setup := game.Lobby.DefaultSetup(netcode.MaxPlayers, seed)
	setup.Settings[skillSetting] = ace
	classes := len(game.Lobby.Choices[0].Options)
	for seat := range setup.Players {
		setup.Players[seat].Computer = seat >= 2
		setup.Players[seat].Choices[0] = []int{seat % classes, (seat + 2) % classes}
	}
	deck := game.Lobby.Table.Deck
	for i := range deck.Count {
		setup.Pieces = append(setup.Pieces, netcode.Piece{Kind: deck.Kinds[i%len(deck.Kinds)], X: 150 + 1100*(i%2), Y: 60 + 150*i})
	}
	return setup
}

// advance lets the computer fly all eight seats.
func advance(state *rules.State, from, frames netcode.Tick) {
	frame := netcode.Frame[rules.Input]{Inputs: make([]rules.Input, netcode.MaxPlayers), Present: 0xff}
	for frame.Number = from; frame.Number < from+frames; frame.Number++ {
		for seat := range frame.Inputs {
			frame.Inputs[seat] = pilot.Fly(state, seat)
		}
		rules.Step(state, &frame)
	}
}
