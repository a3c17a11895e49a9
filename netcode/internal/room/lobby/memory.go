package lobby

import (
	"slices"
	"strconv"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

// memory carries the lobby's data from term to term, while seats come and go.
type memory struct {
	rules *Rules
	// shared has the properties that are not a seat's.
	shared         []string
	choices        map[person]string
	defaultChoices string
	// edits are this player's changes of settings that an ended term had not settled, by
	// property, and picks those of the choices, by local player.
	edits, picks map[int]string
}

type person struct {
	member proto.ID
	local  int
}

func newMemory(r *Rules) memory {
	defaults := r.DefaultSetup(1, 0)
	m := memory{rules: r, choices: map[person]string{}, defaultChoices: r.defaultChoices(), edits: map[int]string{}, picks: map[int]string{}}
	m.shared = []string{rosterProperty: "", computersProperty: "0", tableProperty: format(defaults.Pieces), savedProperty: noSave}
	for _, option := range defaults.Settings {
		m.shared = append(m.shared, strconv.Itoa(option))
	}
	return m
}

func (m *memory) remember(seats term.Seats, data []string) {
	const maxRemembered = 64
	if len(m.choices) > maxRemembered {
		clear(m.choices)
	}
	first := copy(m.shared, data)
	for slot, s := range seats {
		m.choices[person{s.ID, s.Local}] = data[first+slot]
	}
}

// rememberMatch is remember for the term of a match. It also drops this player's edits, but for the
// picks of one who has yet to get a seat.
func (m *memory) rememberMatch(t *term.Term, self proto.ID) {
	if clear(m.edits); t.HasSeatFor(self) {
		clear(m.picks)
	}
	m.remember(t.Starters(), t.Match.Data)
	m.shared[savedProperty] = noSave
	for _, s := range t.Seats {
		if s.DroppedIn() {
			m.choices[person{s.ID, s.Local}] = string(s.Choices)
		}
	}
}

// recall returns the data for a lobby with the given seats.
func (m *memory) recall(seats term.Seats) []string {
	data, roster := slices.Clone(m.shared), []proto.ID{}
	for _, s := range seats {
		choices, known := m.choices[person{s.ID, s.Local}]
		if !known {
			choices = m.defaultChoices
		}
		data, roster = append(data, choices), append(roster, s.ID)
	}
	data[rosterProperty] = format(roster)
	computers := computersIn(data)
	data[computersProperty] = format(resized(computers, min(computers.Count(), m.rules.maxComputers(len(seats)))))
	return data
}

// keepEdit is for a property of a lobby with the given seats.
func (m *memory) keepEdit(seats term.Seats, property int, value string) {
	if slot := property - m.rules.firstChoice(); slot >= 0 {
		m.picks[seats[slot].Local] = value
	} else {
		m.edits[property] = value
	}
}

// takeEdits returns the kept edits by property, for a member of a lobby with the given seats.
func (m *memory) takeEdits(seats term.Seats, self proto.ID) map[int]string {
	edits := m.edits
	for local, value := range m.picks {
		if slot := seats.Find(self, local); slot >= 0 {
			edits[m.rules.firstChoice()+slot] = value
			delete(m.picks, local)
		}
	}
	m.edits = map[int]string{}
	return edits
}
