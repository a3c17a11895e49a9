package rollback

import (
	"bytes"
	"time"
)

const (
	// MaxDelay is the longest input delay, in frames.
	MaxDelay = 15

	initialDelay = 2
	// comfortableDelay is the most that adapting picks while rollback can cover
	// the rest of the latency.
	comfortableDelay = 4
	// windowMargin is the part of the window kept free for lost packets.
	windowMargin = 6
	// adaptAfter is for how many frames another delay must look better.
	adaptAfter = 30
)

// localInput turns this player's input into cells.
type localInput struct {
	control Control
	// delay is the number of frames between reading an input and playing it.
	delay Frame
	// fixed is the player's own choice of delay, or -1.
	fixed Frame
	// pressure counts the frames for which a longer, or if negative a shorter,
	// delay has looked better.
	pressure int
	cell     []byte
}

// SetControl sets what this player asks of the referee from now on.
func (s *Session) SetControl(c Control) { s.local.control = c }

// FixDelay fixes the input delay, or lets it adapt if frames is negative.
func (s *Session) FixDelay(frames int) {
	s.local.fixed = Frame(min(frames, MaxDelay))
	if frames >= 0 {
		s.local.delay = s.local.fixed
	}
}

// Delay returns the input delay in frames.
func (s *Session) Delay() int { return int(s.local.delay) }

// sample reads the input for one tick.
//
// A longer delay takes one reading more, and a shorter one drops a reading. Both
// wait for an input that equals the one before, so that a press is held for a frame
// more or less, but never lost or doubled.
func (s *Session) sample(read func([]byte) []byte) {
	s.adaptDelay()
	ahead := s.read[s.term.Local] - s.self
	if steady := s.take(read, ahead > s.local.delay); steady && ahead < s.local.delay {
		s.take(read, false)
	}
}

// take reads one input, and reports whether it equals the one before.
func (s *Session) take(read func([]byte) []byte, dropIfSteady bool) (steady bool) {
	slot := s.term.Local
	cell := read(append(s.local.cell[:0], byte(s.local.control|Present)))
	steady = s.read[slot] > s.floor && bytes.Equal(cell, s.cell(s.read[slot]-1, slot))
	if !steady {
		s.announceChange()
	}
	if !steady || !dropIfSteady {
		s.learn(slot, cell)
	}
	return steady
}

// padLocal fills this player's input up to end with "nothing pressed".
func (s *Session) padLocal(end Frame) {
	if s.term.Kept>>s.term.Local&1 != 0 {
		return
	}
	clear(s.local.cell)
	s.local.cell[0] = byte(Present)
	for s.read[s.term.Local] < end {
		s.learn(s.term.Local, s.local.cell)
	}
}

// adaptDelay moves the delay towards half of the worst one-way latency. The
// other half is left to rollback.
func (s *Session) adaptDelay() {
	l := &s.local
	if l.fixed >= 0 {
		return
	}
	var worst time.Duration
	for slot := range s.shape.Slots {
		if s.term.remote(slot) {
			p := &s.peers[slot]
			if p.rttSamples == 0 {
				return
			}
			worst = max(worst, p.rtt/2+p.jitter)
		}
	}
	latency := Frame((worst + s.pace.tick/2) / s.pace.tick)
	want := min(max(min(latency/2, comfortableDelay), latency+windowMargin-s.window), MaxDelay)
	switch {
	case want > l.delay:
		l.pressure = max(l.pressure, 0) + 1
	case want < l.delay:
		l.pressure = min(l.pressure, 0) - 1
	default:
		l.pressure = 0
	}
	l.delay += Frame(l.pressure / adaptAfter)
	l.pressure %= adaptAfter
}
