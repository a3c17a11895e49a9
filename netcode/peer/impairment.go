package peer

import (
	"bytes"
	"math/rand/v2"
	"time"
)

// Bounds on an impairment.
const (
	maxLag  = 5 * time.Second
	maxHeld = 4096
)

// impairment delays and drops packets on purpose, in both directions.
type impairment struct {
	delay time.Duration // each way
	loss  float64
	now   func() time.Duration
	held  []heldPacket // oldest first
}

type heldPacket struct {
	due     time.Duration
	data    []byte
	deliver func(now time.Duration, data []byte)
}

func (m *impairment) set(lag time.Duration, loss float64) {
	m.delay, m.loss = min(max(lag, 0), maxLag)/2, loss
}

func (m *impairment) active() bool { return m.delay > 0 || m.loss > 0 }

// hold has release deliver a copy of data later, or never.
func (m *impairment) hold(data []byte, deliver func(now time.Duration, data []byte)) {
	if rand.Float64() < m.loss || len(m.held) == maxHeld {
		return
	}
	m.held = append(m.held, heldPacket{due: m.now() + m.delay, data: bytes.Clone(data), deliver: deliver})
}

// release delivers what is due, and reports whether anything was.
func (m *impairment) release(now time.Duration) (released bool) {
	for len(m.held) > 0 && m.held[0].due <= now {
		packet := m.held[0]
		m.held[0], m.held = heldPacket{}, m.held[1:]
		packet.deliver(now, packet.data)
		released = true
	}
	return released
}

// sooner returns the time of the next release if that is before next.
func (m *impairment) sooner(next time.Duration) time.Duration {
	if len(m.held) > 0 {
		return min(next, m.held[0].due)
	}
	return next
}
