package rollback

import "time"

// An unreliable data channel is congestion-controlled all the same, and on a lossy line it
// carries only a few kilobytes a second. A slow uplink is shared by all of a player's links.
// So each link has a budget, which an input that changes on every tick uses up.
const (
	budgetBytesPerSecond = 4650
	// packetOverhead is what the layers below add to an input packet.
	packetOverhead = 105
	// longestTurn lets even the largest packets go 30 times a second. Fewer would only
	// make them larger still.
	longestTurn = time.Second / 30
	// savedUp is how much of an unused budget can be spent at once.
	savedUp = 100 * time.Millisecond

	// Each period in which every round trip exceeds the line's own by queueAllowed shrinks
	// the budget, down to 1/maxSlowdown. That is more queue than bulk data aims for, so
	// bulk data yields first.
	queuePeriod       = 250 * time.Millisecond
	queueAllowed      = 80 * time.Millisecond
	maxSlowdown       = 4
	slowBy, recoverBy = 1.4, 0.95
	// Wide packets can fill an uplink even so. Their budget goes on shrinking, and the match slows.
	// It grows again slowly.
	maxWideSlowdown, wideRecoverBy = 12, 0.985
	// After periodsInVain the way itself is taken to have grown longer.
	periodsInVain = 8
)

// budget says when the next packet may go on one link. The zero value is full.
type budget struct {
	// paidUntil is when the packets so far will have been paid for.
	paidUntil time.Duration
	// extra is the fraction that is added to their cost while the line has a queue.
	extra float32

	// latest is the least round trip of this period, or 0. floor is the least of all, and
	// so the line's own.
	latest, floor time.Duration
	periodEnd     time.Duration
	// inVain counts the periods in which a small budget has not brought the round trip back.
	inVain int
	// wide is set once there has been a wide packet.
	wide bool
}

func (b *budget) allows(now time.Duration) bool { return b.paidUntil-savedUp <= now }

func (b *budget) spend(now time.Duration, packetBytes int) {
	cost := min(time.Duration(packetBytes+packetOverhead)*(time.Second/budgetBytesPerSecond), longestTurn)
	b.wide = b.wide || packetBytes > wideBytes
	cost += time.Duration(float32(cost) * b.extra)
	// A button's packet goes without leave, and may run up a debt of one turn.
	b.paidUntil = min(max(b.paidUntil, now)+cost, now+savedUp+2*cost)
}

// observe takes a round trip, and by how much those vary.
func (b *budget) observe(now, rtt, jitter time.Duration) {
	if now >= b.periodEnd {
		b.endPeriod(min(jitter, queueAllowed/2))
		b.periodEnd = now + queuePeriod
	}
	if b.latest == 0 || rtt < b.latest {
		b.latest = max(rtt, 1)
	}
}

func (b *budget) endPeriod(jitter time.Duration) {
	if b.latest == 0 {
		return
	}
	if b.floor == 0 || b.latest < b.floor || b.inVain >= periodsInVain {
		b.floor, b.inVain = b.latest, 0
	}
	most, recovery := float32(maxSlowdown), float32(recoverBy)
	if b.wide {
		most, recovery = maxWideSlowdown, wideRecoverBy
	}
	if b.latest-b.floor > queueAllowed+jitter {
		b.extra = min((1+b.extra)*slowBy, most) - 1
	} else {
		b.extra = max((1+b.extra)*recovery-1, 0)
	}
	if b.inVain++; 1+b.extra < most-maxSlowdown/2 || b.latest-b.floor < queueAllowed/2 {
		b.inVain = 0
	}
	b.latest = 0
}
