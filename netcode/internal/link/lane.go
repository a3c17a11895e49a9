package link

import (
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/flow"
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
	// windowChunks bounds what is sent but not acknowledged, besides the window's bytes. An
	// ack has a bit for each.
	windowChunks = 64
	// A link whose queue outgrows these is closed.
	maxQueuedBytes    = 3 * proto.MaxSnapshotBytes
	maxQueuedMessages = 8192

	// controlChunk is the size of a chunk on the control lane.
	controlChunk = 960
	// With more loss than lossy, a channel's window has no room for two copies of one.
	lossy = 0.03

	// A data channel takes a second or more to repeat a lost message. So chunks that fit in
	// a packet are repeated sooner, as unreliable messages: repeatSlack after they are due,
	// and repeatBytes of them at a time.
	repeatSlack   = 40 * time.Millisecond
	repeatBytes   = 2*flow.LeastChunk + chunkOverhead
	chunkOverhead = 200
	// After restartAfter a route looks to have lost all for good. That doubles each time, up
	// to maxRestarts times.
	restartAfter = 1500 * time.Millisecond
	maxRestarts  = 3
)

// lane is the sending end of a Lane. A chunk's packet is:
//
//	lane    byte
//	number  uvarint
//	length  uvarint, that of the message, in its first chunk only
//	data    the rest
type lane struct {
	// waiting has the messages that are not all in chunks yet, and cut is how much of
	// the first one is.
	waiting [][]byte
	cut     int
	// chunks has those not yet acknowledged. The first has the number acked. The first
	// inFlight are on their way, and any others are to be repeated.
	chunks          []chunk
	acked, inFlight int
	// messages and queuedBytes count what the peer does not have in full.
	messages, queuedBytes, flightBytes int
	// delivered counts the messages that it has.
	delivered int

	window flow.Window
	// progress is when a chunk was last acknowledged, or the lane restarted or stopped being
	// idle. route is the one in use then, and restarts counts them since the last ack.
	progress, repeated time.Duration
	route              route
	restarts           int
}

type chunk struct {
	data []byte
	// length is that of the message if the chunk starts one, and last is set if it ends one.
	length int
	last   bool
	// sends counts its transmissions. The latest was at sentAt, by route.
	sends  int
	sentAt time.Duration
	route  route
}

// Send queues a message that is not empty, and keeps the slice until the peer has it.
func (l *Link) Send(on Lane, message []byte) {
	ln := &l.lanes[on]
	if ln.queuedBytes > maxQueuedBytes || ln.messages > maxQueuedMessages {
		l.Close("it stopped taking messages")
	}
	if l.closed {
		return
	}
	if ln.messages == 0 || len(message) > ln.queuedBytes+flow.MaxWindow {
		ln.window = flow.NewWindow(flow.Foreground) // What the line carried earlier says little now.
	}
	ln.waiting, ln.messages, ln.queuedBytes = append(ln.waiting, message), ln.messages+1, ln.queuedBytes+len(message)
	ln.fill(l, on)
}

// Backlog returns the messages on a lane that the peer has not acknowledged in full.
func (l *Link) Backlog(on Lane) int { return l.lanes[on].messages }

// Delivered counts those that it has.
func (l *Link) Delivered(on Lane) int { return l.lanes[on].delivered }

// QueuedBytes returns how much of the backlog it has not.
func (l *Link) QueuedBytes(on Lane) int { return l.lanes[on].queuedBytes }

// fill sends what the window has room for.
func (ln *lane) fill(l *Link, on Lane) {
	if len(ln.chunks) == 0 {
		ln.progress, ln.route = l.mesh.now, l.best()
	}
	for ln.inFlight < windowChunks && ln.flightBytes < ln.window.Size() {
		if ln.inFlight == len(ln.chunks) && !ln.cutChunk(on) {
			return
		}
		ln.transmit(l, on, ln.inFlight)
		ln.flightBytes += len(ln.chunks[ln.inFlight].data)
		ln.inFlight++
	}
}

// cutChunk makes the next chunk, and reports whether anything was waiting.
func (ln *lane) cutChunk(on Lane) bool {
	if len(ln.waiting) == 0 {
		return false
	}
	message, size := ln.waiting[0], controlChunk
	if on == Bulk {
		size = ln.window.Chunk()
	}
	c := chunk{data: message[ln.cut:min(ln.cut+size, len(message))]}
	if ln.cut == 0 {
		c.length = len(message)
	}
	if ln.cut += len(c.data); ln.cut == len(message) {
		c.last, ln.cut, ln.waiting = true, 0, slices.Delete(ln.waiting, 0, 1)
	}
	ln.chunks = append(ln.chunks, c)
	return true
}

func (ln *lane) transmit(l *Link, on Lane, index int) {
	c, best := &ln.chunks[index], l.best()
	packet := func() []byte {
		head := wire.AppendCount(append(l.header(kindChunk), byte(on)), ln.acked+index)
		if c.length > 0 {
			head = wire.AppendCount(head, c.length)
		}
		return append(head, c.data...)
	}
	send := func(reliable bool) { l.send(packet(), reliable) }
	switch again := c.sends > 0 && c.route == best; {
	case again && ln.restarts == 0 && l.detours(on):
		l.sendBy(relay, nil, packet(), true)
	case again && len(c.data) <= flow.LeastChunk && ln.restarts == 0: // The reliable channel still has its copy.
		send(false)
	case on == Control && best == direct: // A ballot is as slow as the unluckiest of its messages.
		if send(true); l.Loss() > lossy && l.detours(on) {
			l.sendBy(relay, nil, packet(), true)
		} else {
			send(false)
		}
	default:
		send(true)
	}
	c.sends, c.sentAt, c.route = c.sends+1, l.mesh.now, best
}

// detours reports whether a lane repeats its chunks through the server. The loss that made them
// late has also shrunk the channel's window, and a whole room may be waiting for one.
func (l *Link) detours(on Lane) bool {
	return on == Control && l.Direct() && l.Relayed && !l.uplinkQueued()
}

// repeat sends again what is overdue. It is sparing, since on a line that is only slow the
// copies would make that worse.
func (ln *lane) repeat(l *Link, on Lane) {
	if ln.inFlight == 0 || l.Silence() > searchTime {
		return
	}
	now, best, due := l.mesh.now, l.best(), max(l.rtt, l.latestRTT)*5/4+repeatSlack
	if l.rttSamples == 0 {
		due += idlePing
	}
	switch waited, moved := now-ln.progress, best != ln.route && best != routes; {
	case waited < due:
	case moved || waited >= due+restartAfter<<ln.restarts:
		if ln.window.Shrink(); moved {
			ln.window.Restart()
		}
		ln.progress, ln.route, ln.restarts = now, best, min(ln.restarts+1, maxRestarts)
		ln.inFlight, ln.flightBytes = 0, 0
		ln.fill(l, on)
	case now-ln.repeated >= due && (!l.congested() || l.detours(on)):
		ln.repeated = now
		for i, room := 0, repeatBytes; i < ln.inFlight && len(ln.chunks[i].data) <= min(room, flow.LeastChunk); i++ {
			ln.transmit(l, on, i)
			room -= len(ln.chunks[i].data) + chunkOverhead
		}
	}
}

func (l *Link) receiveAck(r *wire.Reader) error {
	var counts [lanes]int
	var early [lanes]uint64
	for i := range counts {
		counts[i], early[i] = r.Count(l.lanes[i].acked+len(l.lanes[i].chunks)), r.Uvarint(math.MaxUint64)
	}
	if err := r.Close(); err != nil {
		return err
	}
	for i, received := range counts {
		ln := &l.lanes[i]
		if received > ln.acked {
			ln.takeAck(l, received-ln.acked)
			ln.fill(l, Lane(i))
		}
		if received == ln.acked {
			ln.fillGaps(l, Lane(i), early[i])
		}
	}
	return nil
}

// fillGaps takes a bit for each chunk in flight that the peer holds. A route keeps its chunks
// in order, so one that others have long passed is lost.
func (ln *lane) fillGaps(l *Link, on Lane, held uint64) {
	for i := range min(bits.Len64(held), ln.inFlight) {
		if held>>i&1 == 0 && l.mesh.now-ln.chunks[i].sentAt > l.rtt {
			ln.transmit(l, on, i)
		}
	}
}

// takeAck drops the first n chunks.
func (ln *lane) takeAck(l *Link, n int) {
	full, bytes := ln.flightBytes >= ln.window.Size(), 0
	for i, c := range ln.chunks[:n] {
		if bytes += len(c.data); i < ln.inFlight {
			ln.flightBytes -= len(c.data)
		}
		if c.last {
			ln.messages, ln.delivered = ln.messages-1, ln.delivered+1
		}
	}
	// For a chunk that went twice, the time since the second can only be too short.
	newest := ln.chunks[n-1]
	rtt := l.mesh.now - newest.sentAt
	if newest.sends > 1 {
		rtt = max(rtt, l.rtt)
	}
	if newest.route != ln.route {
		ln.window.Restart()
	}
	// A chunk that waited for a lost one to be repeated says nothing of the line's queue.
	// Pings wait for no other packet.
	heldUp := ln.window.Queued(rtt) && !ln.window.Queued(l.latestRTT)
	if heldUp && n > 1 {
		rtt, heldUp = l.latestRTT, false
	}
	ln.window.Acked(bytes, rtt, full && !heldUp)
	ln.chunks, ln.queuedBytes = slices.Delete(ln.chunks, 0, n), ln.queuedBytes-bytes
	ln.acked, ln.inFlight, ln.progress, ln.restarts = ln.acked+n, max(ln.inFlight-n, 0), l.mesh.now, 0
	ln.route = newest.route
}
