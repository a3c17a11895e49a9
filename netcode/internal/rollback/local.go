package rollback

import (
	"bytes"
	"math/bits"
)

const (
	// steadyWait is for how many frames a change of delay waits for a steady input.
	steadyWait = 8
	// A field is an axis in motion if it has changed in so many of the last 8 readings.
	movingChanges = 4
)

// localInput turns the input of this peer's players into wide cells.
type localInput struct {
	party
	control Control
	// delay is the number of frames between reading an input and playing it. It moves
	// towards wanted, and waited counts the frames since it last could.
	delay, wanted Frame
	waited        int
	// fixed is the player's own choice of delay, or -1.
	fixed   Frame
	adapter delayAdapter

	// cells is a ring like the session's, and cell is scratch space.
	cells, cell []byte
	// changes has, for each field, a bit for each of the last 8 readings that changed it.
	changes []uint8
}

func (l *localInput) cellAt(f Frame) []byte {
	at := int(f&(ringFrames-1)) * l.cellBytes
	return l.cells[at : at+l.cellBytes]
}

// compare reports whether a cell differs from the one before, and whether it does so in a
// button: in a field that is not in motion. A late button is felt, and a late step of
// a motion is not.
func (l *localInput) compare(cell, before []byte) (changed, pressed bool) {
	for i, size := range l.fields {
		moving := bits.OnesCount8(l.changes[i]) >= movingChanges
		if l.changes[i] <<= 1; !bytes.Equal(cell[:size], before[:size]) {
			l.changes[i]++
			changed, pressed = true, pressed || !moving
		}
		cell, before = cell[size:], before[size:]
	}
	return changed, pressed
}

// SetControl sets what this player asks of the referee from now on.
func (s *Session) SetControl(c Control) { s.local.control = c }

// FixDelay fixes the input delay, or lets it adapt if frames is negative.
func (s *Session) FixDelay(frames int) {
	if s.local.fixed = Frame(min(frames, MaxDelay)); frames >= 0 {
		s.local.wanted = s.local.fixed
	}
}

// Delay returns the input delay in frames, as it is now.
func (s *Session) Delay() int { return int(s.local.delay) }

// sample reads the input for one tick.
//
// A longer delay takes one reading more, and a shorter one drops a reading. Both wait for
// an input that equals the one before, so that a press is held for a frame more or less,
// but never lost or doubled. An input that is never steady is read twice in a tick, or not
// at all, and so every reading is still played once.
func (s *Session) sample(read Read) {
	l := &s.local
	ahead := s.read[s.term.Local] - s.self
	switch overdue := l.waited >= steadyWait; {
	case ahead > l.wanted && overdue:
	case ahead >= l.wanted:
		s.take(read, ahead > l.wanted)
	case s.take(read, false) || overdue:
		s.take(read, false)
	}
	l.delay = s.read[s.term.Local] - s.self - 1
	if l.waited++; l.delay != ahead || l.delay == l.wanted {
		l.waited = 0
	}
}

// take reads one input, and reports whether it equals the one before.
func (s *Session) take(read Read, dropIfSteady bool) (steady bool) {
	l := &s.local
	cell, control := l.cell[:0], l.control
	for _, slot := range l.slots {
		cell, control = read(append(cell, byte(control|Present)), slot), control&WantsStop // Companions don't swap.
	}
	changed, pressed := l.compare(cell, l.cellAt(s.read[s.term.Local]-1))
	if changed {
		for _, remote := range s.remotes {
			s.peers[remote].change(pressed)
		}
	}
	if changed || !dropIfSteady {
		copy(l.cellAt(s.read[s.term.Local]), cell)
		s.learn(&l.party, cell)
	}
	return !changed
}

// beginLocal starts this peer's input afresh at a frame, with nothing pressed up to a delay past end.
func (s *Session) beginLocal(first, end Frame) {
	l := &s.local
	l.party, l.delay = s.parties[s.term.Local], l.wanted
	if len(l.cell) != l.cellBytes {
		l.cells, l.cell, l.changes = make([]byte, ringFrames*l.cellBytes), make([]byte, l.cellBytes), make([]uint8, len(l.fields))
	}
	s.learnIdle(&l.party, end+l.delay)
	for f, idle := first-1, s.idle(&l.party); f < end+l.delay; f++ {
		copy(l.cellAt(f), idle)
	}
}
