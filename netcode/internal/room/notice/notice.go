// Package notice keeps what has lately happened that the player should hear of. A notice
// is a kind and its arguments. Package view puts it into words.
package notice

import (
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

// Kind says what has happened.
type Kind uint8

// The kinds, with the fields of a Notice that each uses.
const (
	Text Kind = iota // Detail, a sentence from outside the room

	Joined   // Name
	Left     // Name
	Removed  // Name
	Back     // Name
	Renamed  // Name, and the old one as Detail
	Watches  // Name
	TooSlow  // Name
	NewAdmin // Name
	Ended    // Reason, for which a match has ended or did not start

	Public
	Private
	Locked
	Unlocked

	ComputersSet   // Name, and the number as Value
	TableChanged   // Name
	ChoicesChanged // Name
	SettingSet     // Name, the setting as Index and its option as Value
	PieceLost      // Name, who got to it first
	PieceReturned  // Detail, the table's sentence

	Declined  // Name
	Expired   // This member's request has gone unanswered.
	Forfeited // Reason
	Disputed  // The server has no agreed result of the last match.
	Awarded   // The server has given this player the match, which the other has held up.

	SaveGone // Whoever had brought the lobby's saved match no longer has it here.

	// In the rest, Detail is the error.
	ThinkFailed
	LinkClosed // Name
	ServerCopyRefused
	LobbyCopyRefused
	AdminCopyRefused
	DonorCopyRefused
	ResyncCopyRefused
)

// Notice is one thing that has happened.
type Notice struct {
	Kind Kind
	// Number counts the notices, from 1.
	Number       int
	Name, Detail string
	Index, Value int
	Reason       term.Reason
}

const kept = 20

// List is the latest notices, oldest first.
type List []Notice

// Add numbers a notice and appends it.
func (l *List) Add(n Notice) {
	if n.Number = 1; len(*l) > 0 {
		n.Number += (*l)[len(*l)-1].Number
	}
	*l = append((*l)[max(0, len(*l)-kept+1):], n)
}

// AddError adds a notice whose detail is an error.
func (l *List) AddError(kind Kind, err error) { l.Add(Notice{Kind: kind, Detail: err.Error()}) }

// Clip cuts a detail that is passed on, such as an error or a value, to a readable length.
func Clip(text string) string {
	runes := 200
	for i := range text {
		if runes--; runes < 0 {
			return text[:i] + "…"
		}
	}
	return text
}
