package rollback

import (
	"math"
	"time"
)

// Time sync stretches or shrinks the tick in proportion to the lead over the
// other peers. Floating point is safe here: it decides when a frame is simulated,
// never what happens in it.
const (
	// gain is the stretch for each frame of lead, up to gentleLead frames.
	gain       = 0.045
	gentleLead = 1.0
	// farGain adds stretch for each frame past farLead, up to maxStretch.
	farGain    = 0.02
	farLead    = 2.0
	maxStretch = 0.12
	// laggardLead is how far behind the middle of three or more is not waited for.
	laggardLead = 2.5
	// leadExpiry is how long an estimate outlives its peer's last packet.
	leadExpiry = 500 * time.Millisecond
	// syncTicks is how often the tick's length and the input delay are reconsidered.
	syncTicks = 4
)

// pace is the session's metronome.
type pace struct {
	// tick is the game's, and length what time sync has made of it.
	tick, length time.Duration
	// perNanosecond is 1/tick. finer is how many of these frames one at 60 Hz has, or 1.
	perNanosecond, finer float64
	next                 time.Duration
	ticks                uint
	started              bool
}

func newPace(tickRate int) pace {
	tick := time.Second / time.Duration(tickRate)
	return pace{tick: tick, length: tick, perNanosecond: 1 / float64(tick), finer: max(float64(tickRate)/60, 1)}
}

func (p *pace) frames(d time.Duration) float64 { return float64(d) * p.perNanosecond }

// step ends a tick, and reports whether it is time to steer.
func (p *pace) step() bool {
	p.next += p.length
	p.ticks++
	return p.ticks%syncTicks == 0
}

// steer sets the length of the next ticks, for a lead in frames.
func (p *pace) steer(lead float64) {
	size := math.Abs(lead) / p.finer
	stretch := gain*min(size, gentleLead) + farGain*max(size-farLead, 0)
	p.length = time.Duration(float64(p.tick) * (1 + math.Copysign(min(stretch, maxStretch), lead)))
}

// clamp is min and max for numbers, without their care for NaN.
func clamp(v, least, most float64) float64 {
	if v < least {
		return least
	}
	if v > most {
		return most
	}
	return v
}

// due returns how many ticks to run now. A caller that comes late makes up at
// most limit of them, and time sync does the rest.
func (p *pace) due(now time.Duration, limit int) int {
	if !p.started {
		p.next, p.started = now, true
	}
	switch {
	case now < p.next:
		return 0
	case now < p.next+p.tick:
		return 1
	}
	p.next = max(p.next, now-time.Duration(limit-1)*p.tick)
	return int((now-p.next)/p.tick) + 1
}
