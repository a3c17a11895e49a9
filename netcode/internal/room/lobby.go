package room

import (
	"errors"
	"slices"
	"strconv"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/negotiate"
	"github.com/hindsight-netplay/hindsight/netcode/internal/table"
)

// lobby is a member's part in the lobby.
type lobby struct {
	// talks is nil unless this member is a player in a lobby's term.
	talks  *negotiate.Lobby
	memory memory
	// edits are this player's changes that an ended term had not settled, by setting,
	// or with ownChoices for the picks.
	edits map[int]string
	// readying is a press of Ready that waits for the table or a ballot.
	readying bool
	// board is the latest that the admin has sent.
	board board

	table     *table.Client
	authority *table.Authority
	// layout is the last that the admin has put into the data.
	layout []netcode.Piece
}

const ownChoices = -1

// board is what the admin shows everyone of the lobby, beyond the negotiations.
type board struct {
	Ready uint8 `json:"ready"`
	// Data is for those who do not negotiate.
	Data []string `json:"data"`
}

// lobbyHost is the negotiate.Host of a core.
type lobbyHost struct{ *core }

func (c lobbyHost) Send(to int, m negotiate.Message) { c.sendToSlot(to, kindLobby, m) }

func (c lobbyHost) Owner(property int) int {
	switch {
	case property < firstSetting:
		return c.term.slotOfID(c.term.Admin)
	case property < c.game.firstChoice():
		return negotiate.Anyone
	default:
		return property - c.game.firstChoice()
	}
}

func (c lobbyHost) Valid(property int, value string) bool {
	return c.game.valid(property, value, len(c.term.Seats))
}

func (c lobbyHost) Changed(property, by int) {
	who := "Someone"
	if by >= 0 && by < len(c.term.Seats) {
		who = c.term.Seats[by].Name
	}
	switch value := c.lobby.talks.Data()[property]; {
	case property == computersProperty:
		c.notify("%s set the number of computer players to %s.", who, value)
	case property == tableProperty:
		c.notify("%s rearranged the table.", who)
	case property >= c.game.firstChoice():
		c.notify("%s changed their %s.", c.term.Seats[property-c.game.firstChoice()].Name, c.game.choiceLabel())
	case property >= firstSetting:
		setting := c.game.lobby.Settings[property-firstSetting]
		c.notify("%s set %s to %s.", who, setting.Label, setting.Options[parse[int](value)])
	}
}

func (g *game) choiceLabel() string {
	if len(g.lobby.Choices) == 1 {
		return g.lobby.Choices[0].Label
	}
	return "choices"
}

// lobbyData returns the data of the term as this member sees it.
func (c *core) lobbyData() []string {
	switch {
	case c.lobby.talks != nil:
		return c.lobby.talks.Data()
	case c.term.Match != nil:
		return c.term.Match.Data
	default:
		return c.lobby.memory.recall(c.term.Seats)
	}
}

// computers returns the number of computer players.
func (c *core) computers() int {
	data := c.lobby.memory.shared
	if c.lobby.talks != nil {
		data = c.lobby.talks.Data()
	}
	n, _ := strconv.Atoi(data[computersProperty]) // it is valid
	return n
}

// beginLobby starts the negotiations afresh. So a change of roster withdraws every
// confirmation, and a new admin's first message carries all the data.
func (c *core) beginLobby() {
	l, data := &c.lobby, c.lobby.memory.recall(c.term.Seats)
	l.board, l.layout = board{}, nil
	edits := map[int]string{}
	for property, value := range l.edits {
		if property == ownChoices {
			property = c.game.firstChoice() + c.slot()
		}
		edits[property] = value
	}
	l.edits = nil
	if c.isAdmin() {
		for property, value := range edits {
			data[property] = value
		}
		l.talks = negotiate.NewAdmin(c.now, lobbyHost{c}, c.slot(), c.counterparts(), data)
		return
	}
	for property := range edits {
		data[property] = "" // so that the edit is a change
	}
	l.talks = negotiate.NewGuest(lobbyHost{c}, c.slot(), c.term.slotOfID(c.term.Admin), data)
	for property, value := range edits {
		_ = l.talks.Edit(property, c.slot(), value) // It was valid, and sends nothing yet.
	}
}

// endLobby stops the negotiations, and keeps their data and this player's edits.
func (c *core) endLobby() {
	l := &c.lobby
	if l.talks == nil {
		return
	}
	l.memory.remember(c.term.Seats, l.talks.Data())
	for property, value := range l.talks.Data() {
		if l.talks.Unsettled(property) {
			c.keepEdit(property, value)
		}
	}
	l.talks = nil
}

// keepOwnData lets a player bring into the next lobby what was only theirs in this one:
// their picks, and if they were alone the settings that they changed.
func (c *core) keepOwnData() {
	if c.lobby.talks == nil {
		return
	}
	data := c.lobby.talks.Data()
	c.keepEdit(c.game.firstChoice()+c.slot(), data[c.game.firstChoice()+c.slot()])
	for i, option := range c.game.settings(data) {
		if len(c.term.Seats) == 1 && option != c.game.lobby.Settings[i].Default {
			c.keepEdit(firstSetting+i, data[firstSetting+i])
		}
	}
}

func (c *core) keepEdit(property int, value string) {
	if c.lobby.edits == nil {
		c.lobby.edits = map[int]string{}
	}
	if property >= c.game.firstChoice() {
		property = ownChoices
	}
	c.lobby.edits[property] = value
}

var errNoLobby = errors.New("only a player can do that, in the lobby")

func (c *core) edit(property int, value any) error {
	if c.lobby.talks == nil {
		return errNoLobby
	}
	c.lobby.readying = false
	return c.lobby.talks.Edit(property, c.slot(), string(toJSON(value)))
}

func (c *core) onLobby(in incoming, m *negotiate.Message) error {
	// The talks go on during a ballot, so that an edit made then is not lost.
	if c.lobby.talks == nil || in.stamp != c.term.Stamp || in.slot < 0 {
		return nil
	}
	return c.lobby.talks.Receive(in.slot, *m)
}

// runLobby does the part of a player in office.
func (c *core) runLobby() {
	l := &c.lobby
	if l.talks == nil {
		return
	}
	if overdue := l.talks.Tick(c.now); overdue >= 0 {
		c.expelSlots(1 << overdue)
	}
	if c.isAdmin() {
		c.runTable()
		l.talks.Block(c.obstacle() != "" || c.election.ballot != nil)
	}
	if l.readying && (l.table == nil || l.table.Settled()) {
		l.readying = false
		_ = l.talks.SetReady(true) // Only withdrawing can fail.
	}
	switch {
	case !c.isAdmin():
	case l.talks.Started() && c.election.ballot == nil:
		c.startMatch()
	default:
		c.postBoard()
	}
}

// obstacle says why the match could not start even if everyone were ready.
func (c *core) obstacle() string {
	if away := slices.IndexFunc(c.term.Seats, func(s seat) bool { return !s.present() }); away >= 0 {
		return "Waiting for " + c.term.Seats[away].Name + " to come back."
	}
	switch missing := c.game.minPlayers - len(c.term.Seats) - c.computers(); {
	case missing == 1:
		return "Waiting for another player."
	case missing > 1:
		return "Waiting for " + strconv.Itoa(missing) + " more players."
	case c.lobby.authority != nil && c.lobby.authority.Held():
		return "Waiting for a piece to be put down."
	}
	return ""
}

func (c *core) startMatch() {
	next := *c.term
	next.Mode, next.Match = playing, &matchInfo{Seed: max(c.rng.Uint64(), 1), Data: slices.Clone(c.lobby.talks.Data())}
	if _, err := c.game.machine(c.game.setup(&next)); err != nil {
		c.decree(*c.term, "The match could not start: "+clip(err.Error(), maxDetailRunes)+".")
		return
	}
	c.decree(next, "")
}

func (c *core) postBoard() {
	l := &c.lobby
	var ready uint8
	for slot := range c.players {
		if l.talks.Confirmed(slot) {
			ready |= 1 << slot
		}
	}
	if ready == l.board.Ready && slices.Equal(l.talks.Data(), l.board.Data) {
		return
	}
	l.board = board{Ready: ready, Data: slices.Clone(l.talks.Data())}
	for p := range c.audience {
		if !p.viewer.plays {
			c.send(p, kindBoard, l.board, nil)
		} else if p != c.self {
			c.send(p, kindBoard, board{Ready: ready}, nil)
		}
	}
}

func (c *core) onBoard(in incoming, b *board) error {
	if c.term == nil || in.from != c.admin() || in.stamp != c.term.Stamp {
		return nil
	}
	if c.lobby.board = *b; !c.seated && b.Data != nil {
		if !c.game.validData(b.Data, len(c.term.Seats)) {
			return errors.New("it sent lobby data that is not valid")
		}
		c.lobby.memory.remember(c.term.Seats, b.Data)
	}
	return nil
}
