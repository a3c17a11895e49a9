package line

import (
	"cmp"
	"math/rand/v2"
	"time"
)

// Config describes the line between any two sockets. The zero value is perfect.
type Config struct {
	// RTT is the mean round trip.
	RTT time.Duration
	// Jitter moves each packet's trip by up to that much, either way. So packets
	// overtake each other.
	Jitter time.Duration
	// Loss is the fraction of packets lost, and Burst how many are lost in a row on
	// average. The default is for each to be lost independently.
	Loss, Burst float64
	// Bandwidth limits each process's uplink, in bytes a second with IP's headers.
	Bandwidth int
	// Queue is how long a packet may wait for the uplink. One that would wait longer is
	// dropped. The default is 200 ms.
	Queue time.Duration
}

const defaultQueue = 200 * time.Millisecond

// A Flow is one direction between two ports.
type Flow struct {
	TCP      bool
	From, To uint16
}

// Count is what a flow has sent.
type Count struct {
	// Packets and Bytes include what did not arrive, and Bytes includes IP's headers.
	Packets, Bytes int
	// Overflowed counts the packets that found the queue full, and Lost those that
	// were lost after it.
	Overflowed, Lost int
}

// Since returns what has been added to an earlier count.
func (c Count) Since(earlier Count) Count {
	return Count{c.Packets - earlier.Packets, c.Bytes - earlier.Bytes, c.Overflowed - earlier.Overflowed, c.Lost - earlier.Lost}
}

// An uplink sends one packet at a time.
type uplink struct{ busyUntil time.Time }

// send returns when a packet has left, unless the queue is full.
func (u *uplink) send(c Config, now time.Time, bytes int) (left time.Time, ok bool) {
	wait := max(u.busyUntil.Sub(now), 0)
	if wait > cmp.Or(c.Queue, defaultQueue) {
		return now, false
	}
	u.busyUntil = now.Add(wait + time.Duration(bytes)*time.Second/time.Duration(c.Bandwidth))
	return u.busyUntil, true
}

// A path decides the fate of one flow's packets. It has its own random numbers, so
// that the timing of other flows does not change them.
type path struct {
	Count
	rng    *rand.Rand
	losing bool
	// uplink is set once there is a limit.
	uplink *uplink
}

// send returns when a packet arrives, if it does.
func (p *path) send(c Config, now time.Time, bytes int) (arrives time.Time, ok bool) {
	p.Packets++
	p.Bytes += bytes
	if c.Bandwidth > 0 {
		if now, ok = p.uplink.send(c, now, bytes); !ok {
			p.Overflowed++
			return now, false
		}
	}
	if p.lose(c) {
		p.Lost++
		return now, false
	}
	jitter := time.Duration(float64(c.Jitter) * (2*p.rng.Float64() - 1))
	return now.Add(max(c.RTT/2+jitter, 0)), true
}

func (p *path) lose(c Config) bool {
	chance := c.Loss
	if c.Burst > 1 { // Two states, with the same overall loss.
		if chance = c.Loss / (1 - c.Loss) / c.Burst; p.losing {
			chance = 1 - 1/c.Burst
		}
	}
	p.losing = chance > 0 && p.rng.Float64() < chance
	return p.losing
}
