package rollback

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/hindsight-netplay/hindsight/netcode/internal/inspect"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// Frame is the number of a frame. As a cursor it counts the frames before it.
type Frame = wire.Frame

const (
	// MaxSlots is the most players in a match.
	MaxSlots = 8
	// MaxInputBytes bounds an input.
	MaxInputBytes = 32
	// MaxStateBytes bounds a game's encoded state.
	MaxStateBytes = 4 << 20
	// MaxWorldBytes bounds what World.Append writes.
	MaxWorldBytes = MaxStateBytes + refereeBytes + 4 + maxVerdictBytes + maxLineupBytes + maxBooksBytes
)

// Machine is one match of a game, with the game's types erased.
//
// A slot is where a player's input arrives, and stays theirs for the match. A
// seat is whom that input controls. The two are equal until players swap.
type Machine struct {
	Slots int
	// Starters has the slots at first, and unless DropIn is set for good.
	Starters   *Lineup
	DropIn     bool
	InputBytes int
	// InputFields has the size of each integer in an input. The default is single bytes.
	InputFields []int
	TickRate    int
	// Predict, if set, writes the input that is likely to follow two others. The default is
	// that the last one repeats.
	Predict func(next, beforeLast, last []byte)
	// Start is the state before frame 0. It is only ever copied.
	Start State
	// Commands and Progress say whether the players send those, and Continued is set if one sends a save.
	Commands, Progress bool
	Continued          *Continuation
	// StartWith returns Start as it is with the starters' progress, once that has landed. If Handed
	// is set, Start has had theirs, and no more is waited for.
	StartWith func(progress [MaxSlots][]byte) State
	Handed    [][]byte
	// Score, if set, returns a seat's in a state of a match that the rules have not ended. It does not panic.
	Score func(s State, seat int) int32
	// New returns a state to copy or decode into.
	New func() State
	// Inspector tells how two states differ.
	Inspector inspect.Inspector
}

// Shape returns the layout of the match's input. A cell is a Control and an input.
func (m *Machine) Shape() wire.Shape { return wire.Shape{Slots: m.Slots, CellBytes: 1 + m.InputBytes} }

// ScoreOf returns a seat's in a world, however its match ends.
func (m *Machine) ScoreOf(w *World, seat int) int {
	if m.Score == nil || w.Over == ByRules || w.Over == Crashed {
		return int(w.Scores[seat])
	}
	return int(m.Score(w.State, seat))
}

// Who returns who has a slot in a world, or had it last.
func (m *Machine) Who(w *World, slot int) *Person { return cmp.Or(w.Lineup, m.Starters).In(slot) }

// AppendNames appends the names of those, by seat.
func (m *Machine) AppendNames(names []string, w *World) []string {
	var bySeat [MaxSlots]string
	for slot, seat := range w.SeatOf[:m.Slots] {
		bySeat[seat] = m.Who(w, slot).Name
	}
	return append(names, bySeat[:m.Slots]...)
}

// State is one state of a game. Its methods run an author's code, and may panic.
type State interface {
	CopyFrom(State)
	// Heavy reports whether that took so long that a rollback can't afford it for each frame.
	Heavy() bool
	Step(*Step)
	Append(buf []byte) []byte
	Decode(data []byte) error
	// Value returns a pointer to the author's own type.
	Value() any
}

// Step is the argument and the outcome of State.Step.
type Step struct {
	// Number is what the rules know the Frame by.
	Frame, Number Frame
	// Inputs is by seat, and nil where nobody plays.
	Inputs [MaxSlots][]byte
	// These are set only in a drop-in match. The sets are of seats, and Playing includes Computers.
	Playing, Computers, Departures uint8
	Arrivals                       []Arrival
	Orders                         []Order
	// Progress is by seat. The step adds a seat to Read if it looks at that, and to Replaced if it sets it.
	Progress       [MaxSlots][]byte
	Read, Replaced uint8

	Events, Announced []Event
	Ended             bool
	Winners           uint8
	Scores            [MaxSlots]int32
	Verdict           *Verdict
}

// Event is netcode.Event.
type Event struct {
	Kind, Seat  int
	X, Y, Value int32
}

// World is everything that peers must agree on at one frame.
type World struct {
	Referee
	State State
	// Panic is the game's message, if Over is Crashed, and PanicAt has its lines of source.
	Panic, PanicAt string
	// announced has those of the frame that led here.
	announced []Event
	machine   *Machine
}

// NewWorld returns the world before frame 0.
func (m *Machine) NewWorld() *World {
	w := &World{Referee: m.newReferee(), State: m.New(), machine: m}
	w.State.CopyFrom(m.Start)
	return w
}

// Follow makes w the world that comes of simulating one row from prev, which may
// be w itself. The frame's events are left in step.
//
// A panic in the game ends the match in this world. So a panic on a wrong
// prediction is rolled back, one on a single peer is a desync and gets repaired,
// and one on every peer ends the match for all.
func (w *World) Follow(prev *World, frame Frame, row Row, step *Step) {
	defer w.recover(frame)
	w.Referee, w.Panic, w.PanicAt = prev.Referee, prev.Panic, prev.PanicAt
	step.Frame, step.Number, step.Events, step.Announced, step.Ended, w.announced = frame, frame, step.Events[:0], step.Announced[:0], false, nil
	if w != prev && w.Over != Crashed {
		w.State.CopyFrom(prev.State)
	}
	switch {
	case w.Over != NotOver || !w.admit(w.machine, row.Cells, step):
		return
	case w.Books != nil:
		if !w.land(row, step) {
			return
		}
	case w.Lineup != nil:
		w.seat(w.machine.Slots, row.lineup(), step)
	}
	if w.State.Step(step); w.Books != nil && step.Read|step.Replaced != 0 {
		w.note(step)
	}
	if len(step.Announced) > 0 {
		w.announced = slices.Clone(step.Announced)
		w.announce(w.announced)
	}
	if step.Ended {
		w.Over, w.OverAt, w.Winners, w.Scores = ByRules, frame+1, step.Winners, step.Scores
		w.Verdict = step.Verdict
	}
}

func (w *World) recover(frame Frame) {
	if p := recover(); p != nil {
		w.Over, w.OverAt, w.Panic, w.PanicAt = Crashed, frame, fmt.Sprint(p), panicSite()
	}
}

// panicSite returns the innermost few lines of the panic that its caller has recovered.
func panicSite() string {
	const shown, toThePanic = 3, 3
	var lines []string
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(toThePanic, callers)])
	for f, more := frames.Next(); more && len(lines) < shown; f, more = frames.Next() {
		if !strings.HasPrefix(f.Function, "runtime.") {
			lines = append(lines, fmt.Sprintf("%s:%d", path.Base(f.File), f.Line))
		}
	}
	return strings.Join(lines, " from ")
}

// Append appends the world's encoding, which checksums cover and replays store.
//
//	seats      8 bytes, each slot's seat
//	swapped    byte, a bit for each slot
//	over       byte: an Over, plus 64 if there is an announced sum, and 128 for a verdict
//	winners    byte, a bit for each seat
//	over at    uint32, the frames played
//	scores     8 × int32, by seat
//	announced  uint32, if flagged
//	verdict    if flagged: a byte, 1 for cooperative; then the headline and each
//	           of 8 seats' team, as a length byte and UTF-8
//	lineup     in a drop-in match
//	books      in a match whose players send extras
//	state      the rest, in the game's encoding. A crashed world has none.
func (w *World) Append(buf []byte) (out []byte) {
	out = w.Referee.append(buf)
	if w.Over != Crashed {
		defer w.recover(w.OverAt)
		out = w.State.Append(out)
	}
	return out
}

// Decode overwrites the world with untrusted bytes. On failure the world is spoilt.
func (w *World) Decode(data []byte) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("decoding the state made the game panic: %v", p)
		}
	}()
	r := wire.NewReader(data)
	if w.parse(&r, w.machine.Slots); r.Len() > MaxStateBytes {
		return fmt.Errorf("the state is larger than the limit of %d MiB", MaxStateBytes>>20)
	}
	w.Panic = ""
	if w.Over == Crashed {
		return errors.New("the state is that of a game that crashed")
	}
	if err = r.Err(); err == nil {
		err = w.State.Decode(r.Rest())
	}
	if err != nil {
		return fmt.Errorf("the state does not decode: %w", err)
	}
	return nil
}
