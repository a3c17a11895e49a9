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
	// Bandwidth limits each member's uplink, in bytes a second with IP's headers. A packet
	// that would wait over 200 ms for it is lost. The default is no limit.
	Bandwidth int
}

// minBandwidth is too little for any match.
const minBandwidth = 1000

func (n Network) validate() error {
	switch {
	case n.RTT < 0 || n.Jitter < 0:
		return errors.New("the round trip and the jitter can't be negative")
	case !fraction(n.Loss) || !fraction(n.Duplicate) || !fraction(n.Reorder):
		return errors.New("loss, duplication and reordering are fractions from 0 to below 1, such as 0.05")
	case !(n.Drift >= 0 && n.Drift <= 0.1):
		return errors.New("drift is a fraction from 0 to 0.1")
	case n.Bandwidth != 0 && n.Bandwidth < minBandwidth:
		return errors.New("the bandwidth is in bytes a second, and must be at least 1,000")
	}
	return nil
}

func fraction(f float64) bool { return f >= 0 && f < 1 }

// line is one machine's way to the network.
type line struct {
	// limited is set if the network's Bandwidth applies, and busyUntil is when the uplink
	// will have sent what it has.
	limited   bool
	busyUntil time.Duration
	// lag is added to every trip, in and out.
	lag time.Duration
}

// longestQueue is how long a packet may wait for an uplink.
const longestQueue = 200 * time.Millisecond

// path is one direction between two machines.
type path struct {
	from, to *line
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

// fabric is the simulated network and its time.
type fabric struct {
	clock
	Network
	rng   *rand.Rand
	paths map[[2]int]*path
	lines map[int]*line
}

func newFabric(n Network, seed uint64) *fabric {
	return &fabric{Network: n, rng: rand.New(rand.NewPCG(seed, 1)), paths: map[[2]int]*path{}, lines: map[int]*line{}}
}

func (f *fabric) line(machine int) *line {
	if f.lines[machine] == nil {
		f.lines[machine] = &line{limited: machine != Server}
	}
	return f.lines[machine]
}

// upload takes the sender's uplink for a packet, and returns how long it is until that has
// left. It fails if the queue is full.
func (f *fabric) upload(p *path, bytes int) (wait time.Duration, ok bool) {
	l := p.from
	if f.Bandwidth == 0 || !l.limited {
		return 0, true
	}
	if wait = max(l.busyUntil-f.now, 0); wait > longestQueue {
		return 0, false
	}
	wait += time.Duration(bytes) * time.Second / time.Duration(f.Bandwidth)
	l.busyUntil = f.now + wait
	return wait, true
}

// trip draws the time that one packet takes.
func (f *fabric) trip(p *path) time.Duration {
	d := f.RTT/2 + p.from.lag + p.to.lag
	if f.Jitter > 0 {
		d += time.Duration(f.rng.Int64N(int64(2*f.Jitter))) - f.Jitter
	}
	if f.Reorder > 0 && f.rng.Float64() < f.Reorder {
		d += f.RTT
	}
	return max(d, 50*time.Microsecond)
}

func (f *fabric) path(from, to int) *path {
	p := f.paths[[2]int{from, to}]
	if p == nil {
		p = &path{from: f.line(from), to: f.line(to)}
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

// datagram sends one IP packet.
func (f *fabric) datagram(p *path, bytes int, deliver func()) {
	wait, ok := f.upload(p, bytes)
	if !ok || p.cuts > 0 || p.lose(&f.Network, f.rng) {
		return
	}
	f.after(wait+f.trip(p), deliver)
	if f.now < p.echoUntil {
		f.after(time.Duration(f.rng.Int64N(int64(longestEcho))), deliver)
	}
	if f.Duplicate > 0 && f.rng.Float64() < f.Duplicate {
		f.after(wait+f.trip(p), deliver)
	}
}
