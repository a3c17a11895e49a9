package match

import (
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

const (
	// A slot is late once it has stalled this player for lateAfter, beyond the share of
	// the time that is put up with.
	lateAfter = 300 * time.Millisecond
	putUpWith = 0.03
	// One hiccup lasts up to hiccupTime, since a longer one counts as silence. Until then
	// stalls count for hiccupCost at most, so it takes a second one to be late.
	hiccupTime = 1500 * time.Millisecond
	hiccupCost = 200 * time.Millisecond
	// forgottenAfter without a stall clears a slot's record.
	forgottenAfter = 3 * time.Second
)

// lateness is whose input keeps this player waiting, again and again.
type lateness [rollback.MaxSlots]struct {
	// stalls is the session's count when it was last looked at.
	stalls int
	// cost is what the stalls from first to last have added up to.
	cost, first, last time.Duration
}

// count takes the session's stalls for each slot, which last a tick each.
func (l *lateness) count(now, tick time.Duration, stalls *[rollback.MaxSlots]int) {
	for slot := range l {
		s := &l[slot]
		more := stalls[slot] - s.stalls
		if more == 0 {
			continue
		}
		if s.cost == 0 || now-s.last > forgottenAfter {
			s.cost, s.first, s.last = 0, now, now
		}
		s.cost = max(s.cost-time.Duration(putUpWith*float64(now-s.last)), 0) + time.Duration(more)*tick
		if s.stalls, s.last = stalls[slot], now; now-s.first < hiccupTime {
			s.cost = min(s.cost, hiccupCost)
		}
	}
}

// forget clears the records of slots that are not played. They come back with a new one.
func (l *lateness) forget(present term.Slots) {
	for slot := range l {
		if !present.Has(slot) {
			l[slot].cost = 0
		}
	}
}

func (l *lateness) late(now time.Duration) (slots term.Slots) {
	for slot := range l {
		if s := &l[slot]; s.cost >= lateAfter && now-s.last <= forgottenAfter {
			slots.Add(slot)
		}
	}
	return slots
}
