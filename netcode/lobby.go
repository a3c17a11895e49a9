package netcode

import (
	"fmt"
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/words"
)

// Lobby declares what players agree on before a match. The page draws its
// controls from it, and [Game.Start] gets the outcome as a [Setup]. The zero
// value is a lobby with nothing to choose.
type Lobby struct {
	// Settings apply to the whole match. Any player can change them.
	Settings []Setting `json:"settings"`
	// Choices are made by each player for themselves.
	Choices []Choice `json:"choices"`
	// Table, if set, is an arena that the players arrange together.
	Table *Table `json:"table"`
}

// Setting is a pick of one option from a list.
type Setting struct {
	Label   string   `json:"label"`
	Options []string `json:"options"`
	Default int      `json:"default"`
}

// Choice is an ordered pick of options, such as a character or a fleet. An
// option can be picked more than once.
type Choice struct {
	Label string `json:"label"`
	// Description is a line of advice, shown under the label.
	Description string   `json:"description"`
	Options     []Option `json:"options"`
	// Max is the most picks, or one if it is zero. A player always picks at least one.
	Max int `json:"max"`
	// Budget, if not zero, is the most that the picks may cost together.
	Budget int `json:"budget"`
	// Default is what a player starts with. The default is the first option.
	Default []int `json:"default"`
}

// Option is one thing to pick in a [Choice].
type Option struct {
	Label       string `json:"label"`
	Description string `json:"description"`
	// Picture is an SVG document.
	Picture string `json:"picture"`
	Cost    int    `json:"cost"`
	Stats   []Stat `json:"stats"`
}

// Stat is a strength of an [Option], rated from 0 to 5.
type Stat struct {
	Label  string `json:"label"`
	Rating int    `json:"rating"`
}

// Table is a rectangle with pieces that every player can drag. Its origin is at
// the top left, in units of the game's choosing.
type Table struct {
	Width  int         `json:"width"`
	Height int         `json:"height"`
	Kinds  []PieceKind `json:"kinds"`
	// Layout is where the pieces start.
	Layout []Piece `json:"layout"`
	// Reserved are the places where no piece may be left.
	Reserved []Zone `json:"reserved"`
	Deck     Deck   `json:"deck"`
}

// PieceKind is how one kind of piece looks on the table.
type PieceKind struct {
	Label string `json:"label"`
	// Picture is an SVG document.
	Picture string `json:"picture"`
	Radius  int    `json:"radius"`
}

// Piece is a piece on the table. Kind is an index into [Table.Kinds].
type Piece struct {
	Kind int `json:"kind"`
	X    int `json:"x"`
	Y    int `json:"y"`
}

// Zone is a circle on the table. Its label completes the sentence "A piece
// can't go on ...".
type Zone struct {
	Label  string `json:"label"`
	X      int    `json:"x"`
	Y      int    `json:"y"`
	Radius int    `json:"radius"`
}

// Deck is a pile of Count face-down pieces at X, Y. A piece that is dragged out
// and released turns into one of Kinds, at random.
type Deck struct {
	X     int   `json:"x"`
	Y     int   `json:"y"`
	Count int   `json:"count"`
	Kinds []int `json:"kinds"`
}

// Bounds on a lobby, which keep its data within one small message.
const (
	maxLobbyItems = 16
	maxOptions    = 255
	maxPicks      = 32
	maxPieces     = 128
	maxTableSide  = 1 << 20
)

// Check reports why picks is not a valid answer to the choice, in words fit for
// the player.
func (c Choice) Check(picks []int) error {
	if limit := max(c.Max, 1); len(picks) < 1 || len(picks) > limit {
		return words.Error("choices.picks", "choice", words.Translate(c.Label), "most", limit, "picks", len(picks))
	}
	cost := 0
	for _, pick := range picks {
		if pick < 0 || pick >= len(c.Options) {
			return fmt.Errorf("%s has no option %d", c.Label, pick)
		}
		cost += c.Options[pick].Cost
	}
	if c.Budget > 0 && cost > c.Budget {
		return words.Error("choices.dear", "choice", words.Translate(c.Label), "cost", cost, "budget", c.Budget)
	}
	return nil
}

func (c Choice) defaultPicks() []int {
	if len(c.Default) == 0 {
		return []int{0}
	}
	return slices.Clone(c.Default)
}

// DefaultSetup returns the setup of a match in which nobody changed anything.
func (l Lobby) DefaultSetup(players int, seed uint64) Setup {
	setup := Setup{Seed: seed, Players: make([]Player, players)}
	for seat := range setup.Players {
		player := &setup.Players[seat]
		player.Name = fmt.Sprintf("Player %d", seat+1)
		for _, c := range l.Choices {
			player.Choices = append(player.Choices, c.defaultPicks())
		}
	}
	for _, s := range l.Settings {
		setup.Settings = append(setup.Settings, s.Default)
	}
	if l.Table != nil {
		setup.Pieces = slices.Clone(l.Table.Layout)
	}
	return setup
}

func (l Lobby) validate() error {
	if len(l.Settings) > maxLobbyItems || len(l.Choices) > maxLobbyItems {
		return fmt.Errorf("the lobby may have at most %d settings and %[1]d choices", maxLobbyItems)
	}
	for _, s := range l.Settings {
		if len(s.Options) > maxOptions || s.Default < 0 || s.Default >= len(s.Options) {
			return fmt.Errorf("setting %q needs from 1 to %d options, and a Default among them", s.Label, maxOptions)
		}
	}
	for _, c := range l.Choices {
		if len(c.Options) > maxOptions || c.Max > maxPicks {
			return fmt.Errorf("choice %q may have at most %d options and %d picks", c.Label, maxOptions, maxPicks)
		}
		if err := c.Check(c.defaultPicks()); err != nil {
			return fmt.Errorf("the Default of a choice is not valid: %w", err)
		}
	}
	if l.Table != nil {
		return l.Table.validate()
	}
	return nil
}

func (t *Table) validate() error {
	if min(t.Width, t.Height) < 1 || max(t.Width, t.Height) > maxTableSide {
		return fmt.Errorf("the table needs a Width and a Height from 1 to %d", maxTableSide)
	}
	if t.Deck.Count < 0 || len(t.Layout)+t.Deck.Count > maxPieces {
		return fmt.Errorf("the table may have at most %d pieces, its deck included", maxPieces)
	}
	if t.Deck.Count > 0 && len(t.Deck.Kinds) == 0 {
		return fmt.Errorf("the table's deck has %d pieces but no Kinds to turn them into", t.Deck.Count)
	}
	for _, kind := range t.Deck.Kinds {
		if err := t.checkPiece(Piece{Kind: kind, X: t.Deck.X, Y: t.Deck.Y}); err != nil {
			return err
		}
	}
	for _, p := range t.Layout {
		if err := t.checkPiece(p); err != nil {
			return err
		}
	}
	return nil
}

func (t *Table) checkPiece(p Piece) error {
	if p.Kind < 0 || p.Kind >= len(t.Kinds) {
		return fmt.Errorf("the table has no kind of piece %d", p.Kind)
	}
	if p.X < 0 || p.Y < 0 || p.X > t.Width || p.Y > t.Height {
		return fmt.Errorf("the piece at %d, %d is off the table", p.X, p.Y)
	}
	return nil
}

// checkSetup guards Game.Start against a setup from a peer or a file.
func (l Lobby) checkSetup(s Setup) error {
	if len(s.Settings) != len(l.Settings) {
		return fmt.Errorf("the setup has %d settings, and the game has %d", len(s.Settings), len(l.Settings))
	}
	for i, option := range s.Settings {
		if option < 0 || option >= len(l.Settings[i].Options) {
			return fmt.Errorf("%s has no option %d", l.Settings[i].Label, option)
		}
	}
	for _, p := range s.Players {
		if err := l.checkChoices(p.Choices); err != nil {
			return err
		}
	}
	return l.checkPieces(s.Pieces)
}

func (l Lobby) checkChoices(choices [][]int) error {
	if len(choices) != len(l.Choices) {
		return fmt.Errorf("a player made %d choices, and the game has %d", len(choices), len(l.Choices))
	}
	for i, picks := range choices {
		if err := l.Choices[i].Check(picks); err != nil {
			return err
		}
	}
	return nil
}

func (l Lobby) checkPieces(pieces []Piece) error {
	if t := l.Table; len(pieces) > 0 && (t == nil || len(pieces) > len(t.Layout)+t.Deck.Count) {
		return fmt.Errorf("the setup has %d pieces, which is more than the game's table holds", len(pieces))
	}
	for _, p := range pieces {
		if err := l.Table.checkPiece(p); err != nil {
			return err
		}
	}
	return nil
}
