package netsim

import (
	"errors"
	"math/rand/v2"
	"time"
)

// Network describes the path between any two machines. The zero value is perfect.
type Network struct {
	// RTT is the mean round trip.
	RTT time.Duration
	// Jitter moves each packet's trip by up to that much, either way. So packets
	// overtake each other.
	Jitter time.Duration
	// Loss is the fraction of packets lost, and Burst how many are lost in a row on
	// average. The default is for each to be lost independently.
	Loss, Burst float64
	// Duplicate is the fraction that arrive twice, and Reorder the fraction that are
	// held up for a further round trip.
	Duplicate, Reorder float64
	// Drift is by what fraction the fastest player's clock outruns the slowest's.
	Drift float64
}

func (n Network) validate() error {
	switch {
	case n.RTT < 0 || n.Jitter < 0:
		return errors.New("the round trip and the jitter can't be negative")
	case !fraction(n.Loss) || !fraction(n.Duplicate) || !fraction(n.Reorder):
		return errors.New("loss, duplication and reordering are fractions from 0 to below 1, such as 0.05")
	case !(n.Drift >= 0 && n.Drift <= 0.1):
		return errors.New("drift is a fraction from 0 to 0.1")
	}
	return nil
}

func fraction(f float64) bool { return f >= 0 && f < 1 }

// path is one direction between two machines.
type path struct {
	// cuts counts the outages in force, and cutSince is when the first began.
	cuts     int
	cutSince time.Duration
	losing   bool
	// echoUntil is when the path stops delivering a second copy of packets, seconds late.
	echoUntil time.Duration
	// bytes is what a WebRTC link has sent, with the overhead of each message.
	bytes int
}

// messageOverhead is what IP, UDP, DTLS and SCTP add to a data channel's message.
const messageOverhead = 98

// lose draws whether the next packet is lost.
func (p *path) lose(n *Network, rng *rand.Rand) bool {
	chance := n.Loss
	if n.Burst > 1 { // Two states, with the same overall loss.
		if chance = n.Loss / (1 - n.Loss) / n.Burst; p.losing {
			chance = 1 - 1/n.Burst
		}
	}
	p.losing = chance > 0 && rng.Float64() < chance
	return p.losing
}

// trip draws the time that one packet takes.
func (n *Network) trip(rng *rand.Rand) time.Duration {
	d := n.RTT / 2
	if n.Jitter > 0 {
		d += time.Duration(rng.Int64N(int64(2*n.Jitter))) - n.Jitter
	}
	if n.Reorder > 0 && rng.Float64() < n.Reorder {
		d += n.RTT
	}
	return max(d, 50*time.Microsecond)
}

// stream is one direction of a socket or of a reliable channel. What is lost comes
// late, and holds up all that follows.
type stream struct {
	net  *fabric
	path *path
	// repeat is how long it takes to make good a loss.
	repeat  time.Duration
	queue   []event
	pumping bool
	closed  bool
}

func (s *stream) send(deliver func()) {
	if s.closed {
		return
	}
	at := s.net.now + s.net.trip(s.net.rng)
	for s.path.lose(&s.net.Network, s.net.rng) {
		at += s.repeat
	}
	s.queue = append(s.queue, event{at: at, run: deliver})
	if !s.pumping {
		s.pumping = true
		s.net.after(at-s.net.now, s.pump)
	}
}

func (s *stream) pump() {
	for len(s.queue) > 0 && !s.closed {
		next := s.queue[0]
		if s.path.cuts > 0 {
			s.net.after(s.repeat, s.pump)
			return
		}
		if next.at > s.net.now {
			s.net.after(next.at-s.net.now, s.pump)
			return
		}
		s.queue = s.queue[1:]
		next.run()
	}
	s.pumping = false
}

// fabric is the simulated network and its time.
type fabric struct {
	clock
	Network
	rng   *rand.Rand
	paths map[[2]int]*path
}

func (f *fabric) path(from, to int) *path {
	p := f.paths[[2]int{from, to}]
	if p == nil {
		p = new(path)
		f.paths[[2]int{from, to}] = p
	}
	return p
}

// cut blocks one direction for a while.
func (f *fabric) cut(from, to int, d time.Duration) {
	p := f.path(from, to)
	if p.cuts++; p.cuts == 1 {
		p.cutSince = f.now
	}
	f.after(d, func() { p.cuts-- })
}

// outage returns for how long the way between two machines has been cut in either
// direction, or -1 if it is clear.
func (f *fabric) outage(a, b int) time.Duration {
	longest := time.Duration(-1)
	for _, p := range [...]*path{f.path(a, b), f.path(b, a)} {
		if p.cuts > 0 {
			longest = max(longest, f.now-p.cutSince)
		}
	}
	return longest
}

const longestEcho = 4 * time.Second

// datagram sends one unreliable packet.
func (f *fabric) datagram(p *path, deliver func()) {
	if p.cuts > 0 || p.lose(&f.Network, f.rng) {
		return
	}
	f.after(f.trip(f.rng), deliver)
	if f.now < p.echoUntil {
		f.after(time.Duration(f.rng.Int64N(int64(longestEcho))), deliver)
	}
	if f.Duplicate > 0 && f.rng.Float64() < f.Duplicate {
		f.after(f.trip(f.rng), deliver)
	}
}
