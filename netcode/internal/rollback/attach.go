package rollback

import (
	"math/bits"
	"slices"
	"time"
)

const (
	// A slot's extras cost at most rateBytes in any ratePeriod. Each costs its size, and at least leastCost.
	rateBytes, leastCost = 128 << 10, 1 << 10
	ratePeriod           = 4 * time.Second
	// MaxWaitingBytes bounds the cost of an outbox's commands.
	MaxWaitingBytes = 2 * rateBytes

	// MaxPacketData is the most data that an extra brings in a packet. One with more is a parcel.
	MaxPacketData = 256
	// packetExtraBytes is the room for extras in a packet, and headBytes the most that one takes besides its data.
	packetExtraBytes, headBytes = 512, 20
)

// Parcels carries large data ahead of the extras that name it, by a way that does not hold up input.
type Parcels interface {
	// Spread reports whether every other peer holds a parcel, and if not sees to it.
	Spread(sum uint64, data []byte) bool
	// Find returns one that the peer in a slot has sent, or nil.
	Find(slot int, sum uint64) []byte
}

func newExtra(kind Kind, slot int, data []byte) Extra {
	e := Extra{Kind: kind, Slot: slot, For: slot, Data: data}
	if len(data) > MaxPacketData {
		e.sum = Sum(data)
	}
	return e
}

func (e Extra) cost() int {
	if e.Kind != Command {
		return leastCost
	}
	return max(len(e.Data), leastCost)
}

func (e Extra) packetBytes() int {
	if e.sum != 0 {
		return headBytes
	}
	return headBytes + len(e.Data)
}

// withinRate reports whether a slot may send one more extra. All players of a term come to the same answer.
func (in *Inputs) withinRate(e Extra) bool {
	const maxFrames = History / 2
	frames := min(Frame(ratePeriod/time.Second)*Frame(in.machine.TickRate), maxFrames)
	cost := e.cost()
	for _, other := range in.extras.between(max(e.Frame-frames+1, in.term.From), e.Frame+1) {
		if other.Slot != e.Slot {
			continue
		}
		if cost += other.cost(); other.Kind == e.Kind && e.Kind != Command {
			return false
		}
	}
	return cost <= rateBytes+2*leastCost
}

// Thinker reports whether this peer sends the computers' commands. That falls to whoever plays the lowest slot.
func (in *Inputs) Thinker() bool {
	return in.term.Local != Follower && slices.Contains(in.parties[in.term.Local].slots, bits.TrailingZeros8(in.played))
}

// attacher puts into the local input whatever this peer has to send, and puts it there again if a ballot has undone that.
type attacher struct {
	inputs   *Inputs
	timeline *Timeline
	peers    *Exchange
	outbox   *Outbox
	parcels  Parcels
	supply   func(kind Kind, slot int) []byte
	// supplied has each slot's progress, and last the save.
	supplied [MaxSlots + 1]Extra
}

// attach adds to the next frame to be read, and reports whether it did.
func (a *attacher) attach() (attached bool) {
	in, w := a.inputs, a.timeline.ConfirmedWorld()
	if w.Over != NotOver {
		return false
	}
	before, own := len(in.extras), in.parties[in.term.Local].slots
	for _, slot := range own {
		person := in.machine.Starters.In(slot)
		if in.term.Lineup != nil {
			person = in.term.Lineup.In(slot)
		}
		if in.machine.Progress && in.machine.Handed == nil && !w.Books.Accounts[slot].isOf(person) {
			a.sendSupplied(&a.supplied[slot], Progress, slot)
		}
		if w.lacksSave() && slot == in.machine.Continued.Holder {
			a.sendSupplied(&a.supplied[MaxSlots], Save, slot)
		}
	}
	if in.machine.Commands && !w.Books.Waiting {
		may := func(slot int) bool {
			return slices.Contains(own, slot) || in.machine.Who(w, slot).Computer && in.Thinker()
		}
		a.outbox.offer(w.Books, may, func(e Extra) bool {
			if !slices.Contains(own, e.For) {
				e.Slot = bits.TrailingZeros8(in.played)
			}
			return may(e.For) && in.machine.Who(w, e.For).Playing && a.send(e)
		})
	}
	return len(in.extras) > before
}

func (a *attacher) sendSupplied(e *Extra, kind Kind, slot int) {
	if e.Kind != kind {
		*e = newExtra(kind, slot, a.supply(kind, slot))
	}
	a.send(*e)
}

// send reports whether an extra is in the frames that have yet to be confirmed.
func (a *attacher) send(e Extra) bool {
	in := a.inputs
	e.Frame = in.read[in.term.Local]
	sent := func(other Extra) bool {
		return other.Slot == e.Slot && other.Kind == e.Kind && other.For == e.For && other.Number == e.Number
	}
	if slices.ContainsFunc(in.extras.between(in.at.other, never), sent) {
		return true
	}
	// All that is not acknowledged must fit in one packet, or the input behind it would wait.
	bytes := e.packetBytes()
	for _, other := range in.extras.between(min(a.peers.Delivered(), e.Frame), never) {
		if in.isLocal(other.Slot) {
			bytes += other.packetBytes()
		}
	}
	if held := e.sum == 0 || a.parcels.Spread(e.sum, e.Data); !held || bytes > packetExtraBytes || !in.withinRate(e) {
		return false
	}
	in.learnExtra(e)
	return true
}

func (in *Inputs) isLocal(slot int) bool {
	return slices.Contains(in.parties[in.term.Local].slots, slot)
}

// Question returns what a game's Think is asked with: a seat, and the state of a world.
func Question(w *World, seat int) []byte { return w.State.Append([]byte{byte(seat)}) }
