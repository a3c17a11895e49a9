package room

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
)

// The lobby's data is a list of properties, each a JSON value: these, then the option
// of each setting, then the picks of each seat.
const (
	// rosterProperty is the seats' members, so that a change of them is a change of data.
	rosterProperty = iota
	computersProperty
	tableProperty
	firstSetting
)

func (g *game) firstChoice() int { return firstSetting + len(g.lobby.Settings) }

// parse decodes a property that is known to be valid.
func parse[T any](value string) (v T) {
	_ = json.Unmarshal([]byte(value), &v)
	return v
}

// canonical decodes a value, and reports whether it is written the one right way.
func canonical[T any](value string) (T, bool) {
	v := parse[T](value)
	return v, string(toJSON(v)) == value
}

func (g *game) validData(data []string, people int) bool {
	if len(data) != g.firstChoice()+people {
		return false
	}
	for property, value := range data {
		if !g.valid(property, value, people) {
			return false
		}
	}
	return true
}

func (g *game) valid(property int, value string, people int) bool {
	switch {
	case property == rosterProperty:
		ids, ok := canonical[[]proto.ID](value)
		return ok && len(ids) == people
	case property == computersProperty:
		n, ok := canonical[int](value)
		return ok && n >= 0 && n <= g.maxComputers(people)
	case property == tableProperty:
		pieces, ok := canonical[[]netcode.Piece](value)
		return ok && g.checkPieces(pieces) == nil
	case property < g.firstChoice():
		option, ok := canonical[int](value)
		return ok && option >= 0 && option < len(g.lobby.Settings[property-firstSetting].Options)
	default:
		choices, ok := canonical[[][]int](value)
		return ok && slices.EqualFunc(choices, g.lobby.Choices, func(picks []int, c netcode.Choice) bool { return c.Check(picks) == nil })
	}
}

func (g *game) maxComputers(people int) int {
	if !g.hasComputer {
		return 0
	}
	return g.maxPlayers - people
}

// setup returns what a term's match starts from.
func (g *game) setup(t *term) netcode.Setup {
	data := t.Match.Data
	return netcode.Setup{Seed: t.Match.Seed, Players: g.players(t.Seats, data), Settings: g.settings(data), Pieces: parse[[]netcode.Piece](data[tableProperty])}
}

func (g *game) settings(data []string) []int {
	settings := make([]int, len(g.lobby.Settings))
	for i := range settings {
		settings[i] = parse[int](data[firstSetting+i])
	}
	return settings
}

// players returns the people and then the computers.
func (g *game) players(seats []seat, data []string) (players []netcode.Player) {
	for slot, s := range seats {
		players = append(players, netcode.Player{Name: s.Name, Choices: parse[[][]int](data[g.firstChoice()+slot])})
	}
	for n := range parse[int](data[computersProperty]) {
		players = append(players, netcode.Player{Name: fmt.Sprintf("Computer %d", n+1), Computer: true, Choices: g.computerChoices(n + 1)})
	}
	return players
}

// computerChoices shifts the default picks along the options, so that computers differ.
func (g *game) computerChoices(shift int) [][]int {
	choices := g.lobby.DefaultSetup(1, 0).Players[0].Choices
	for i, choice := range g.lobby.Choices {
		for n := range choices[i] {
			shifted := slices.Clone(choices[i])
			shifted[n] = (shifted[n] + shift) % len(choice.Options)
			if choice.Check(shifted) == nil {
				choices[i] = shifted
			}
		}
	}
	return choices
}

// memory carries the lobby's data from term to term, while seats come and go.
type memory struct {
	game *game
	// shared has the properties that are not a seat's.
	shared         []string
	choices        map[proto.ID]string
	defaultChoices string
}

func newMemory(g *game) memory {
	defaults := g.lobby.DefaultSetup(1, 0)
	m := memory{game: g, choices: map[proto.ID]string{}, defaultChoices: string(toJSON(defaults.Players[0].Choices))}
	m.shared = []string{rosterProperty: "", computersProperty: "0", tableProperty: string(toJSON(defaults.Pieces))}
	for _, option := range defaults.Settings {
		m.shared = append(m.shared, strconv.Itoa(option))
	}
	return m
}

func (m *memory) remember(seats []seat, data []string) {
	const maxRemembered = 64
	if len(m.choices) > maxRemembered {
		clear(m.choices)
	}
	first := copy(m.shared, data)
	for slot, s := range seats {
		m.choices[s.ID] = data[first+slot]
	}
}

// recall returns the data for a lobby with the given seats.
func (m *memory) recall(seats []seat) []string {
	data, roster := slices.Clone(m.shared), []proto.ID{}
	for _, s := range seats {
		choices, known := m.choices[s.ID]
		if !known {
			choices = m.defaultChoices
		}
		data, roster = append(data, choices), append(roster, s.ID)
	}
	data[rosterProperty] = string(toJSON(roster))
	data[computersProperty] = strconv.Itoa(min(parse[int](data[computersProperty]), m.game.maxComputers(len(seats))))
	return data
}
