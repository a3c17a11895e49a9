package rules

import (
	"github.com/hindsight-netplay/hindsight/engine/fixed"
	"github.com/hindsight-netplay/hindsight/netcode"
)

// The kinds of event. X and Y say where, in whole units.
const (
	Counted   = iota // a second of the countdown has begun
	Started          // the countdown is over
	Entered          // Seat's ship has arrived
	Hit              // Seat's ship took Value damage
	Deflected        // Seat's ship shrugged off a hit
	Bumped           // Seat's ship ran into something
	Destroyed        // Seat lost a ship, to seat Value or to -1
	Chipped          // Seat's shot struck a body or another shot
	Shattered        // Seat broke a body of radius Value
	Collected        // Seat took a pick-up of kind Value
	Slung            // Seat began a slingshot
	Blinked          // Seat jumped away from X, Y
	Anchored         // Seat dropped its anchor
	Mined            // Seat laid a mine
	Pulsed           // Seat let off a shock wave
	Shielded         // Seat raised its shield
	Nova             // sudden death has begun
	Decided          // the match has a result
	Fired            // Seat fired; the ShotKind is added to this
)

// step is the simulation of one frame.
type step struct {
	*State
	frame *netcode.Frame[Input]
}

func (s step) emit(kind, seat int, at fixed.Vec, value int) {
	s.frame.Emit(netcode.Event{
		Kind: kind, Seat: seat, X: int32(at.X.Floor()), Y: int32(at.Y.Floor()), Value: int32(value),
	})
}
