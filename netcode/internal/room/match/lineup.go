package match

import (
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

// lineup returns who plays in a term of a drop-in match, and for any other nil.
func (m *Match) lineup(t *term.Term) *rollback.Lineup {
	if !t.DropIn() {
		return nil
	}
	var people [rollback.MaxSlots]rollback.Person
	for slot := range t.Match.Computers(t.Seats).All {
		people[slot] = *m.machine.Starters.In(slot)
	}
	for slot := range t.Played().All {
		people[slot] = *m.machine.Starters.In(slot)
		if seat := t.Seats[slot]; seat.DroppedIn() {
			people[slot] = rollback.Person{Key: keyOf(seat), Name: seat.Name, Playing: true, Choices: seat.Choices.Picks()}
		}
	}
	return rollback.NewLineup(people)
}

func keyOf(seat term.Seat) rollback.Key {
	if !seat.DroppedIn() {
		return rollback.Key{}
	}
	return rollback.Key{Member: int(seat.ID), Local: seat.Local}
}

// localSeat returns the seat of a slot that this machine has played, once the newest state
// has seen its player arrive. Otherwise it returns -1.
func (m *replica) localSeat(slot int) int {
	if !m.slots.Has(slot) {
		return -1
	}
	if p := m.machine.Who(m.session.World(), slot); !p.Playing || p.Key != keyOf(m.seats[slot]) {
		return -1
	}
	return m.seatOf(slot)
}
