package engine

import (
	"github.com/hindsight-netplay/hindsight/engine/fixed"
	"github.com/hindsight-netplay/hindsight/engine/internal/rules"
	"github.com/hindsight-netplay/hindsight/netcode"
)

// State is a match at one frame. Treat it as opaque: its fields change with the
// rules, and so with the game's ID.
type State = rules.State

// Input is what one player is pressing, in two bytes. Turn is negative for left
// and positive for right, and Buttons is a set of the constants below.
type Input = rules.Input

// The buttons of an [Input].
const (
	Thrust  = rules.Thrust
	Brake   = rules.Brake
	Fire    = rules.Fire
	Special = rules.Special
)

// Game returns Perihelion without a computer player. Package pilot has it with one.
func Game() netcode.Game[State, Input] {
	return netcode.Game[State, Input]{
		ID:       "perihelion/1",
		Title:    "Perihelion",
		TickRate: rules.Second,
		Start:    start,
		Step:     rules.Step,
		Lobby:    netcode.Lobby{Settings: settings(), Choices: []netcode.Choice{fleet()}, Table: table()},
	}
}

// start turns what the lobby agreed on into a match.
func start(setup netcode.Setup) State {
	config := rules.Config{
		Seed:     setup.Seed,
		Duration: durations[setup.Settings[suddenDeathSetting]],
		Gravity:  gravities[setup.Settings[gravitySetting]],
		Skill:    uint8(setup.Settings[skillSetting]),
	}
	for _, player := range setup.Players {
		var ships []rules.Class
		for _, pick := range player.Choices[0] {
			ships = append(ships, rules.Class(pick))
		}
		config.Fleets = append(config.Fleets, ships)
	}
	for _, piece := range setup.Pieces {
		config.Bodies = append(config.Bodies, rules.Body{
			Kind: rules.BodyKind(piece.Kind + 1),
			Pos:  fixed.Vec{X: fixed.Int(piece.X), Y: fixed.Int(piece.Y)},
		})
	}
	return rules.Start(config)
}
