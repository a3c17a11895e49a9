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
	gain       = 0.04
	gentleLead = 1.0
	// farGain adds stretch for each frame past farLead, up to maxStretch.
	farGain    = 0.02
	farLead    = 2.0
	maxStretch = 0.12
	// leadExpiry is how long an estimate outlives its peer's last packet.
	leadExpiry = 500 * time.Millisecond
	// FollowerLag is the number of known frames that a follower keeps in hand.
	FollowerLag = 12
)

// pace is the session's metronome.
type pace struct {
	tick    time.Duration
	next    time.Duration
	started bool
}

// due returns how many ticks to run now. A caller that comes late makes up at
// most limit of them, and time sync does the rest.
func (p *pace) due(now time.Duration, limit int) int {
	if !p.started {
		p.next, p.started = now, true
	}
	if now < p.next {
		return 0
	}
	p.next = max(p.next, now-time.Duration(limit-1)*p.tick)
	return int((now-p.next)/p.tick) + 1
}

// Blend returns how much of the current tick has passed, from 0 to 1.
func (s *Session) Blend(now time.Duration) float64 {
	if s.self >= s.limit || s.self-s.other >= s.window {
		return 1
	}
	return min(max(1-float64(s.pace.next-now)/float64(s.pace.tick), 0), 1)
}

// position is this peer's place in time, in frames. Counting half of the input
// delay in makes level peers predict equally deep, even if their delays differ.
func (s *Session) position(now time.Duration) float64 {
	overdue := float64(now-s.pace.next) / float64(s.pace.tick)
	return float64(s.self) + float64(s.local.delay)/2 + min(max(overdue, -2), float64(s.window))
}

func (s *Session) tickLength(now time.Duration) time.Duration {
	lead := s.lead(now)
	stretch := gain*min(math.Abs(lead), gentleLead) + farGain*max(math.Abs(lead)-farLead, 0)
	return time.Duration(float64(s.pace.tick) * (1 + math.Copysign(min(stretch, maxStretch), lead)))
}

// lead returns how many frames this session is ahead of where it should be.
func (s *Session) lead(now time.Duration) float64 {
	if s.term.Local == Follower {
		// Rows come in batches, so the lag swings. React to a quarter of it.
		return float64(FollowerLag-(s.complete()-s.self)) / 4
	}
	var sum, n float64
	for slot := range s.shape.Slots {
		if p := &s.peers[slot]; s.term.remote(slot) && p.leadSamples > 0 && now-p.heard < leadExpiry {
			sum, n = sum+p.lead, n+1
		}
	}
	return sum / max(n, 1)
}
