package term

import (
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// DropIn reports whether there is a term, and it is of a match that takes newcomers.
func (t *Term) DropIn() bool { return t.InMatch() && t.Match.First != nil }

// Starters returns the seats of the people who started the match.
func (t *Term) Starters() Seats {
	if !t.DropIn() {
		return t.Seats
	}
	return slices.DeleteFunc(slices.Clone(t.Match.First), Seat.Vacant)
}

// Open returns the slots that a newcomer may take, among the seats of a drop-in match.
func (s Seats) Open() (open Slots) {
	for slot, seat := range s {
		if seat.Vacant() || s.Owner(slot).Gone {
			open.Add(slot)
		}
	}
	return open
}

// Computers returns the slots that computers play, among those seats. Each keeps the slot
// that it started in, for as long as no person has it.
func (m *Match) Computers(seats Seats) (slots Slots) {
	for slot := range seats.Open().All {
		if slot < len(m.First) && m.First[slot].Vacant() {
			slots.Add(slot)
		}
	}
	return slots
}

// Opening returns the slot for the next newcomer, or -1: a vacant one, or else that of someone
// who has gone, or else a computer's.
func (m *Match) Opening(seats Seats) int {
	open := seats.Open()
	if idle := open &^ m.Computers(seats); idle != 0 {
		open = idle
	}
	for slot := range open.All {
		if seats[slot].Vacant() {
			return slot
		}
	}
	if open == 0 {
		return -1
	}
	return open.Lowest()
}

// ForLobby returns the seats with which a lobby follows the term's match, given the latest.
func (t *Term) ForLobby(seats Seats) (kept Seats) {
	for slot, seat := range seats {
		if seat.Choices = ""; !t.DropIn() || !seats.Open().Has(slot) {
			kept = append(kept, seat)
		}
	}
	return kept
}

// Competes reports whether a member has begun the term's match, and has not given it up.
func (t *Term) Competes(id proto.ID) bool {
	if !t.InMatch() || !t.HasSeatFor(id) || t.HasForfeited(id) {
		return false
	}
	seat := t.Seats[t.Seats.Of(id)]
	return !seat.DroppedIn() && !seat.Gone
}
