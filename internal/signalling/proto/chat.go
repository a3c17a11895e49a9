package proto

import (
	"slices"
	"unicode/utf8"
)

// Bounds on chat.
const (
	// ChatKept is how many lines a room keeps.
	ChatKept = 100
	// ChatBatch keeps a message within its limit, however its text is escaped.
	ChatBatch    = 16
	MaxChatRunes = 400
)

// Chat is lines that the admin has put in order, which the server keeps for those who come
// later and passes on to those who watch through it.
type Chat struct {
	// Offer is set instead for the lines of one of those, on their way to the admin.
	Offer bool       `json:"offer,omitempty"`
	Lines []ChatLine `json:"lines"`
}

// ChatLine is a line of chat. Each author numbers their own.
type ChatLine struct {
	Author Peer   `json:"author"`
	Number int    `json:"number"`
	Name   string `json:"name"`
	Text   string `json:"text"`
	// Newest is the last member to have come before it was written.
	Newest ID `json:"newest,omitempty"`
}

// TooLong reports whether a line is out of bounds.
func (l ChatLine) TooLong() bool {
	return utf8.RuneCountInString(l.Text) > MaxChatRunes || utf8.RuneCountInString(l.Name) > 2*MaxNameRunes
}

// Readable returns the lines that a member may read. A stranger gets none from before they came.
func (m Member) Readable(lines []ChatLine) []ChatLine {
	return slices.DeleteFunc(slices.Clone(lines), func(l ChatLine) bool { return m.Circle != 0 && l.Newest < m.ID })
}

// Mute says whether a player would hear from another member, and meet them again. The server sends it back
// whenever either of the two comes into the room anew.
type Mute struct {
	Member ID   `json:"member"`
	On     bool `json:"on,omitempty"`
	// Report also tells the operators, with up to ChatBatch of that member's Lines.
	Report bool     `json:"report,omitempty"`
	Lines  []string `json:"lines,omitempty"`
}

// Valid reports whether it is within bounds.
func (m *Mute) Valid() bool {
	return len(m.Lines) <= ChatBatch && !slices.ContainsFunc(m.Lines, func(text string) bool { return ChatLine{Text: text}.TooLong() })
}
