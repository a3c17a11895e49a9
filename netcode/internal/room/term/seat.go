package term

import (
	"math/bits"
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// Seat is a person's place. A member's own has its life, or 0 while it is away.
//
// A companion is a further person at a member's machine. Their seat has the member's ID and
// never a life, so it has no vote, and is played whenever the member's own is.
//
// A drop-in match also has vacant seats, which are zero.
type Seat struct {
	proto.Peer
	// Local numbers a member's companions, from 1.
	Local   int    `json:"local,omitempty"`
	Name    string `json:"name"`
	Account bool   `json:"account,omitempty"`
	Wins    int    `json:"wins,omitempty"`
	// Slow is set while they are away because they could not keep up.
	Slow bool `json:"slow,omitempty"`
	// Lagged is set from then until the next match starts.
	Lagged bool `json:"lagged,omitempty"`
	// Gone is set once they have left the room for good, or been removed, or a drop-in match
	// has stopped holding their seat.
	Gone bool `json:"gone,omitempty"`
	// Choices is set for one who has dropped into the match.
	Choices Choices `json:"choices,omitempty"`
}

// SeatFor returns a new seat for a member.
func SeatFor(m proto.Member) Seat { return Seat{Peer: m.Peer, Name: m.Name, Account: m.Account} }

// Present reports whether it is a member's own seat, and played.
func (s Seat) Present() bool { return s.Life != 0 }

// Away reports whether it is a member's own seat, and not played.
func (s Seat) Away() bool { return s.Life == 0 && s.Local == 0 && !s.Vacant() }

// Vacant reports whether no person has the seat.
func (s Seat) Vacant() bool { return s.ID == 0 }

// DroppedIn reports whether its person came after the start of the match.
func (s Seat) DroppedIn() bool { return s.Choices != "" }

// Seats is a list of seats, by slot.
type Seats []Seat

// Of returns a member's own slot, present or not, or -1.
func (s Seats) Of(id proto.ID) int { return s.Find(id, 0) }

// Find returns the slot of one of the people at a member's machine, or -1.
func (s Seats) Find(id proto.ID, local int) int {
	return slices.IndexFunc(s, func(s Seat) bool { return s.ID == id && s.Local == local && !s.Vacant() })
}

// Owner returns the own seat of the member at whose machine a slot is played.
func (s Seats) Owner(slot int) Seat {
	if s[slot].Local == 0 {
		return s[slot]
	}
	return s[s.Of(s[slot].ID)]
}

// Companions returns the slots of a member's.
func (s Seats) Companions(id proto.ID) (slots Slots) {
	for slot, seat := range s {
		if seat.ID == id && seat.Local > 0 {
			slots.Add(slot)
		}
	}
	return slots
}

func (s Seats) wellFormed(mayBeVacant bool) bool {
	for slot, seat := range s {
		switch {
		case seat == Seat{} && mayBeVacant:
		case seat.ID > proto.MaxStamp || s.Find(seat.ID, seat.Local) != slot || s.Of(seat.ID) < 0:
			return false
		case seat.Local < 0 || seat.Local >= proto.MaxSeats:
			return false
		case seat.Present() && (seat.Slow || seat.Gone || seat.Local > 0):
			return false
		}
	}
	return len(s) <= proto.MaxSeats
}

// Slots is a set of slots.
type Slots uint8

// Only returns the set of one slot.
func Only(slot int) Slots { return 1 << slot }

// Has reports whether a slot, which may be -1, is in the set.
func (s Slots) Has(slot int) bool { return slot >= 0 && s&Only(slot) != 0 }

// Add puts a slot into the set.
func (s *Slots) Add(slot int) { *s |= Only(slot) }

// Remove takes a slot out of the set.
func (s *Slots) Remove(slot int) { *s &^= Only(slot) }

// Count returns the size of the set.
func (s Slots) Count() int { return bits.OnesCount8(uint8(s)) }

// All yields the slots of the set, lowest first.
func (s Slots) All(yield func(slot int) bool) {
	for ; s != 0 && yield(s.Lowest()); s &= s - 1 {
	}
}

// Lowest returns the first slot of a set that is not empty.
func (s Slots) Lowest() int { return bits.TrailingZeros8(uint8(s)) }
