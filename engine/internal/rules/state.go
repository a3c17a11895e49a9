// Package rules is Perihelion's simulation: its state, and the step from one
// frame to the next.
//
// Lengths are in the arena's units, times in frames, and speeds in units a
// frame. A state can come from another player, so no value in it is trusted as
// an index, a divisor or the bound of a loop.
//
// The rules and the layout of the state are frozen, because saved replays depend
// on them: see "Changing the rules" in docs/perihelion.md.
package rules

import (
	"github.com/hindsight-netplay/hindsight/engine/fixed"
	"github.com/hindsight-netplay/hindsight/netcode"
)

// Second is the number of frames in a second.
const Second = 60

// Sizes of the state's arrays.
const (
	MaxFleet  = 4
	MaxShots  = 10 // in flight for each player
	MaxBodies = 24
)

// Input is what one player is pressing.
type Input struct {
	// Turn is negative for left and positive for right.
	Turn    int8
	Buttons Buttons
}

// Buttons is a set of buttons.
type Buttons uint8

// The buttons.
const (
	Thrust Buttons = 1 << iota
	Brake
	Fire
	Special
)

func (b Buttons) has(button Buttons) bool { return b&button != 0 }

// State is a whole match at one frame.
type State struct {
	// Seed varies the computer pilots from match to match.
	Seed uint64
	// Frame counts the frames simulated.
	Frame int32
	// NovaAt is the frame on which sudden death starts.
	NovaAt int32
	// Gravity is the star's pull at a distance of 100.
	Gravity fixed.Num
	// Outro counts the frames since the match was decided, in favour of Winners.
	Outro   uint16
	Winners netcode.Seats
	// Skill is that of the computer pilots, from 0 to 2.
	Skill uint8

	Players [netcode.MaxPlayers]Player
	Bodies  [MaxBodies]Body
}

// Sealed is a [State] with nothing exported, which is how other modules get one.
type Sealed struct{ match State }

// Open returns the state inside. It is not a method, which those modules could call.
func Open(s *Sealed) *State { return &s.match }

// Player is one seat's fleet. That of an unused seat is empty.
type Player struct {
	Ship  Ship
	Shots [MaxShots]Shot
	// Fleet holds Size ships in order of entry. The first Lost are gone.
	Fleet      [MaxFleet]Class
	Size, Lost uint8
	// Wait counts down to the entry of the next ship.
	Wait uint16
	// Away counts the frames since the player dropped out.
	Away uint16
	// Armour scales every hull in the fleet, in percent.
	Armour int16
	Kills  int16
}

// Beaten reports whether the player has no ship left.
func (p *Player) Beaten() bool { return p.Lost >= p.Size }

// Flying reports whether the player's ship can act and be hit.
func (p *Player) Flying() bool { return p.Ship.Hull > 0 && p.Away == 0 }

// Ship is the one ship that a player has in the arena. There is none while Hull
// is 0.
type Ship struct {
	Pos, Vel fixed.Vec
	Heading  fixed.Angle
	// Hull is what is left of FullHull.
	Hull, FullHull int16
	Energy         int16
	// Overdrive counts down the frames of doubled fire.
	Overdrive uint16
	Class     Class
	// Reload and Recharge count down until the weapon and the special are ready.
	Reload, Recharge uint8
	// Grace counts down the frames for which a new arrival can't be harmed.
	Grace uint8
	// Turning counts the frames for which the ship has turned, up to a few.
	Turning uint8
	// Attacker is the seat that last hit the ship, plus one.
	Attacker uint8
	// Thrusting is set while the engine burns, Slinging while it does so in the
	// star's corona, and Holding while a shield or an anchor is up.
	Thrusting, Slinging, Holding bool
}

// Shot is a projectile or a mine. There is none while Life is 0.
type Shot struct {
	Pos, Vel fixed.Vec
	Life     uint16
	Kind     ShotKind
}

// Body is a piece from the lobby's table. There is none while Kind is NoBody.
type Body struct {
	Pos, Vel fixed.Vec
	// Hull is the damage that a solid body can still take.
	Hull int16
	// Wait counts down until a pick-up that was taken comes back.
	Wait uint16
	Kind BodyKind
}
