package rollback

import (
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

const tick = time.Second / 60

// ledger is a state that keeps the first byte of every input that it has been given.
type ledger struct {
	inputs []byte
	heavy  bool
	// stepped is set from a step to the next copy, and sketched for good by a step that finds it set.
	stepped, sketched bool
	copies            int
	// emit, if set, returns the events of the frame that has just been added.
	emit func(l *ledger, step *Step)
}

func (l *ledger) Value() any               { return &l.inputs }
func (l *ledger) Heavy() bool              { return l.heavy }
func (l *ledger) Append(buf []byte) []byte { return append(buf, l.inputs...) }

func (l *ledger) CopyFrom(from State) {
	l.inputs, l.stepped, l.sketched = from.Append(l.inputs[:0]), false, from.(*ledger).sketched
	l.copies++
}

func (l *ledger) Decode(data []byte) error {
	if len(data)%2 != 0 {
		return errors.New("half a frame")
	}
	l.inputs = slices.Clone(data)
	return nil
}

func (l *ledger) Step(step *Step) {
	l.stepped, l.sketched = true, l.sketched || l.stepped
	for _, input := range step.Inputs[:2] {
		l.inputs = append(l.inputs, byte(binary.LittleEndian.Uint16(append(slices.Clip(input), 0, 0))))
	}
	if l.emit != nil {
		l.emit(l, step)
	}
}

// inputsOf returns what one slot pressed in the confirmed frames.
func inputsOf(s *Session, slot int) (pressed []byte) {
	for frame := range slices.Chunk(s.ConfirmedWorld().State.Append(nil), 2) {
		pressed = append(pressed, frame[slot])
	}
	return pressed
}

// pair is two sessions, and the wire between them.
type pair struct {
	t        testing.TB
	now      time.Duration
	sessions [2]*Session
	// press returns a slot's nth input.
	press func(slot, n int) byte
	reads [2]int
	// trip returns how long a packet takes, or a negative time if it is lost.
	trip    func(from int) time.Duration
	flight  []flying
	started [2]time.Duration
}

type flying struct {
	to   int
	at   time.Duration
	data []byte
}

func newPair(t testing.TB, rtt time.Duration, emit func(*ledger, *Step)) *pair {
	p := &pair{t: t, trip: func(int) time.Duration { return rtt / 2 }, press: func(slot, n int) byte { return byte(n/7 + slot) }}
	for slot := range p.sessions {
		machine := &Machine{Slots: 2, InputBytes: 2, TickRate: 60, Start: new(ledger), New: func() State { return &ledger{emit: emit} }}
		p.sessions[slot] = New(Config{Machine: machine})
		p.sessions[slot].Local.FixDelay(2)
		p.sessions[slot].Begin(Term{Epoch: 1, Local: slot, Players: 3})
	}
	return p
}

// mash makes the inputs those of the reference workload.
func (p *pair) mash(seed uint64) {
	var script [2][]byte
	rng := rand.New(rand.NewPCG(seed, 0))
	for slot := range script {
		for value := byte(0); len(script[slot]) < 10_000; value++ {
			script[slot] = append(script[slot], slices.Repeat([]byte{value}, 6+rng.IntN(5))...)
		}
	}
	p.press = func(slot, n int) byte { return script[slot][n] }
}

func (p *pair) run(d time.Duration) {
	for end := p.now + d; p.now < end; p.now += time.Millisecond {
		p.flight = slices.DeleteFunc(p.flight, func(f flying) bool {
			if f.at <= p.now {
				if err := p.sessions[f.to].Peers.Receive(p.now, 1-f.to, f.data); err != nil {
					p.t.Fatal(err)
				}
			}
			return f.at <= p.now
		})
		for slot, s := range p.sessions {
			if p.now >= p.started[slot] && p.now >= s.pace.next {
				p.advance(slot)
			}
		}
	}
}

func (p *pair) advance(slot int) {
	p.sessions[slot].Advance(p.now, func(buf []byte, _ int) []byte {
		p.reads[slot]++
		return append(buf, p.press(slot, p.reads[slot]-1), 0)
	}, func(to int, packet []byte) bool {
		if trip := p.trip(slot); trip >= 0 {
			p.flight = append(p.flight, flying{to, p.now + trip, slices.Clone(packet)})
		}
		return true
	})
}

// checkOffline checks that both have confirmed what was pressed, two frames late.
func (p *pair) checkOffline(atLeast Frame) {
	p.t.Helper()
	for i, s := range p.sessions {
		if _, mismatch := s.Sums.TakeMismatch(); mismatch || s.Confirmed() < atLeast {
			p.t.Fatalf("session %d: %d frames confirmed, mismatch %t", i, s.Confirmed(), mismatch)
		}
		for slot := range p.sessions {
			for n, got := range inputsOf(s, slot)[2:] {
				if got != p.press(slot, n) {
					p.t.Fatalf("session %d has %d for input %d of slot %d, want %d", i, got, n, slot, p.press(slot, n))
				}
			}
		}
	}
}
