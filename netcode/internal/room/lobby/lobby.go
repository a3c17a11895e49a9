// Package lobby is where the players agree on a match: its settings, each one's choices,
// the shared table, and that they are ready. It joins packages negotiate and table to
// the terms of a room.
package lobby

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode/internal/negotiate"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// Lobby is one member's part in it.
type Lobby struct {
	roster  *roster.Roster
	me      *membership.Standing
	members *membership.Membership
	rules   *Rules
	rng     *rand.Rand

	// talks is nil unless this member is a player in a lobby's term.
	talks  *talks
	memory memory
	// Table is the shared table, which does nothing if the game has none.
	Table   *Table
	Parties *Parties
	// readying is a press of Ready that waits for the table or a ballot.
	readying bool
	// board is the latest that the admin has sent.
	board message.BoardBody
	// offer is the saved match that this member has brought, or nil.
	offer *Saved
	// stirred is when the player last did something, or held nobody up.
	stirred time.Duration
}

// New returns a lobby with the game's defaults. rng draws the seeds of matches and decks.
func New(ro *roster.Roster, members *membership.Membership, rules *Rules, rng *rand.Rand) *Lobby {
	me := members.Standing()
	return &Lobby{
		roster: ro, me: me, members: members, rules: rules, rng: rng, memory: newMemory(rules),
		Table: &Table{roster: ro, me: me, spec: rules.Table, rng: rng}, Parties: newParties(ro, me, rules),
	}
}

// Changed winds up the last term's negotiations, and opens any of the new one.
func (l *Lobby) Changed(c membership.Change) {
	if l.talks != nil {
		if c.StartOver {
			l.talks.keepOwn(&l.memory)
		}
		if c.Start != nil && sameLobby(c.Old, l.me.Term()) && l.talks.Confirmed(l.talks.slot) {
			l.readying = true
		}
		l.talks.close(&l.memory)
		l.talks = nil
	}
	if l.Parties.changed(); l.me.IsAdmin() {
		l.board = message.BoardBody{}
	} else {
		l.Table.authority = nil
	}
	switch t := l.me.Term(); {
	case c.StartOver:
	case t.InMatch():
		l.readying, l.offer = false, nil
		l.memory.rememberMatch(t, l.roster.Self.ID)
	case c.Start != nil:
		l.board, l.Table.layout = message.BoardBody{}, nil
		l.talks = &talks{roster: l.roster, me: l.me, rules: l.rules, term: t, slot: l.me.Slot()}
		l.talks.open(&l.memory)
	}
}

// sameLobby reports whether two terms differ only in their admin or in names, which is no reason
// to make everyone confirm again.
func sameLobby(a, b *term.Term) bool {
	return a.Round == b.Round && slices.EqualFunc(a.Seats, b.Seats, func(a, b term.Seat) bool { return a.Peer == b.Peer && a.Local == b.Local })
}

// Attach has the admin send a member that it has begun to serve the table and the board.
func (l *Lobby) Attach(p *roster.Peer) {
	l.Table.attach(p)
	l.board = message.BoardBody{}
}

// Data returns that of the term, as this member sees it.
func (l *Lobby) Data() []string {
	switch t := l.me.Term(); {
	case l.talks != nil:
		return l.talks.Data()
	case t.InMatch():
		return t.Match.Data
	default:
		return l.memory.recall(t.Seats)
	}
}

// Settings returns the option of each setting in that data.
func (l *Lobby) Settings() []int { return l.rules.settings(l.Data()) }

// Occupants returns who has each slot.
func (l *Lobby) Occupants() []Occupant { return l.rules.occupants(l.me.Term(), l.Data()) }

// Computers returns the number of computer players.
func (l *Lobby) Computers() int {
	switch t := l.me.Term(); {
	case l.talks != nil:
		return computersIn(l.talks.Data()).Count()
	case t.DropIn():
		return t.Match.Computers(t.Seats).Count()
	default:
		return computersIn(l.memory.shared).Count()
	}
}

// Capacity returns how many people the lobby can seat.
func (l *Lobby) Capacity() int { return l.seats() - l.Computers() }

// seats returns how many the next match can have.
func (l *Lobby) seats() int {
	if s := l.Saved(); s != nil {
		return len(s.Seats)
	}
	return l.rules.MaxPlayers
}

// Seating returns how full the lobby or its match is.
func (l *Lobby) Seating() proto.Seating {
	t := l.me.Term()
	if t.DropIn() {
		free := t.Seats.Open().Count()
		return proto.Seating{Players: len(t.Seats) - free + l.Computers(), Free: free, DropIn: true}
	}
	players := min(len(t.Seats)+l.Computers(), l.seats())
	return proto.Seating{Players: players, Free: l.seats() - players, DropIn: l.rules.DropIn}
}

// Ready reports whether the player in a slot has confirmed the data.
func (l *Lobby) Ready(slot int) bool {
	if l.talks != nil && slot == l.talks.slot {
		return l.readying || l.talks.Confirmed(slot)
	}
	return l.board.Ready.Has(slot)
}

// Obstacle is why a match could not start even if everyone were ready. The zero value is none.
type Obstacle struct {
	// Away is a seat that is kept for someone.
	Away *term.Seat
	// Missing is how many more players the game needs. It is negative if a saved match has too few seats.
	Missing   int
	PieceHeld bool
}

// Obstacle returns the first that there is.
func (l *Lobby) Obstacle() Obstacle {
	seats := l.me.Term().Seats
	if away := slices.IndexFunc(seats, term.Seat.Away); away >= 0 {
		return Obstacle{Away: &seats[away]}
	}
	least, players := l.rules.MinPlayers, len(seats)+l.Computers()
	if l.Saved() != nil && !l.rules.DropIn {
		least = l.seats()
	}
	if players < least || players > l.seats() {
		return Obstacle{Missing: min(max(players, least), l.seats()) - players}
	}
	return Obstacle{PieceHeld: l.Table.held()}
}

var errNoLobby = words.Error("command.lobby-only")

// Do carries out a player's command in the lobby or at its table, or the admin's Computers
// or RemoveComputer.
func (l *Lobby) Do(cmd ui.Command) error {
	if limit := l.rules.maxComputers(len(l.me.Term().Seats) + l.rules.MaxPlayers - l.seats()); cmd.Do == ui.Computers && (cmd.Value < 0 || cmd.Value > max(limit, 0)) {
		return words.Error("command.computers", "most", max(limit, 0))
	}
	if l.talks == nil {
		return l.doUnseated(cmd)
	}
	if l.Saved() != nil && (cmd.Do == ui.Set || cmd.Do == ui.Choose || cmd.Do == ui.Grab) {
		return words.Error("command.saved")
	}
	switch cmd.Do {
	case ui.TakeSeat:
		return l.takeSeat(cmd)
	case ui.Ready, ui.Rematch:
		l.readying = true
		return nil
	case ui.Unready:
		l.readying = false
		return l.talks.SetReady(false)
	case ui.Computers:
		return l.edit(computersProperty, resized(computersIn(l.talks.Data()), cmd.Value))
	case ui.RemoveComputer:
		return l.removeComputer(cmd.Value)
	case ui.Set:
		if !l.rules.hasOption(cmd.Index, cmd.Value) {
			return fmt.Errorf("the game has no option %d of setting %d", cmd.Value, cmd.Index)
		}
		return l.edit(firstSetting+cmd.Index, cmd.Value)
	case ui.Choose:
		return l.choose(cmd)
	default:
		return l.Table.touch(cmd)
	}
}

func (l *Lobby) removeComputer(id int) error {
	set := computersIn(l.talks.Data())
	if !set.Has(-id - 1) {
		return words.Error("command.no-computer")
	}
	set.Remove(-id - 1)
	return l.edit(computersProperty, set)
}

// doUnseated lets a newcomer to a drop-in match make their choices, and say that they have.
func (l *Lobby) doUnseated(cmd ui.Command) error {
	switch t := l.me.Term(); {
	case !t.DropIn() || t.HasSeatFor(l.roster.Self.ID):
		return errNoLobby
	case cmd.Do == ui.Choose:
		return l.choose(cmd)
	case cmd.Do == ui.Ready:
		l.Parties.setChosen()
		return nil
	default:
		return errNoLobby
	}
}

func (l *Lobby) choose(cmd ui.Command) error {
	if !isIndex(cmd.Index, l.rules.Choices) {
		return fmt.Errorf("the game has no choice %d", cmd.Index)
	}
	if err := l.rules.Choices[cmd.Index].Check(cmd.Picks); err != nil {
		return err
	}
	if l.talks == nil {
		choices, err := l.Parties.choose(cmd.Local, cmd.Index, cmd.Picks)
		if err == nil { // The match may end before they are in.
			l.memory.picks[cmd.Local] = choices
		}
		return err
	}
	slot := l.talks.term.Seats.Find(l.roster.Self.ID, cmd.Local)
	if slot < 0 {
		return errNoSuchLocal
	}
	property := l.rules.firstChoice() + slot
	l.readying = false
	return l.talks.Edit(property, l.talks.slot, withPicks(l.talks.Data()[property], cmd.Index, cmd.Picks))
}

// ChangeParty carries out an AddLocal or a RemoveLocal, which needs no term yet.
func (l *Lobby) ChangeParty(cmd ui.Command) error {
	t, self, free := l.me.Term(), l.roster.Self, l.rules.MaxPlayers
	if t.InMatch() && t.HasSeatFor(self.ID) {
		return words.Error("command.locals-in-lobby")
	}
	if cmd.Do == ui.RemoveLocal {
		return l.Parties.remove(cmd.Local)
	}
	if l.me.Seated() {
		others := len(t.Seats) - 1 - t.Seats.Companions(self.ID).Count()
		free = l.Capacity() - others - len(l.Parties.Of(self).People)
	}
	return l.Parties.add(cmd.Local, cmd.Text, free)
}

func (l *Lobby) edit(property int, value any) error {
	l.readying = false
	return l.talks.Edit(property, l.talks.slot, format(value))
}

// Receive takes a message whose topic is the lobby.
func (l *Lobby) Receive(in membership.Incoming) error {
	switch in.Kind {
	case message.Table:
		return membership.Decode(in, l.Table.receive)
	case message.Party:
		return membership.Decode(in, l.Parties.receive)
	case message.Board:
		return membership.Decode(in, l.onBoard)
	default:
		return membership.Decode(in, func(in membership.Incoming, m *negotiate.Message) error {
			// The talks go on during a ballot, so that an edit made then is not lost.
			if l.talks == nil || !l.me.FromFellowPlayer(in) {
				return nil
			}
			return l.talks.Receive(in.Slot, *m)
		})
	}
}

// Run does a Player's part. For the admin it returns the term to go on to, once all
// players have agreed to start.
func (l *Lobby) Run() (next *term.Term) {
	if l.talks == nil {
		return nil
	}
	if overdue := l.talks.Tick(l.roster.Now()); overdue >= 0 {
		l.members.Expel(term.Only(overdue), "it does not answer a reset")
	}
	if l.me.IsAdmin() {
		l.recordLayout()
		l.recordSaved()
		l.talks.Block(l.Obstacle() != Obstacle{} || l.members.Balloting() || l.me.Seating())
	}
	if l.readying && l.Table.settled() {
		l.readying = false
		_ = l.talks.SetReady(true) // Only withdrawing can fail.
	}
	switch {
	case !l.me.IsAdmin():
	case l.talks.Started() && !l.members.Balloting():
		return l.start()
	default:
		l.postBoard()
	}
	return nil
}

// recordLayout makes the table part of the lobby's data, so that what the players confirm
// is the arena that they play.
func (l *Lobby) recordLayout() {
	pieces, by, moved := l.Table.takeLayout()
	if !moved {
		return
	}
	value, slot := format(pieces), l.talks.term.Seats.Of(by)
	if value != l.talks.Data()[tableProperty] && l.talks.Edit(tableProperty, slot, value) == nil && by != l.roster.Self.ID {
		l.talks.Changed(tableProperty, slot)
	}
}

// start returns the match's first term, or a new lobby that says why there can be none.
func (l *Lobby) start() *term.Term {
	next := *l.me.Term()
	next.Mode, next.Reason, next.Seats = term.Playing, term.Reason{}, slices.Clone(next.Seats)
	for slot := range next.Seats {
		next.Seats[slot].Lagged = false
	}
	next.Match = &term.Match{Seed: max(l.rng.Uint64(), 1), Data: slices.Clone(l.talks.Data()), Solo: 1+l.Computers() >= l.rules.MinPlayers}
	if l.rules.DropIn {
		next.Match.First, next.Match.Solo = firstSeats(next.Seats, next.Match.Data), true
		next.Seats = append(next.Seats, make(term.Seats, l.rules.MaxPlayers-len(next.Seats))...)
	}
	if _, machine, err := l.rules.Start(&next); err == nil {
		next.Match.Start = rollback.Sum(machine.NewWorld().Append(nil))
	} else {
		next.Seats = next.ForLobby(next.Seats)
		next.Mode, next.Match, next.Reason = term.Lobby, nil, term.Reason{Code: term.StartFailed, Detail: notice.Clip(err.Error())}
	}
	return &next
}
