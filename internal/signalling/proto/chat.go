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
