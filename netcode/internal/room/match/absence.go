package match

import (
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

// A player may drop out freeAbsences times, and once more for each absenceEvery frames, and still be
// sure of the time to come back. So nobody can wear this player down by reloading.
const (
	freeAbsences = 3
	absenceEvery = 5 * 60 * 60
)

// absences is what a player has seen of the others' dropping out of one match.
type absences struct {
	// awaited has the slots that may come back. since has when each went, and count how often.
	awaited term.Slots
	since   [proto.MaxSeats]time.Duration
	count   [proto.MaxSeats]int
	unmet   []proto.ID
}

// begin takes the first term in which this life plays. If that goes back to the server's copy, any
// member may have dropped in since the copy was made, and played to an end.
func (a *absences) begin(t *term.Term, members []proto.Member) {
	for _, seat := range t.Seats {
		if seat.Away() {
			a.unmet = append(a.unmet, seat.ID)
		}
	}
	for _, m := range members {
		if t.DropIn() && t.Match.WentBack && !t.HasSeatFor(m.ID) {
			a.unmet = append(a.unmet, m.ID)
		}
	}
}

func (a *absences) note(now time.Duration, t *term.Term) {
	var awaited term.Slots
	for slot, seat := range t.Seats {
		if t.Awaits(seat) {
			awaited.Add(slot)
		}
		if seat.Present() {
			a.unmet = slices.DeleteFunc(a.unmet, func(id proto.ID) bool { return id == seat.ID })
		}
	}
	for slot := range (awaited &^ a.awaited).All {
		a.since[slot], a.count[slot] = now, a.count[slot]+1
	}
	a.awaited = awaited
}

// Returning returns the slots of those who have only just dropped out, or are on the way back.
// People come and go as they like in a drop-in match, so that has none.
func (k *Keeper) Returning() (slots term.Slots) {
	t, a := k.me.Term(), &k.match.history.absences
	if t.DropIn() {
		return 0
	}
	for slot := range a.awaited.All {
		id := t.Seats[slot].ID
		onTheWay := func(p *roster.Peer) bool {
			return p.ID == id && !t.TooSlow(id) && k.roster.Heard(p) && p.Beacon().WantsSeat
		}
		allowed := a.count[slot] <= freeAbsences+int(k.match.Confirmed()/k.match.Frames(absenceEvery))
		if allowed && (k.roster.Since(a.since[slot]) < proto.ReloadTime || slices.ContainsFunc(k.roster.Others(), onTheWay)) {
			slots.Add(slot)
		}
	}
	return slots
}

// Unmet returns the members who may have played in the match, and have been away for as long as this life has.
func (m *Match) Unmet() []proto.ID { return slices.Clone(m.history.absences.unmet) }
