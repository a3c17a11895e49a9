package proto

import (
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/words"
)

// Code is a stable name for the cause of a refusal.
type Code string

// Refusals of any stage.
const (
	BadMessage  Code = "bad-message"
	Limited     Code = "limit"
	TimedOut    Code = "timeout"
	Restarting  Code = "restarting"
	ServerFault Code = "server-fault"
)

// Refusals of the connection and authentication stages.
const (
	BadOrigin    Code = "bad-origin"
	WrongSecret  Code = "wrong-secret"
	LoginNeeded  Code = "login-needed"
	WrongLogin   Code = "wrong-login"
	SessionEnded Code = "session-ended"
	BadToken     Code = "bad-token"
	TokenExpired Code = "token-expired"
	BadName      Code = "bad-name"
	NameTaken    Code = "name-taken"
	NotAllowed   Code = "not-allowed"
	Banned       Code = "banned"
)

// Refusals that concern rooms. OtherGame also refuses another [Version].
const (
	NoRoom     Code = "no-room"
	RoomFull   Code = "room-full"
	RoomLocked Code = "room-locked"
	RoomClosed Code = "room-closed"
	OtherGame  Code = "other-version"
	Replaced   Code = "replaced"
	StaleToken Code = "stale-token"
	Kicked     Code = "kicked"
)

// Refusals that a client makes itself.
const (
	Unreachable  Code = "unreachable"
	SecretNeeded Code = "secret-needed"
	BadPassword  Code = "bad-password"
)

// Error is a refusal.
type Error struct {
	Code Code `json:"code"`
	// Text names the cause and the next step, in English. Key and Detail say the same for a client to put
	// in its player's language: they are a key of package words, and its argument.
	Text   string `json:"text"`
	Key    string `json:"key,omitempty"`
	Detail string `json:"detail,omitempty"`
	// Retry is set if the same request may succeed later, so that a client
	// should reconnect. Otherwise the refusal is final.
	Retry bool `json:"retry,omitempty"`
	// Expels is set if the client also loses its place in its room, although the code does not say so.
	Expels bool `json:"expels,omitempty"`
}

// Refusal returns a final one.
func Refusal(code Code, key string) *Error { return RefusalOf(code, key, "") }

// RefusalOf returns one whose sentence has a detail.
func RefusalOf(code Code, key, detail string) *Error {
	return &Error{Code: code, Text: words.Say(key, "detail", detail), Key: key, Detail: detail}
}

func (e *Error) Error() string {
	if words.Has(e.Key) {
		return words.Say(e.Key, "detail", e.Detail)
	}
	return e.Text
}

// EndsStay reports whether a refusal is somebody's decision that a member must
// go. Any other only means that the server is of no more use, as when it has
// lost the room, and a match can be finished without it.
func (e *Error) EndsStay() bool {
	return e.Expels || slices.Contains([]Code{Replaced, Kicked, Banned, RoomClosed}, e.Code)
}
