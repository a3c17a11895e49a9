// Package negotiate holds the five negotiations by which players agree on things
// over a reliable, ordered link: Ready, Update, Confirm, Reset and Ending. The
// design is that of The Ur-Quan Masters.
//
// Each is for two parties. With more, every guest negotiates with the admin:
// [Lobby] and [Ending] join the links up. All of it is pure.
package negotiate

import "fmt"

// Kind is the kind of a Message.
type Kind string

// The kinds, with the fields that each uses.
const (
	KindReady     Kind = "ready"  // Hash
	KindUpdate    Kind = "update" // Property, Value, By
	KindConfirm1  Kind = "confirm1"
	KindConfirm2  Kind = "confirm2"
	KindCancel    Kind = "cancel"
	KindCancelAck Kind = "cancelAck"
	KindReset     Kind = "reset" // from the admin, Data and By
	KindCount     Kind = "count" // Frames
	KindFinal     Kind = "final" // Hash
)

// Message is one step of a negotiation.
type Message struct {
	Kind     Kind   `json:"kind"`
	Property int    `json:"property,omitempty"`
	Value    string `json:"value,omitempty"`
	// By is the party that made a change.
	By     int      `json:"by,omitempty"`
	Hash   uint64   `json:"hash,omitempty"`
	Data   []string `json:"data,omitempty"`
	Frames int32    `json:"frames,omitempty"`
}

// unexpected returns the error for a message outside a negotiation's table. No
// order of events lets a party that follows the tables send one.
func unexpected(what any, negotiation string, state any) error {
	return fmt.Errorf("%v is not allowed in state %v of %s", what, state, negotiation)
}
