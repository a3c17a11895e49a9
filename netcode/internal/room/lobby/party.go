package lobby

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

// Parties is who is at this machine, and for the admin who is at each of the others.
type Parties struct {
	roster *roster.Roster
	me     *membership.Standing
	rules  *Rules

	own term.Party
	// changes counts those of own. Before the first, it may be taken from a term.
	changes int
	sent    sentParty
	others  roster.Notes[*term.Party]
}

type sentParty struct {
	to      *roster.Peer
	term    proto.Stamp
	changes int
}

func newParties(ro *roster.Roster, me *membership.Standing, rules *Rules) *Parties {
	ps := &Parties{roster: ro, me: me, rules: rules}
	ps.own = term.Party{People: []term.Person{ps.newPerson(0, "")}, Chosen: len(rules.Choices) == 0}
	return ps
}

func (ps *Parties) newPerson(local int, name string) term.Person {
	return term.Person{Local: local, Name: name, Choices: term.Choices(ps.rules.defaultChoices())}
}

// Of returns a member's party, or nil if it has not told of one.
func (ps *Parties) Of(p *roster.Peer) *term.Party {
	if p == ps.roster.Self {
		return &ps.own
	}
	return *ps.others.Of(p)
}

func (ps *Parties) find(local int) (index int, found bool) {
	return slices.BinarySearchFunc(ps.own.People, local, func(p term.Person, local int) int { return cmp.Compare(p.Local, local) })
}

// changed has a member that has reloaded take its companions back from the term.
func (ps *Parties) changed() {
	if !ps.me.IsAdmin() {
		ps.others = roster.Notes[*term.Party]{} // They tell each admin afresh.
	}
	t, self := ps.me.Term(), ps.roster.Self.ID
	if ps.changes > 0 || t == nil {
		return
	}
	for _, seat := range slices.Concat(t.Seats, t.Former) {
		if _, found := ps.find(seat.Local); seat.ID == self && !found {
			name, _ := cleanName(seat.Name)
			ps.put(seat.Local, name)
		}
	}
}

func (ps *Parties) put(local int, name string) {
	i, found := ps.find(local)
	if ps.changes++; !found {
		ps.own.People = slices.Insert(ps.own.People, i, ps.newPerson(local, name))
	}
	ps.own.People[i].Name = name
}

// add seats or renames a companion. free is the number of seats that are left.
func (ps *Parties) add(local int, name string, free int) error {
	name, err := cleanName(name)
	switch _, found := ps.find(local); {
	case err != nil:
		return err
	case !found && (free <= 0 || len(ps.own.People) >= ps.rules.MaxPlayers):
		return words.Error("command.no-seat")
	case local < 1 || local >= proto.MaxSeats:
		return fmt.Errorf("a local player needs a number from 1 to %d", proto.MaxSeats-1)
	}
	ps.put(local, name)
	return nil
}

var errNoSuchLocal = words.Error("command.no-local")

func (ps *Parties) remove(local int) error {
	i, found := ps.find(local)
	if !found || local == 0 {
		return errNoSuchLocal
	}
	ps.own.People, ps.changes = slices.Delete(ps.own.People, i, i+1), ps.changes+1
	return nil
}

// choose changes what one of the party would drop in with, and returns that.
func (ps *Parties) choose(local, choice int, picks []int) (string, error) {
	i, found := ps.find(local)
	if !found {
		return "", errNoSuchLocal
	}
	choices := withPicks(string(ps.own.People[i].Choices), choice, picks)
	ps.own.People[i].Choices, ps.changes = term.Choices(choices), ps.changes+1
	return choices, nil
}

func (ps *Parties) wish(local, seat int) error {
	i, found := ps.find(local)
	if !found {
		return errNoSuchLocal
	}
	ps.own.People[i].Seat, ps.changes = seat+1, ps.changes+1
	return nil
}

func (ps *Parties) setChosen() {
	if !ps.own.Chosen {
		ps.own.Chosen, ps.changes = true, ps.changes+1
	}
}

// Tell keeps the admin told of this machine's party, if that can matter.
func (ps *Parties) Tell() {
	admin := ps.me.Admin()
	if matters := ps.changes > 0 || ps.rules.DropIn; !matters || admin == nil || admin == ps.roster.Self || ps.me.Term() == nil {
		return
	}
	if now := (sentParty{admin, ps.me.Term().Stamp, ps.changes}); now != ps.sent {
		ps.sent = now
		ps.me.Send(admin, message.Party, ps.own, nil)
	}
}

func (ps *Parties) receive(in membership.Incoming, party *term.Party) error {
	if !ps.valid(party.People) {
		return errors.New("it described local players that can't be")
	}
	*ps.others.Of(in.From) = party
	return nil
}

func (ps *Parties) valid(people []term.Person) bool {
	for i, p := range people {
		name, _ := cleanName(p.Name)
		inOrder := i == 0 && p.Local == 0 || i > 0 && p.Local > people[i-1].Local
		if !inOrder || p.Local >= proto.MaxSeats || name != p.Name || !ps.rules.validChoices(string(p.Choices)) {
			return false
		}
	}
	return len(people) > 0
}

// cleanName drops what can't be seen, but for the joiners that some scripts need.
func cleanName(text string) (string, error) {
	shown := strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) || unicode.IsSpace(r) || unicode.Is(unicode.Join_Control, r) {
			return r
		}
		return -1
	}, text)
	name := strings.Join(strings.Fields(shown), " ")
	if n := utf8.RuneCountInString(name); n > proto.MaxNameRunes {
		return "", words.Error("command.name-long", "most", proto.MaxNameRunes, "length", n)
	}
	if proto.SameName(name, "") {
		return "", nil
	}
	return name, nil
}
