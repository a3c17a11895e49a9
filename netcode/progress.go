package netcode

import (
	"fmt"
	"slices"
)

// Progress declares the data that each player keeps, such as what they have unlocked. The game
// chooses its encoding. It is kept under the game's ID without the version.
//
// Start finds it in [Player.Progress], as does a frame in which the player arrives. Step can read it
// with [Frame.Progress] and replace it with [Frame.SetProgress]. A player can edit their own.
type Progress struct {
	// Version is that of the encoding, from 1. With 0 the game has no progress.
	Version int
	// Upgrade, if set, turns data of an earlier version into that of this one. Otherwise the
	// rules are given it as it is.
	Upgrade func(version int, data []byte) ([]byte, error)
}

// progressBySeat is a frame's view of it.
type progressBySeat struct {
	data           [MaxPlayers][]byte
	read, replaced Seats
}

// Progress returns a copy of what the player in a seat has kept, with any changes in this match.
func (f *Frame[I]) Progress(seat int) []byte {
	f.progress.read |= SeatsOf(seat)
	return slices.Clone(f.progress.data[seat])
}

// SetProgress replaces that. It is stored once all players have agreed on this frame. Nothing is
// stored for a computer, or for the further players at a machine. It fails for too much data.
func (f *Frame[I]) SetProgress(seat int, data []byte) error {
	if len(data) > MaxProgressBytes {
		return fmt.Errorf("the progress has %d bytes, and the limit is %d KiB", len(data), MaxProgressBytes>>10)
	}
	f.progress.data[seat], f.progress.replaced = slices.Clone(data), f.progress.replaced|SeatsOf(seat)
	return nil
}
