// Package rig has the tools with which tests, bots and the page's network panel make trouble for
// their own peer. They are no part of its API.
package rig

import (
	"context"
	"time"
)

// Rig is attached to the peer that joins with its context.
type Rig struct {
	// CorruptAt lists frames at which to damage the state.
	CorruptAt []int32
	// Lenient is for players who are all one person, as in /dev. Nothing then limits how
	// much they may hold the match up.
	Lenient bool

	// Tools is set once the peer has joined.
	Tools
}

// Tools act on a peer. They are safe for concurrent use.
type Tools interface {
	// Corrupt damages the state, to see the room recover.
	Corrupt()
	// Degrade adds lag to the round trip, and drops a fraction of the packets in each
	// direction, on every route. Zeros undo it, and so does holding a match up.
	Degrade(lag time.Duration, loss float64)
	// Degraded reports whether that is in force.
	Degraded() bool
}

type key struct{}

// Context returns one to join with.
func (r *Rig) Context(ctx context.Context) context.Context { return context.WithValue(ctx, key{}, r) }

// From returns a context's rig, or else one that nobody holds.
func From(ctx context.Context) *Rig {
	if r, ok := ctx.Value(key{}).(*Rig); ok {
		return r
	}
	return new(Rig)
}
