package membership

import (
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// Room is the rest of a member, as far as membership knows it.
type Room interface {
	// Changed tells of a new term, or of the loss of this member's place in the old one.
	// The Standing already shows it. If Changed returns false, this member can't take
	// its part in the term, and starts over.
	Changed(Change) bool

	// The rest only answer questions.

	// Accepts reports whether a well-formed term makes sense in this room.
	Accepts(*term.Term) bool
	// Capacity returns how many people the lobby can seat.
	Capacity() int
	// Party returns who a member, which may be this one, wants seated, or nil if it has not said.
	Party(*roster.Peer) *term.Party
	// Log returns this member's frames of the match.
	Log() Log
}

// Log is the frames of a match, as rows of input. Membership moves rows between members
// without reading them. All but InStep are called only once there is a match.
type Log interface {
	// InStep reports whether the log is of the term's match, and keeps up with it.
	InStep() bool
	// Current reports whether this member has been playing in the term.
	Current() bool
	// Late returns the slots whose input keeps stalling this member.
	Late() term.Slots
	// Wide reports whether its own input has lately filled packets.
	Wide() bool
	// Hold keeps Known from growing by itself, until the next install.
	Hold()
	// Known counts the frames whose input is final.
	Known() wire.Frame
	// RowsFrom returns the rows from a frame, or the oldest held, up to Known.
	RowsFrom(first wire.Frame) []byte
	// Extend adds rows that another member knows to be final.
	Extend(rows []byte) error
}

// Change is a change of term, or of this member's place in it.
type Change struct {
	// Old is the term before, or nil.
	Old *term.Term
	// Start is set if this member plays in the new term, and says from where.
	Start *Start
	// StartOver is set if the term is the same, and this member has given up its place.
	StartOver bool
}

// Start is where the input of an installed term begins.
type Start struct {
	From wire.Frame
	// Rows are those before From that this member lacks.
	Rows []byte
	// Kept has the slots whose inputs past From still stand.
	Kept term.Slots
	// Continued is set if the match goes on from the server's copy.
	Continued bool
	// Unserved, for the admin, has the slots that must be served afresh.
	Unserved term.Slots
}

// Saved is the server's copy of a match or a lobby.
type Saved struct {
	Term *term.Term
	// Load makes it this member's own, and reports whether that worked.
	Load func() bool
}
