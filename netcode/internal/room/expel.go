package room

import (
	"math/bits"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// A leader leaves out those that it does not hear. These are the reasons to leave out
// one that it does. Whoever is expelled can come back as any follower does.

const (
	// expelTime outlasts a ballot, and ends by itself in case that never carries.
	expelTime = 5 * time.Second
	// How long a ballot waits for the promise of a newcomer, and of a player.
	newcomerPromiseTime = 2 * time.Second
	playerPromiseTime   = 6 * time.Second
	// brokenAfter is how long two players may fail to hear each other by any route.
	brokenAfter = 2500 * time.Millisecond
)

func (c *core) expel(p *peer) {
	if p != c.self {
		p.expelled = c.now + expelTime
	}
}

func (c *core) expelSlots(slots uint8) {
	for slot, p := range c.players {
		if slots>>slot&1 != 0 {
			c.expel(p)
		}
	}
}

// expelSilent stops waiting for overdue promises.
func (c *core) expelSilent(b *ballot) {
	for _, p := range b.next.present() {
		limit := playerPromiseTime
		if c.term.slotOf(p) < 0 {
			limit = newcomerPromiseTime
		}
		if b.promises[p] == nil && c.now-b.opened > limit {
			c.expel(c.peer(p))
		}
	}
}

// unheard returns the slots of a match that this member has long failed to hear.
func (c *core) unheard() (slots uint8) {
	if c.term == nil || c.term.Match == nil || c.term.slotOfID(c.self.ID) < 0 {
		return 0
	}
	for slot, p := range c.players {
		if p.ID != c.self.ID && p.link.Active() && p.link.Silence() > brokenAfter {
			slots |= 1 << slot
		}
	}
	return slots
}

// mendPairs expels one end of a pair that would stall the match for good: the one in
// the most such pairs, or else the higher slot. Both ends must say that it is broken.
func (c *core) mendPairs() {
	var broken [proto.MaxSeats]uint8
	for slot, p := range c.players {
		if b := c.beaconOf(p); b.term == c.term.Stamp && c.alive(p) && c.now >= p.expelled {
			broken[slot] = b.unheard
		}
	}
	worst, most := 0, 0
	for slot := range broken {
		var mutual uint8
		for other := range broken {
			mutual |= (broken[other] >> slot & 1) << other
		}
		if n := bits.OnesCount8(mutual & broken[slot]); n > 0 && n >= most {
			worst, most = slot, n
		}
	}
	if most > 0 {
		c.expelSlots(1 << worst)
	}
}
