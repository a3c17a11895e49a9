package proto

// Code is a stable name for the cause of a refusal.
type Code string

// Refusals that concern rooms.
const (
	NoRoom     Code = "no-room"
	RoomFull   Code = "room-full"
	RoomLocked Code = "room-locked"
	OtherGame  Code = "other-version"
	Replaced   Code = "replaced"
	StaleToken Code = "stale-token"
	Kicked     Code = "kicked"
	BadMessage Code = "bad-message"
)

// Error is a refusal. The server closes the socket after it.
type Error struct {
	Code Code `json:"code"`
	// Text names the cause and the next step, in words fit for a player.
	Text string `json:"text"`
	// Retry is set if the same request may succeed later, so that a client
	// should reconnect. Otherwise the refusal is final.
	Retry bool `json:"retry,omitempty"`
}

func (e *Error) Error() string { return e.Text }
