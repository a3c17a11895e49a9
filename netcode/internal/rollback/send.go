package rollback

import (
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// Send carries a packet to the peer in a slot, and must not keep it. It returns false if it
// has dropped the packet because the last one is still waiting to leave. The session then
// offers a newer one, which has all that this one had.
type Send func(slot int, packet []byte) (sent bool)

const (
	// A packet costs far more than its payload, and a right prediction needs no packet. So a
	// change of input is sent at once and again a tick later, in case of loss, and otherwise
	// a packet goes only every few ticks, to move confirmation on.
	changeSends = 2
	// A packet with over wideBytes of input shows, for the time wideFor, that the input is more than the line takes.
	wideBytes = 256
	wideFor   = 3 * time.Second
)

// outlet is what a session owes one remote slot.
type outlet struct {
	// acked counts the local inputs that the peer holds.
	acked Frame
	// owed is the number of packets that must still carry the latest change. urgent is set
	// if the first of them may not wait for the budget.
	owed   int
	urgent bool
	// quiet counts the ticks since the last packet.
	quiet  Frame
	budget budget
	// unsent counts the ticks since the oldest change that no packet has had, if there is
	// one, and held is the mean number that a change waits here.
	unsent Frame
	held   float32
}

func (o *outlet) begin(from Frame) { o.acked, o.owed, o.quiet, o.unsent = from, changeSends, 1, 0 }

func (o *outlet) age() {
	if o.quiet++; o.unsent > 0 {
		o.unsent++
	}
}

func (o *outlet) change(urgent bool) {
	o.owed, o.urgent, o.unsent = changeSends, o.urgent || urgent, max(o.unsent, 1)
}

func (o *outlet) due(now time.Duration, patience Frame) bool {
	wanted := o.quiet >= patience || o.quiet > 0 && o.owed > 0
	return wanted && (o.urgent || o.budget.allows(now))
}

func (o *outlet) sent(now time.Duration, packetBytes int) {
	if o.unsent > 0 {
		o.held += (float32(o.unsent-1) - o.held) / (4 * smoothing)
	}
	o.owed, o.urgent, o.quiet, o.unsent = max(o.owed-1, 0), false, 0, 0
	o.budget.spend(now, packetBytes)
}

// KnowRTT tells of the least round trip to a slot from before the match. If the match itself
// fills a queue from its first frame, that is the only way to notice. A long line also gets
// the delay that it needs from the start.
func (x *Exchange) KnowRTT(slot int, least time.Duration) {
	b := &x.peers[slot].budget
	if b.floor != 0 {
		return
	}
	const usualExtra = 30 * time.Millisecond // for jitter, and the wait for a packet's turn
	b.floor = least
	x.local.expect(least/2 + usualExtra)
}

// Wide reports whether the local input has lately filled packets.
func (x *Exchange) Wide(now time.Duration) bool { return now < x.wideUntil }

// Delivered counts the local inputs that every peer holds.
func (x *Exchange) Delivered() Frame {
	delivered := never
	for _, slot := range x.inputs.remotes {
		delivered = min(delivered, x.peers[slot].acked)
	}
	return delivered
}

func (x *Exchange) flush(now time.Duration, send Send) {
	if x.inputs.term.Local == Follower {
		return
	}
	// Time sync keeps the peers' windows about as full as this one. Close to a
	// stall, there is no room to stay quiet in.
	patience := x.quietTicks
	if x.inputs.at.self-x.inputs.at.other > x.window-x.margin {
		patience = 1
	} else if x.inputs.at.self-x.stirred > Frame(x.inputs.machine.TickRate) {
		patience = x.restTicks
	}
	var packet wire.Input
	for _, slot := range x.inputs.remotes {
		p := &x.peers[slot]
		if !p.due(now, patience) {
			continue
		}
		if packet.Stamp == 0 { // What is the same for all peers is made once.
			packet = wire.Input{Epoch: x.inputs.term.Epoch, First: -1, Position: int64(x.position(now) * wire.PositionScale), Stamp: max(millis(now), 1)}
			packet.SumFrame, packet.Sum = x.sums.Checkpoint()
		}
		if packet.First != p.acked {
			packet.First, packet.Cells = p.acked, x.code(now, p.acked)
		}
		if packet.Ack, packet.Echo = x.inputs.read[slot], 0; p.stamp != 0 {
			packet.Echo = max(p.stamp+millis(now-p.heard), 1)
		}
		if x.packet = packet.Append(x.packet[:0]); send(slot, x.packet) {
			p.sent(now, len(x.packet))
		}
	}
}

// code returns as much of the local input from a frame on as fits in a packet.
func (x *Exchange) code(now time.Duration, first Frame) []byte {
	body, end := x.body[:0], x.inputs.read[x.inputs.term.Local]
	if x.inputs.machine.keepsBooks() {
		body, end = x.appendExtras(body, first)
	}
	cells := x.local.codeCells(first, end, wire.MaxCellBytes-len(body))
	if len(cells) > wideBytes {
		x.wideUntil = now + wideFor
	}
	if len(body) == 0 {
		return cells
	}
	body = append(body, cells...)
	x.body = body
	return body
}

func millis(d time.Duration) uint16 { return uint16(d / time.Millisecond) }

// Show returns a packet for the peer in a slot, whatever the budget says, and counts the frames that have local input.
func (x *Exchange) Show(now time.Duration, slot int) (packet []byte, sent Frame) {
	in, first := x.inputs, x.peers[slot].acked
	shown := wire.Input{Epoch: in.term.Epoch, First: first, Ack: in.read[slot], Position: int64(x.position(now) * wire.PositionScale), Stamp: max(millis(now), 1)}
	shown.SumFrame, shown.Sum = x.sums.Checkpoint()
	shown.Cells = x.code(now, first)
	return shown.Append(nil), in.read[in.term.Local]
}
