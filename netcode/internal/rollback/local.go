package rollback

import (
	"bytes"
	"math/bits"

	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

const (
	// steadyWait is for how many frames a change of delay waits for a steady input.
	steadyWait = 8
	// A field is an axis in motion if it has changed in so many of the last 8 readings.
	movingChanges = 4
	// fewRuns is how many runs are not worth coding as differences.
	fewRuns = 3
)

// Local turns the input of this peer's players into wide cells, and delays it.
type Local struct {
	inputs *Inputs
	pace   *pace
	*limits
	// attacher is nil unless the players send extras.
	attacher *attacher

	party
	control Control
	// delay is the number of frames between reading an input and playing it. It moves
	// towards wanted, and waited counts the frames since it last could.
	delay, wanted Frame
	waited        int
	// fixed is the player's own choice of delay, or -1.
	fixed   Frame
	adapter delayAdapter

	// cells is a ring like the session's, and the others are scratch space.
	cells, cell, coded, unsent []byte
	// changes has, for each field, a bit for each of the last 8 readings that changed it.
	changes []uint8
}

func (l *Local) cellAt(f Frame) []byte {
	at := int(f&(ringFrames-1)) * l.cellBytes
	return l.cells[at : at+l.cellBytes]
}

// compare reports whether a cell differs from the one before, and whether it does so in a
// button: in a field that is not in motion. A late button is felt, and a late step of
// a motion is not.
func (l *Local) compare(cell, before []byte) (changed, pressed bool) {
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
func (l *Local) SetControl(c Control) { l.control = c }

// FixDelay fixes the input delay, or lets it adapt if frames is negative.
func (l *Local) FixDelay(frames int) {
	if l.fixed = Frame(min(frames, MaxDelay)); frames >= 0 {
		l.wanted = l.fixed
	}
}

// Delay returns the input delay in frames, as it is now.
func (l *Local) Delay() int { return int(l.delay) }

// sample reads the input for one tick, and reports on it as compare does.
//
// A longer delay takes one reading more, and a shorter one drops a reading. Both wait for
// an input that equals the one before, so that a press is held for a frame more or less,
// but never lost or doubled. An input that is never steady is read twice in a tick, or not
// at all, and so every reading is still played once.
func (l *Local) sample(read Read) (changed, pressed bool) {
	ahead := l.inputs.read[l.inputs.term.Local] - l.inputs.at.self
	switch overdue := l.waited >= steadyWait; {
	case ahead > l.wanted && overdue:
	case ahead >= l.wanted:
		changed, pressed = l.take(read, ahead > l.wanted)
	default:
		if changed, pressed = l.take(read, false); !changed || overdue {
			changedToo, pressedToo := l.take(read, false)
			changed, pressed = changed || changedToo, pressed || pressedToo
		}
	}
	l.delay = l.inputs.read[l.inputs.term.Local] - l.inputs.at.self - 1
	if l.waited++; l.delay != ahead || l.delay == l.wanted {
		l.waited = 0
	}
	return changed, pressed
}

// take reads one input.
func (l *Local) take(read Read, dropIfSteady bool) (changed, pressed bool) {
	cell, control := l.cell[:0], l.control
	for _, slot := range l.slots {
		cell, control = read(append(cell, byte(control|Present)), slot), control&WantsStop // Companions don't swap.
	}
	changed, pressed = l.compare(cell, l.cellAt(l.inputs.read[l.inputs.term.Local]-1))
	if l.attacher != nil && l.attacher.attach() {
		changed, pressed = true, true
	}
	if changed || !dropIfSteady {
		copy(l.cellAt(l.inputs.read[l.inputs.term.Local]), cell)
		l.inputs.learn(&l.party, cell)
	}
	return changed, pressed
}

// begin starts this peer's input afresh at a frame, with nothing pressed up to a delay past end.
func (l *Local) begin(first, end Frame) {
	l.party, l.delay = l.inputs.parties[l.inputs.term.Local], l.wanted
	if len(l.cell) != l.cellBytes {
		l.cells, l.cell, l.changes = make([]byte, ringFrames*l.cellBytes), make([]byte, l.cellBytes), make([]uint8, len(l.fields))
	}
	l.inputs.learnIdle(&l.party, end+l.delay)
	for f, idle := first-1, l.inputs.idle(&l.party); f < end+l.delay; f++ {
		copy(l.cellAt(f), idle)
	}
}

// codeCells returns as many local inputs from first up to end as fit in so many bytes: as runs, or as
// differences if those are shorter, or hold more.
func (l *Local) codeCells(first, end Frame, room int) []byte {
	coded, f, runs := l.coded[:0], first, 0
	for ; f < end && len(coded)+2+l.cellBytes <= room; runs++ {
		cell, start := l.cellAt(f), f
		for f++; f < end && bytes.Equal(cell, l.cellAt(f)); {
			f++
		}
		coded = wire.AppendRun(coded, f-start, cell)
	}
	asRuns, toBeat := len(coded), len(coded)
	if f < end {
		toBeat = room
	}
	if many := runs > fewRuns || f < end; many && end-first <= wire.MaxDifferences {
		l.unsent = l.unsent[:0]
		for each := first; each < end; each++ {
			l.unsent = append(l.unsent, l.cellAt(each)...)
		}
		coded = l.fields.AppendDifferences(coded, l.unsent, l.cellBytes)
	}
	if l.coded = coded; len(coded) > asRuns && len(coded)-asRuns < toBeat {
		return coded[asRuns:]
	}
	return coded[:asRuns]
}
