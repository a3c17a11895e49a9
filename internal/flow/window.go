// Package flow paces bulk data by the queue that it builds, in the manner of LEDBAT
// (RFC 6817). TCP and SCTP speed up until packets are lost, which fills a slow uplink's
// queue and holds up every input behind it. A Window stops while that queue is still short.
package flow

import "time"

const (
	// LeastChunk fits in one packet, with every header, and maxChunk in 16 KiB.
	LeastChunk = 1100
	maxChunk   = 16<<10 - 64

	// Trickle is what a transfer that yields to another still sends in a round trip.
	Trickle = LeastChunk / 2

	// firstWindow takes 70 ms at 500 kbit/s. It may come on top of another transfer's queue.
	firstWindow = 4 * LeastChunk
	// MaxWindow is 2.5 MB/s at a round trip of 100 ms.
	MaxWindow = 256 << 10
)

// Priority says how hard a transfer presses. Of two on one uplink, Background yields.
type Priority struct {
	// target is the queue to aim for.
	target time.Duration
	// patience is for how many acknowledgements the least window must fail to drain the
	// queue, before that is put down to a longer way.
	patience int
	// least is the smallest window.
	least int
}

// The priorities.
var (
	Foreground = Priority{40 * time.Millisecond, 4, LeastChunk}
	Background = Priority{20 * time.Millisecond, 150, Trickle}
)

// Window says how many bytes may be on their way. It is pure.
type Window struct {
	Priority
	size float64
	// floor is the shortest round trip, and so the line's own. recent are the latest.
	floor   time.Duration
	recent  [3]time.Duration
	samples int
	// starved counts the acknowledgements for which the window has been the least.
	starved int
	// filled is set once the queue has passed the target. Doubling again would overshoot.
	filled bool
}

// NewWindow returns a small window.
func NewWindow(p Priority) Window { return Window{Priority: p, size: firstWindow} }

// Size returns how many bytes may be sent and not yet acknowledged.
func (w *Window) Size() int { return int(w.size) }

// Chunk returns how many to send at a time. A chunk can't be overtaken, so on a slow line it
// is small. On a fast one, large chunks save work.
func (w *Window) Chunk() int { return min(max(w.Size()/16, LeastChunk), maxChunk, w.Size()) }

// Restart forgets what was learnt, after a pause or on another route.
func (w *Window) Restart() { *w = NewWindow(w.Priority) }

// Shrink is for when acknowledgements have stopped.
func (w *Window) Shrink() { w.size = min(w.size, max(w.size/2, firstWindow/2)) }

// Queued reports whether a round trip shows more queue than the target.
func (w *Window) Queued(rtt time.Duration) bool { return w.samples > 0 && rtt-w.floor > w.target }

// Acked takes the acknowledgement of some bytes, and the round trip of the last of them.
// full says whether the window was what held the sender back.
func (w *Window) Acked(bytes int, rtt time.Duration, full bool) {
	if w.samples == 0 {
		w.floor, w.recent = rtt, [...]time.Duration{rtt, rtt, rtt}
	}
	w.recent[w.samples%len(w.recent)], w.floor = rtt, min(w.floor, rtt)
	w.samples++
	// Jitter lengthens some trips, and a queue all of them.
	now := min(w.recent[0], w.recent[1], w.recent[2])
	queue := now - w.floor
	switch w.filled = w.filled || queue > w.target; {
	case !full:
		return
	case rtt-w.floor < w.target/4 && !w.filled:
		w.size += float64(bytes) // It doubles in each round trip.
	default:
		w.size += float64(bytes) * min(max(float64(w.target-queue)/float64(now), -0.5), 1)
	}
	w.size = min(max(w.size, float64(w.least)), MaxWindow)
	if w.starved++; w.size >= 2*LeastChunk {
		w.starved = 0
	} else if w.starved > w.patience {
		w.floor, w.starved = now, 0
	}
}
