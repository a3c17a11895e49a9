package link

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// Lane is a reliable, ordered stream of messages. Nothing orders one lane against
// the other, so a large state never holds up a change of membership.
type Lane byte

// The lanes.
const (
	Control Lane = iota
	Bulk
	lanes
)

const (
	// chunkBytes leaves room for the headers in 16 KiB. A larger message would hold up
	// the other channel (RFC 8831, section 6.6).
	chunkBytes = 16<<10 - 64
	// windowBytes and windowChunks bound what is sent but not acknowledged.
	windowBytes  = 128 << 10
	windowChunks = 64
	// A link whose queue outgrows these is closed.
	maxQueuedBytes  = 3 * proto.MaxSnapshotBytes
	maxQueuedChunks = 8192

	// A data channel takes a second or more to repeat a lost message. So a chunk
	// that fits in one packet is repeated sooner, as an unreliable message. Larger
	// ones are repeated only if a route looks to have lost them for good.
	smallChunk  = 960
	repeatSlack = 40 * time.Millisecond
	repeatLarge = 1500 * time.Millisecond
	repeatBurst = 8
)

var (
	laneChunkBytes  = [lanes]int{Control: smallChunk, Bulk: chunkBytes}
	maxMessageBytes = [lanes]int{Control: 256 << 10, Bulk: proto.MaxSnapshotBytes + 16<<10}
)

// lane is both directions of a Lane. A chunk's packet is:
//
//	lane    byte, times two, plus one if the chunk ends its message
//	number  uvarint
//	data    the rest
type lane struct {
	// queue holds the chunks not yet acknowledged. The first has the number acked,
	// and the first inFlight of them have been sent.
	queue                    []chunk
	acked, inFlight          int
	queuedBytes, flightBytes int
	// progress is when a chunk was last acknowledged or repeated, or the lane
	// stopped being idle. route is the one in use then.
	progress time.Duration
	route    route

	received int
	early    map[int]chunk
	partial  []byte
}

type chunk struct {
	data []byte
	last bool
}

// Send queues a message, and keeps the slice until the peer has it.
func (l *Link) Send(on Lane, message []byte) {
	ln := &l.lanes[on]
	if ln.queuedBytes > maxQueuedBytes || len(ln.queue) > maxQueuedChunks {
		l.Close("it stopped taking messages")
	}
	if l.closed {
		return
	}
	for data := range slices.Chunk(message, laneChunkBytes[on]) {
		ln.queue = append(ln.queue, chunk{data: data})
	}
	ln.queue[len(ln.queue)-1].last = true
	ln.queuedBytes += len(message)
	ln.fill(l, on)
}

// Backlog returns the chunks on a lane that the peer has not acknowledged.
func (l *Link) Backlog(on Lane) int { return len(l.lanes[on].queue) }

// QueuedBytes returns the size of those chunks.
func (l *Link) QueuedBytes(on Lane) int { return l.lanes[on].queuedBytes }

// fill sends what the window has room for.
func (ln *lane) fill(l *Link, on Lane) {
	if ln.inFlight == 0 {
		ln.progress, ln.route = l.mesh.now, l.best()
	}
	for ln.inFlight < min(len(ln.queue), windowChunks) && ln.flightBytes < windowBytes {
		ln.transmit(l, on, ln.inFlight, true)
		if on == Control && l.Direct() { // A ballot is as slow as the unluckiest of its messages.
			ln.transmit(l, on, ln.inFlight, false)
		}
		ln.flightBytes += len(ln.queue[ln.inFlight].data)
		ln.inFlight++
	}
}

func (ln *lane) transmit(l *Link, on Lane, index int, reliable bool) {
	c, tag := ln.queue[index], byte(on)<<1
	if c.last {
		tag++
	}
	l.send(append(wire.AppendCount(append(l.header(kindChunk), tag), ln.acked+index), c.data...), reliable)
}

func (ln *lane) repeat(l *Link, on Lane) {
	if ln.inFlight == 0 {
		return
	}
	best, patience := l.best(), l.rtt+l.rtt/4+repeatSlack
	switch {
	case l.Silence() > searchTime:
		return
	case len(ln.queue[0].data) > smallChunk && (best == ln.route || best == routes):
		patience += repeatLarge
	case l.rttSamples == 0:
		patience += idlePing
	}
	if l.mesh.now-ln.progress >= patience {
		ln.progress, ln.route = l.mesh.now, best
		for i := range min(ln.inFlight, repeatBurst) {
			if large := len(ln.queue[i].data) > smallChunk; !large || len(ln.queue[0].data) > smallChunk {
				ln.transmit(l, on, i, large)
			}
		}
	}
}

func (l *Link) receiveAck(r *wire.Reader) error {
	var counts [lanes]int
	for i := range counts {
		counts[i] = r.Count(l.lanes[i].acked + l.lanes[i].inFlight)
	}
	if err := r.Close(); err != nil {
		return err
	}
	for i, count := range counts {
		ln := &l.lanes[i]
		if n := count - ln.acked; n > 0 {
			for _, c := range ln.queue[:n] {
				ln.queuedBytes -= len(c.data)
				ln.flightBytes -= len(c.data)
			}
			ln.queue = slices.Delete(ln.queue, 0, n)
			ln.acked, ln.inFlight, ln.progress = count, ln.inFlight-n, l.mesh.now
			ln.fill(l, Lane(i))
		}
	}
	return nil
}

var (
	errBadChunk = errors.New("it sent a malformed chunk")
	errTooLarge = errors.New("it sent a message that is too large")
)

func (l *Link) receiveChunk(r *wire.Reader) error {
	tag, number, data := r.Byte(), r.Count(math.MaxInt32), r.Rest()
	on := Lane(tag >> 1)
	if r.Err() != nil || on >= lanes || len(data) > chunkBytes || number >= l.lanes[on].received+windowChunks {
		return errBadChunk
	}
	ln := &l.lanes[on]
	if number >= ln.received {
		if ln.early == nil {
			ln.early = map[int]chunk{}
		}
		ln.early[number] = chunk{slices.Clone(data), tag&1 != 0}
	}
	for c, ok := ln.early[ln.received]; ok; c, ok = ln.early[ln.received] {
		delete(ln.early, ln.received)
		ln.received++
		if err := ln.deliver(l, on, c); err != nil {
			return err
		}
	}
	if !l.closed {
		ack := l.header(kindAck)
		for i := range l.lanes {
			ack = wire.AppendCount(ack, l.lanes[i].received)
		}
		l.send(ack, false)
	}
	return nil
}

func (ln *lane) deliver(l *Link, on Lane, c chunk) error {
	if len(ln.partial)+len(c.data) > maxMessageBytes[on] {
		return errTooLarge
	}
	if ln.partial == nil {
		ln.partial = c.data
	} else {
		ln.partial = append(ln.partial, c.data...)
	}
	if !c.last {
		return nil
	}
	message := ln.partial
	ln.partial = nil
	return l.mesh.handler.Message(l, message)
}
