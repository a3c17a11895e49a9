package engine

import (
	"github.com/hindsight-netplay/hindsight/engine/fixed"
	"github.com/hindsight-netplay/hindsight/engine/internal/pilot"
	"github.com/hindsight-netplay/hindsight/engine/internal/rules"
	"github.com/hindsight-netplay/hindsight/netcode"
)

// State is a match at one frame. It is opaque: package view draws it.
type State rules.Sealed

func (s *State) open() *rules.State { return rules.Open((*rules.Sealed)(s)) }

// Input is what one player is pressing. Its two fields are Turn, an int8 that is
// negative for left and positive for right, and Buttons.
type Input = rules.Input

// Buttons is a set of buttons, a bit for each.
type Buttons = rules.Buttons

// The buttons.
const (
	Thrust  Buttons = rules.Thrust
	Brake   Buttons = rules.Brake
	Fire    Buttons = rules.Fire
	Special Buttons = rules.Special
)

// Game returns Perihelion, with its computer player. Its rules will never change,
// so it plays every replay that any release has saved of "perihelion/1".
func Game() netcode.Game[State, Input] {
	return netcode.Game[State, Input]{
		ID:       "perihelion/1",
		Title:    "Perihelion",
		TickRate: rules.Second,
		Start:    start,
		Step:     func(s *State, f *netcode.Frame[Input]) { rules.Step(s.open(), f) },
		Computer: func(s *State, seat int) Input { return pilot.Fly(s.open(), seat) },
		Lobby:    netcode.Lobby{Settings: settings(), Choices: []netcode.Choice{fleet()}, Table: table()},
	}
}

// start turns what the lobby agreed on into a match.
func start(setup netcode.Setup) (s State) {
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
	*s.open() = rules.Start(config)
	return s
}
