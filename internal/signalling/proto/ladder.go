package proto

// LadderPage is the most rungs of each table that a [Ladder] lists.
const LadderPage = 20

// Ladder is the best of a game's players, in all of its versions.
type Ladder struct {
	Ratings Table `json:"ratings"`
	// Scores has each player's best, in matches that were co-operative or solo.
	Scores Table `json:"scores"`
}

// Table is one ranking.
type Table struct {
	Players int    `json:"players"`
	Top     []Rung `json:"top"`
	// Own is that of the player who was asked about, if they have one.
	Own *Rung `json:"own"`
}

// Rung is one player's place. Those with the same value share one.
type Rung struct {
	Place int    `json:"place"`
	Name  string `json:"name"`
	// Value is a rating, after so many Matches. Or it is a score, with the link of its Replay while that is kept.
	Value   int    `json:"value"`
	Matches int    `json:"matches,omitempty"`
	Replay  string `json:"replay,omitempty"`
}
