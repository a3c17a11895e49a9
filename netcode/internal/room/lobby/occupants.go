package lobby

import (
	"fmt"
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

// Occupant is who has a slot.
type Occupant struct {
	netcode.Player
	// Member is the ui.Member.ID, or 0 if nobody has the slot.
	Member int
	// Seat is the one that they start in. It is -1 if a saved match has none left.
	Seat int
}

// starters returns the people in some seats, and then the computers.
func (r *Rules) starters(seats term.Seats, data []string) (all []Occupant) {
	for slot, seat := range seats {
		all = append(all, Occupant{netcode.Player{Name: seat.Name, Choices: parse[[][]int](data[r.firstChoice()+slot])}, int(seat.ID), slot})
	}
	for n := range computersIn(data).All {
		all = append(all, Occupant{netcode.Player{Name: fmt.Sprintf("Computer %d", n+1), Computer: true, Choices: r.computerChoices(n + 1)}, -n - 1, len(all)})
	}
	if s := r.saved(data); s != nil {
		for slot, seat := range s.order(seats, len(all)-len(seats)) {
			if all[slot].Seat = seat; isIndex(seat, s.Setup.Players) {
				all[slot].Choices = s.Setup.Players[seat].Choices
			}
		}
	}
	return all
}

// occupants returns who has each slot of a term.
func (r *Rules) occupants(t *term.Term, data []string) []Occupant {
	starters := r.starters(t.Starters(), data)
	if !t.DropIn() {
		return starters
	}
	all, open, computers := make([]Occupant, len(t.Seats)), t.Seats.Open(), t.Match.Computers(t.Seats)
	for slot, seat := range t.Seats {
		switch {
		case open.Has(slot) && !computers.Has(slot):
		case open.Has(slot) || !seat.DroppedIn():
			all[slot] = starters[slot]
		default:
			all[slot] = Occupant{netcode.Player{Name: seat.Name, Choices: seat.Choices.Picks()}, int(seat.ID), slot}
		}
	}
	return all
}

// Start starts a term's match, or continues it.
func (r *Rules) Start(t *term.Term) (setup netcode.Setup, _ *rollback.Machine, _ error) {
	var continuation *rollback.Continuation
	data := t.Match.Data
	if s, starters := r.saved(data), r.starters(t.Starters(), data); s != nil {
		setup, continuation = s.continuation(starters, t.Starters().Of(s.Holder))
	} else {
		setup = netcode.Setup{Seed: t.Match.Seed, Settings: r.settings(data), Pieces: parse[[]netcode.Piece](data[tableProperty])}
		for _, o := range starters {
			setup.Players = append(setup.Players, o.Player)
		}
	}
	machine, err := r.Machine(setup, continuation)
	return setup, machine, err
}

// Members returns the ui.Member.ID of each starter, by slot.
func (r *Rules) Members(t *term.Term) (ids []int) {
	for _, o := range r.starters(t.Starters(), t.Match.Data) {
		ids = append(ids, o.Member)
	}
	return ids
}

// computerChoices shifts the default picks along the options, so that computers differ.
func (r *Rules) computerChoices(shift int) [][]int {
	choices := r.DefaultSetup(1, 0).Players[0].Choices
	for i, choice := range r.Choices {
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
