package proto

import "crypto/sha256"

// Roll is what the players of a room need in order to vouch for their input to each other.
type Roll struct {
	// Refereed is set if the server has a referee for the room's game. Otherwise there are no Passes.
	Refereed bool   `json:"refereed,omitempty"`
	Passes   []Pass `json:"passes,omitempty"`
}

// Pass is a member's Join.Key and Joined.Ticket.
type Pass struct {
	ID     ID     `json:"id"`
	Key    []byte `json:"key"`
	Ticket []byte `json:"ticket"`
}

// Bounds on exhibits.
const (
	MaxExhibitBytes = 16 << 20
	PieceBytes      = 32 << 10
)

// Exhibit stands for a player's recording of a match and the vouchers for it, which only a referee reads.
type Exhibit struct {
	// Sum is its SHA-256.
	Sum   []byte `json:"sum"`
	Bytes int    `json:"bytes"`
	// Troubled is set if the players' states have differed.
	Troubled bool `json:"troubled,omitempty"`
}

func (e *Exhibit) valid() bool {
	return e == nil || len(e.Sum) == sha256.Size && e.Bytes > 0 && e.Bytes <= MaxExhibitBytes
}

// Piece is PieceBytes of an exhibit, or the rest of it.
type Piece struct {
	Offset int    `json:"offset"`
	Data   []byte `json:"data"`
}

// Show is a player's own input, in a duel that has stalled.
type Show struct {
	// Sent counts the frames that it has input for, and Packet has those that the other may lack.
	Sent   int    `json:"sent"`
	Packet []byte `json:"packet"`
	// Appeals is set if it waits for the other's.
	Appeals bool `json:"appeals,omitempty"`
}

// Shown passes one on.
type Shown struct {
	Show
	Term Stamp `json:"term"`
	From Peer  `json:"from"`
}

// Ruling is what follows from a verified result.
type Ruling struct {
	// Replay, if set, is the link of the match's replay.
	Replay  string         `json:"replay,omitempty"`
	Ratings map[ID]*Rating `json:"ratings,omitempty"`
}

// Rating is a player's after a match, and by how much the match has changed it.
type Rating struct {
	Rating int `json:"rating"`
	Change int `json:"change"`
}
