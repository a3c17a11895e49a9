package rollback

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// The reasons for which a command is refused, or does not land.
var (
	ErrNoSeat  = errors.New("only a player can send a command, during a match")
	ErrTooFast = fmt.Errorf("commands come too fast: a player can send %d KiB in %v, and each counts for at least %d KiB",
		rateBytes>>10, ratePeriod, leastCost>>10)
	ErrBacklog  = errors.New("too many commands have yet to land: wait for the earlier ones")
	ErrEnded    = errors.New("the match ended before the command was certain to have landed")
	ErrLostSeat = errors.New("the player lost their seat before the command was certain to have landed")
)

// Delivery follows one command. It is safe for concurrent use.
type Delivery struct{ outcome atomic.Pointer[error] }

// Landed reports whether it has reached the rules, for certain.
func (d *Delivery) Landed() bool { return d.outcome.Load() != nil && d.Err() == nil }

// Err returns why it is no longer on its way, though it has not landed.
func (d *Delivery) Err() error {
	if err := d.outcome.Load(); err != nil {
		return *err
	}
	return nil
}

// letter is a command that is not certain to have landed.
type letter struct {
	Extra
	// delivery is nil for a move that was thought out for one Number, and is of no use under another.
	delivery *Delivery
}

// Outbox keeps a machine's commands until they have landed, from one session of a match to the
// next. It is safe for concurrent use, also from within a session's call to read the input.
type Outbox struct {
	mu sync.Mutex
	// slots has that of each local player, by their number. It is empty while they can't send.
	slots   map[int]int
	letters []letter
	recent  []posted
}

type posted struct {
	at         time.Duration
	slot, cost int
}

// Open lets the local players send, in these slots. It gives up what was for any other.
func (o *Outbox) Open(slots map[int]int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for local, old := range o.slots {
		if slot, ok := slots[local]; !ok || slot != old {
			o.end(ErrLostSeat, func(l letter) bool { return l.For == old })
		}
	}
	o.slots = slots
}

// Close gives up all commands, and refuses more.
func (o *Outbox) Close(why error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.slots = nil
	o.end(why, func(letter) bool { return true })
}

func (o *Outbox) end(outcome error, ends func(letter) bool) {
	o.letters = slices.DeleteFunc(o.letters, func(l letter) bool {
		if ends(l) && l.delivery != nil {
			l.delivery.outcome.Store(&outcome)
		}
		return ends(l)
	})
}

// Post takes a local player's command, and keeps the data.
func (o *Outbox) Post(now time.Duration, local int, data []byte) (*Delivery, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	slot, seated := o.slots[local]
	l := letter{newExtra(Command, slot, data), new(Delivery)}
	o.recent = slices.DeleteFunc(o.recent, func(p posted) bool { return now-p.at >= ratePeriod })
	lately, waiting := l.cost(), l.cost()
	for _, p := range o.recent {
		if p.slot == slot {
			lately += p.cost
		}
	}
	for _, other := range o.letters {
		waiting += other.cost()
	}
	switch {
	case !seated:
		return nil, ErrNoSeat
	case lately > rateBytes:
		return nil, ErrTooFast
	case waiting > MaxWaitingBytes:
		return nil, ErrBacklog
	}
	o.letters, o.recent = append(o.letters, l), append(o.recent, posted{now, slot, l.cost()})
	return l.delivery, nil
}

// PostMove takes the command that is to follow so many of a slot's, and no other.
func (o *Outbox) PostMove(slot int, after uint32, data []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	move := newExtra(Command, slot, data)
	move.Number = after + 1
	o.letters = append(o.letters, letter{Extra: move})
}

// Awaits reports whether a command of a slot has yet to land, after so many that have.
func (o *Outbox) Awaits(slot int, landed uint32) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.ContainsFunc(o.letters, func(l letter) bool { return l.For == slot && !l.landedAmong(landed) })
}

func (l letter) landedAmong(count uint32) bool { return l.Number != 0 && l.Number <= count }

// settle takes books that are certain.
func (o *Outbox) settle(books *Books) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.end(nil, func(l letter) bool { return l.landedAmong(books.Accounts[l.For].Commands) })
}

// offer passes on each command that has not landed in confirmed books, numbered and in order. Once send
// refuses one, that slot's later ones wait. A move is given up once may rejects its slot.
func (o *Outbox) offer(books *Books, may func(slot int) bool, send func(Extra) bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.end(nil, func(l letter) bool {
		return l.delivery == nil && (!may(l.For) || l.Number != books.Accounts[l.For].Commands+1)
	})
	var unlanded [MaxSlots]uint32
	var blocked uint8
	for i := range o.letters {
		l := &o.letters[i]
		landed := books.Accounts[l.For].Commands
		if l.landedAmong(landed) {
			continue
		}
		if unlanded[l.For]++; l.delivery == nil && unlanded[l.For] > 1 {
			continue
		}
		if l.Number = landed + unlanded[l.For]; blocked>>l.For&1 == 0 && !send(l.Extra) {
			blocked |= 1 << l.For
		}
	}
}
