package lobby

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

// The lobby's data is a list of properties, each a JSON value: these, then the option
// of each setting, then the picks of each seat.
const (
	// rosterProperty is the seats' members, so that a change of them is a change of data.
	rosterProperty = iota
	// computersProperty is a term.Slots of the computer players, by their number less one.
	computersProperty
	tableProperty
	// savedProperty is a *Saved.
	savedProperty
	firstSetting
)

// Rules is what a game declares of its lobby, and so what the lobby's data means.
type Rules struct {
	netcode.Lobby
	MinPlayers, MaxPlayers     int
	HasComputer, DropIn, Saves bool
	// These are as in bridge.Rules.
	CheckPieces func([]netcode.Piece) error
	CheckSetup  func(netcode.Setup) error
	Machine     func(netcode.Setup, *rollback.Continuation) (*rollback.Machine, error)

	// parsed is the last savedProperty that was read.
	parsed struct {
		value string
		saved *Saved
	}
}

func (r *Rules) firstChoice() int { return firstSetting + len(r.Settings) }

// parse decodes a property that is known to be valid.
func parse[T any](value string) (v T) {
	_ = json.Unmarshal([]byte(value), &v)
	return v
}

func format(value any) string { return string(message.JSON(value)) }

// canonical decodes a value, and reports whether it is written the one right way.
func canonical[T any](value string) (T, bool) {
	v := parse[T](value)
	return v, format(v) == value
}

// Accepts reports whether a term's seats, and any match's data, fit the game.
func (r *Rules) Accepts(t *term.Term) bool {
	if len(t.Seats) > r.MaxPlayers {
		return false
	}
	return !t.InMatch() || r.DropIn == t.DropIn() && r.validData(t.Match.Data, len(t.Starters())) && (!r.DropIn || r.acceptsNewcomers(t))
}

func (r *Rules) acceptsNewcomers(t *term.Term) bool {
	starters := t.Starters()
	if len(t.Seats) != r.MaxPlayers || !slices.Equal(t.Match.First, firstSeats(starters, t.Match.Data)) {
		return false
	}
	for slot, seat := range t.Seats {
		started := slot < len(starters) && seat.ID == starters[slot].ID && seat.Local == starters[slot].Local
		if seat.DroppedIn() && !r.validChoices(string(seat.Choices)) || !seat.DroppedIn() && !seat.Vacant() && !started {
			return false
		}
	}
	return true
}

// firstSeats returns a term.Match's First.
func firstSeats(people term.Seats, data []string) term.Seats {
	return slices.Concat(people, make(term.Seats, computersIn(data).Count()))
}

func (r *Rules) validData(data []string, people int) bool {
	if len(data) != r.firstChoice()+people {
		return false
	}
	for property, value := range data {
		if !r.valid(property, value, people) {
			return false
		}
	}
	return true
}

func (r *Rules) valid(property int, value string, people int) bool {
	switch {
	case property == rosterProperty:
		ids, ok := canonical[[]proto.ID](value)
		return ok && len(ids) == people
	case property == computersProperty:
		set, ok := canonical[term.Slots](value)
		return ok && set.Count() <= r.maxComputers(people)
	case property == tableProperty:
		pieces, ok := canonical[[]netcode.Piece](value)
		return ok && r.CheckPieces(pieces) == nil
	case property == savedProperty:
		return r.validSaved(value)
	case property < r.firstChoice():
		option, ok := canonical[int](value)
		return ok && r.hasOption(property-firstSetting, option)
	default:
		return r.validChoices(value)
	}
}

func (r *Rules) validChoices(value string) bool {
	choices, ok := canonical[[][]int](value)
	return ok && slices.EqualFunc(choices, r.Choices, func(picks []int, c netcode.Choice) bool { return c.Check(picks) == nil })
}

func (r *Rules) defaultChoices() string { return format(r.DefaultSetup(1, 0).Players[0].Choices) }

// withPicks returns a seat's choices with one of them changed.
func withPicks(value string, choice int, picks []int) string {
	choices := parse[[][]int](value)
	choices[choice] = picks
	return format(choices)
}

func (r *Rules) hasOption(setting, option int) bool {
	return isIndex(setting, r.Settings) && isIndex(option, r.Settings[setting].Options)
}

func isIndex[T any](i int, of []T) bool { return i >= 0 && i < len(of) }

func (r *Rules) maxComputers(people int) int {
	if !r.HasComputer {
		return 0
	}
	return r.MaxPlayers - people
}

func computersIn(data []string) term.Slots {
	set, _ := strconv.Atoi(data[computersProperty]) // it is valid
	return term.Slots(set)
}

// resized adds the lowest free numbers to a set of computers, or takes its highest away.
func resized(set term.Slots, count int) term.Slots {
	for set.Count() < count {
		set.Add((^set).Lowest())
	}
	for n := proto.MaxSeats - 1; set.Count() > count; n-- {
		set.Remove(n)
	}
	return set
}

func (r *Rules) settings(data []string) []int {
	if s := r.saved(data); s != nil {
		return append([]int{}, s.Setup.Settings...)
	}
	settings := make([]int, len(r.Settings))
	for i := range settings {
		settings[i] = parse[int](data[firstSetting+i])
	}
	return settings
}
