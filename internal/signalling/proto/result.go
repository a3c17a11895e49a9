package proto

import (
	"slices"
	"strings"
)

// MatchID tells a room's matches apart.
type MatchID struct {
	// Match is the round in which it was played.
	Match uint32 `json:"match"`
	// Seed is part of its seed. Both sides of a split lobby may play a match in one round.
	Seed uint32 `json:"seed,omitempty"`
}

// Result is how a match ended, as one member saw it.
type Result struct {
	MatchID
	Frames   int    `json:"frames"`
	Checksum string `json:"checksum"`
	Stopped  bool   `json:"stopped,omitempty"`
	Forfeit  bool   `json:"forfeit,omitempty"`
	// Abandoned is set, along with Stopped, if the match could not be played to any end.
	Abandoned bool `json:"abandoned,omitempty"`
	// Unfinished is set if the admin announced a result although this member's match was not over.
	Unfinished  bool   `json:"unfinished,omitempty"`
	Cooperative bool   `json:"cooperative,omitempty"`
	Headline    string `json:"headline,omitempty"`
	// Continued is set if the match went on from a save.
	Continued bool `json:"continued,omitempty"`
	// Players is by seat.
	Players []Standing `json:"players"`
}

// GameID returns the ID in a Join.Game, in which the version of the players' protocol comes next: "race/1 p2 60Hz ...".
func GameID(game string) string {
	if at := strings.LastIndex(game, " p"); at >= 0 && strings.Contains(game[at:], "Hz ") {
		game = game[:at]
	}
	return strings.ReplaceAll(game, "\x00", "") // No database takes those as text.
}

// Series returns a game's ID without its version.
func Series(game string) string {
	name, _, _ := strings.Cut(game, "/")
	return name
}

// Standing is how one seat did.
type Standing struct {
	// Member is negative for a computer, and 0 for a seat that nobody had. Local is set for a
	// further player at that member's machine.
	Member int    `json:"member"`
	Local  int    `json:"local,omitempty"`
	Name   string `json:"name"`
	Won    bool   `json:"won,omitempty"`
	Score  int    `json:"score"`
	Team   string `json:"team,omitempty"`
}

// Valid reports whether a result is within bounds.
func (r *Result) Valid() bool {
	const textBytes = 256
	unsound := func(s Standing) bool {
		return len(s.Name) > textBytes || len(s.Team) > textBytes || s.Member > MaxStamp
	}
	return len(r.Checksum) <= textBytes && len(r.Headline) <= textBytes && len(r.Players) <= MaxSeats && !slices.ContainsFunc(r.Players, unsound)
}

// HistoryMatches is the most that a [History] lists.
const HistoryMatches = 20

// History is how an account has fared in a game.
type History struct {
	Wins   int `json:"wins"`
	Losses int `json:"losses"`
	Draws  int `json:"draws"`
	// Matches has the latest first.
	Matches []PastMatch `json:"matches"`
}

// PastMatch is one match of a [History].
type PastMatch struct {
	// Ended is in seconds since 1970.
	Ended int64 `json:"ended"`
	Fate  Fate  `json:"fate"`
	// Allies and Opponents have the other players' names. That of a deleted account is empty.
	Allies    []string `json:"allies"`
	Opponents []string `json:"opponents"`
	// Replay is as in a Ruling, and Change that of the account's rating.
	Replay string `json:"replay"`
	Change *int   `json:"change"`
}

// Fate is how a match ended for one player. Only the first three are counted.
type Fate string

// The fates.
const (
	Won      Fate = "won"
	Lost     Fate = "lost"
	Drawn    Fate = "drawn"
	Stopped  Fate = "stopped"
	Left     Fate = "left" // Their seat had gone to another.
	Disputed Fate = "disputed"
	Practice Fate = "practice" // They played against themselves.
)
