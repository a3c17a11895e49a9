package ui

import "github.com/hindsight-netplay/hindsight/netcode"

// Scene is what to draw now. It and all that it points to are read-only, and
// valid only during the call that it is passed to.
type Scene[S any] struct {
	// State is the newest state, and Previous that of one frame before.
	State, Previous *S
	// Blend, from 0 to 1, is how much of a tick has passed since State was
	// simulated. Drawing that far from Previous to State is smooth on any display.
	Blend float64
	// Frame is the number of the next frame to be simulated.
	Frame netcode.Tick
	// Confirmed is the newest state that rests on no guess. It is some frames behind State.
	Confirmed *S
	// Corrected is set if a rollback or a repair has rewritten the past since
	// the last scene. Ease things from where they were drawn to hide the jump.
	Corrected bool
	// Events are those emitted since the last scene. One may yet be undone by a rollback.
	Events []netcode.Event
	// Announced has those of [netcode.Frame.Announce] that have become certain since the last scene.
	// Each comes once, but for those of frames that this member was away for.
	Announced []netcode.Event

	// Seat is the one that this member plays, or -1.
	Seat int
	// Local has that seat, and those of any other players at this machine.
	Local netcode.Seats
	// Names has the name of who plays each seat now, or played it last. Unlike those in Setup,
	// they follow swaps and arrivals. It is empty for a seat that nobody has had.
	Names []string
	Setup *netcode.Setup
}
