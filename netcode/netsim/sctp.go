package netsim

import (
	"slices"
	"time"
)

// Both data channels of a link share one SCTP association, whose congestion control
// (RFC 9260, section 7) counts the loss of unreliable messages too. The constants are
// Chromium's.
const (
	mtu = 1191
	// chunkOverhead is SCTP's part of messageOverhead, which counts against the window.
	chunkOverhead = 28
	firstWindow   = 10 * mtu
	// leastWindow is where loss leaves the window. A timeout leaves it at one mtu.
	leastWindow = 4 * mtu
	// missesToLose is how many acknowledgements must pass a chunk over.
	missesToLose = 3

	leastTimeout  = 400 * time.Millisecond
	maxTimeout    = 3 * time.Second
	timeoutMargin = 220 * time.Millisecond
	ackDelay      = 200 * time.Millisecond
	// controlBytes is the size of an acknowledgement, or of word of abandoned chunks.
	controlBytes = 100
	// maxQueued is what package rtc lets wait in the unreliable channel.
	maxQueued = 32 << 10
)

// chunk is a message, or a part of a large one.
type chunk struct {
	bytes    int
	reliable bool
	// deliver is set on a message's last chunk.
	deliver func()

	// The sender's side. A lost chunk is sent again if it is reliable, or else abandoned.
	number, misses      int
	flying, lost, acked bool
	repeated            bool
	// arrival counts, from 1, the chunks that had reached the receiver with this one.
	arrival int
}

// association is one direction of a link.
type association struct {
	net      *fabric
	path     *path
	receiver receiver
	closed   bool

	// waiting is by channel, the unreliable first. They take turns.
	waiting [2][]*chunk
	turn    int
	// queued is the payload that waits in the unreliable channel.
	queued int
	// outstanding is what has been sent, from the first chunk that is not acknowledged.
	outstanding []*chunk
	sent        int
	// packet has the chunks that are about to leave together.
	packet      []*chunk
	packetBytes int

	window, threshold, flight, credit int
	// recovering is the last chunk that was out at a loss. The window rests until it is through.
	recovering int

	timeout time.Duration
	// deadline is that of the retransmission timer, or 0.
	deadline   time.Duration
	timerSet   bool
	forwardDue time.Duration
}

func newAssociation(net *fabric, from, to int) *association {
	a := &association{net: net, path: net.path(from, to), window: firstWindow, threshold: 1 << 30}
	a.receiver = receiver{sender: a, back: net.path(to, from)}
	a.timeout = a.firstTimeout()
	return a
}

// send queues a message. Only a reliable one may be larger than a packet.
func (a *association) send(bytes int, reliable bool, deliver func()) {
	if !reliable && a.queued+bytes > maxQueued {
		return
	}
	if a.path.bytes += bytes + messageOverhead; !reliable {
		a.waiting[0], a.queued = append(a.waiting[0], &chunk{bytes: bytes, deliver: deliver}), a.queued+bytes
		a.transmit()
		return
	}
	for ; bytes > mtu-chunkOverhead; bytes -= mtu - chunkOverhead {
		a.waiting[1] = append(a.waiting[1], &chunk{bytes: mtu - chunkOverhead, reliable: true})
	}
	a.waiting[1] = append(a.waiting[1], &chunk{bytes: bytes, reliable: true, deliver: deliver})
	a.transmit()
}

// transmit sends what the window has room for.
func (a *association) transmit() {
	if a.closed {
		return
	}
	defer a.flush()
	a.forwardAbandoned()
	for _, c := range a.outstanding {
		if c.lost && c.reliable && !c.acked {
			if !a.fits(c) {
				return
			}
			a.launch(c)
		}
	}
	for len(a.waiting[0])+len(a.waiting[1]) > 0 {
		if len(a.waiting[a.turn]) == 0 {
			a.turn ^= 1
		}
		c := a.waiting[a.turn][0]
		if !a.fits(c) {
			return
		}
		if a.waiting[a.turn] = a.waiting[a.turn][1:]; !c.reliable {
			a.queued -= c.bytes
		}
		if c.deliver != nil {
			a.turn ^= 1
		}
		a.sent++
		c.number, a.outstanding = a.sent, append(a.outstanding, c)
		a.receiver.expect(c)
		a.launch(c)
	}
}

func (a *association) fits(c *chunk) bool {
	return a.flight == 0 || a.flight+c.bytes+chunkOverhead <= a.window
}

func (a *association) launch(c *chunk) {
	c.repeated, c.flying, c.lost, c.misses = c.lost, true, false, 0
	a.flight += c.bytes + chunkOverhead
	if a.packetBytes+c.bytes+chunkOverhead > mtu {
		a.flush()
	}
	a.packet, a.packetBytes = append(a.packet, c), a.packetBytes+c.bytes+chunkOverhead
	if a.deadline == 0 {
		a.restartTimer()
	}
}

func (a *association) flush() {
	if packet := a.packet; len(packet) > 0 {
		a.net.datagram(a.path, a.packetBytes+messageOverhead-chunkOverhead, func() { a.receiver.take(packet) })
		a.packet, a.packetBytes = nil, 0
	}
}

func (a *association) land(c *chunk) {
	if c.flying {
		c.flying, a.flight = false, a.flight-c.bytes-chunkOverhead
	}
}

// forwardAbandoned tells the receiver to wait no longer for what will not be sent again.
// Until it has heard that, nothing counts as progress. Chromium skips one gap at a time.
func (a *association) forwardAbandoned() {
	through := 0
	for _, c := range a.outstanding {
		if !c.lost || c.reliable || c.acked {
			break
		}
		through = c.number
	}
	if through > 0 && a.net.now >= a.forwardDue {
		a.forwardDue = a.net.now + min(a.roundTrip(), ackDelay)
		a.net.datagram(a.path, controlBytes, func() { a.receiver.skipThrough(through) })
	}
}

// acknowledge takes word of the chunks that were among so many first to arrive.
func (a *association) acknowledge(arrivals int) {
	full, bytes, newest := a.flight+mtu >= a.window, 0, 0
	for _, c := range a.outstanding {
		if !c.acked && c.arrival > 0 && c.arrival <= arrivals {
			a.land(c)
			c.acked, bytes, newest = true, bytes+c.bytes+chunkOverhead, c.number
		}
	}
	through := slices.IndexFunc(a.outstanding, func(c *chunk) bool { return !c.acked })
	if through < 0 {
		through = len(a.outstanding)
	}
	if through > 0 {
		last := a.outstanding[through-1]
		if a.outstanding = a.outstanding[through:]; full {
			a.grow(bytes, last.number >= a.recovering)
		}
		a.timeout = a.firstTimeout()
		a.restartTimer()
	}
	for _, c := range a.outstanding {
		if c.flying && c.number < newest {
			a.miss(c)
		}
	}
	a.transmit()
}

func (a *association) grow(bytes int, recovered bool) {
	if a.window <= a.threshold {
		if recovered {
			a.window += min(bytes, mtu)
		}
	} else if a.credit += bytes; a.credit >= a.window {
		a.credit, a.window = a.credit-a.window, a.window+mtu
	}
}

func (a *association) miss(c *chunk) {
	if c.misses++; c.misses < missesToLose || c.repeated {
		return
	}
	a.land(c)
	if c.lost = true; a.outstanding[0].number > a.recovering {
		a.threshold = max(a.window/2, leastWindow)
		a.window, a.credit, a.recovering = a.threshold, 0, a.sent
	}
	if c.reliable { // This one repeat needs no room in the window.
		a.launch(c)
	}
}

// roundTrip comes from the network, where SCTP would measure it.
func (a *association) roundTrip() time.Duration {
	there, back := a.path.from, a.path.to
	queues := max(there.busyUntil-a.net.now, 0) + max(back.busyUntil-a.net.now, 0)
	return max(a.net.RTT+2*(there.lag+back.lag)+queues, 10*time.Millisecond)
}

func (a *association) firstTimeout() time.Duration {
	return max(a.roundTrip()+timeoutMargin, leastTimeout)
}

func (a *association) restartTimer() {
	if a.deadline = 0; len(a.outstanding) == 0 {
		return
	}
	if a.deadline = a.net.now + a.timeout; !a.timerSet {
		a.timerSet = true
		a.net.after(leastTimeout, a.checkTimer)
	}
}

func (a *association) checkTimer() {
	if a.timerSet = false; a.deadline == 0 || a.closed {
		return
	}
	if left := a.deadline - a.net.now; left > 0 {
		a.timerSet = true
		a.net.after(min(left, leastTimeout), a.checkTimer)
		return
	}
	a.threshold, a.window, a.credit = max(a.window/2, leastWindow), mtu, 0
	for _, c := range a.outstanding {
		a.land(c)
		c.lost = !c.acked
	}
	a.timeout = min(2*a.timeout, maxTimeout)
	a.restartTimer()
	a.transmit()
}
