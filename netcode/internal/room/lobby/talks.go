package lobby

import (
	"github.com/hindsight-netplay/hindsight/netcode/internal/negotiate"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

// talks is a player's negotiations in one term of the lobby, and their negotiate.Host.
type talks struct {
	*negotiate.Lobby
	roster *roster.Roster
	me     *membership.Standing
	rules  *Rules
	// term and slot outlast the Standing's, until the talks have been wound up.
	term *term.Term
	slot int
}

// open starts the negotiations afresh. So a change of roster withdraws every
// confirmation, and a new admin's first message carries all the data.
func (t *talks) open(m *memory) {
	data, edits := m.recall(t.term.Seats), m.takeEdits(t.term.Seats, t.roster.Self.ID)
	if t.me.IsAdmin() {
		for property, value := range edits {
			data[property] = value
		}
		t.Lobby = negotiate.NewAdmin(t.roster.Now(), t, t.slot, t.me.Counterparts(), data)
		return
	}
	for property := range edits {
		data[property] = "" // so that the edit is a change
	}
	t.Lobby = negotiate.NewGuest(t, t.slot, t.term.Seats.Of(t.term.Admin), data)
	for property, value := range edits {
		_ = t.Edit(property, t.slot, value) // It was valid, and sends nothing yet.
	}
}

// close keeps the data, and this player's edits that the admin may not have.
func (t *talks) close(m *memory) {
	m.remember(t.term.Seats, t.Data())
	for property, value := range t.Data() {
		if t.Unsettled(property) {
			m.keepEdit(t.term.Seats, property, value)
		}
	}
}

// keepOwn lets a player bring into the next lobby what was only theirs in this one: their
// picks, and if they were alone the settings that they changed.
func (t *talks) keepOwn(m *memory) {
	data := t.Data()
	own := term.Only(t.slot) | t.term.Seats.Companions(t.roster.Self.ID)
	for slot := range own.All {
		m.keepEdit(t.term.Seats, t.rules.firstChoice()+slot, data[t.rules.firstChoice()+slot])
	}
	for i, setting := range t.rules.Settings {
		if value := data[firstSetting+i]; len(t.term.Seats) == own.Count() && parse[int](value) != setting.Default {
			m.keepEdit(t.term.Seats, firstSetting+i, value)
		}
	}
}

func (t *talks) Send(to int, m negotiate.Message) { t.me.Send(t.me.Player(to), message.Lobby, m, nil) }

func (t *talks) Owner(property int) int {
	switch {
	case property < firstSetting:
		return t.term.Seats.Of(t.term.Admin)
	case property < t.rules.firstChoice():
		return negotiate.Anyone
	default:
		return t.term.Seats.Of(t.term.Seats[property-t.rules.firstChoice()].ID)
	}
}

func (t *talks) Valid(property int, value string) bool {
	return t.rules.valid(property, value, len(t.term.Seats))
}

func (t *talks) Changed(property, by int) {
	n := notice.Notice{Name: "Someone"}
	if isIndex(by, t.term.Seats) {
		n.Name = t.term.Seats[by].Name
	}
	switch value := t.Data()[property]; {
	case property == rosterProperty, property == savedProperty && value != noSave:
		return
	case property == savedProperty:
		n.Kind = notice.SaveGone
	case property == computersProperty:
		n.Kind, n.Value = notice.ComputersSet, computersIn(t.Data()).Count()
	case property == tableProperty:
		n.Kind = notice.TableChanged
	case property < t.rules.firstChoice():
		n.Kind, n.Index, n.Value = notice.SettingSet, property-firstSetting, parse[int](value)
	default:
		n.Kind, n.Name = notice.ChoicesChanged, t.term.Seats[property-t.rules.firstChoice()].Name
	}
	t.roster.Notices.Add(n)
}
