package rollback

import (
	"fmt"

	"github.com/hindsight-netplay/hindsight/netcode/internal/inspect"
)

// trialFrames is how long a foreign world must run without a panic to be loaded.
const trialFrames = 2 * CheckpointFrames

// SketchCopies is how many copies a tick makes that rolls a heavy state back, if one frame has become known.
const SketchCopies = 3

// cursors say how far a timeline has come.
type cursors struct {
	// floor is the earliest frame that the rings know of.
	floor, self, other Frame
}

// Timeline is the ring of worlds from the last confirmed one to the newest.
//
// Each frame is stepped on a copy of the world before it. A copy is the same on every peer, down
// to its slices' capacities, and it leaves that world to roll back to. If the state is heavy, a
// rollback only sketches the frames that are still predicted: it steps one copy through them.
// Later ticks work those out again, a few at a time, and only such worlds are ever confirmed.
type Timeline struct {
	machine *Machine
	inputs  *Inputs
	cursors
	worlds []*World
	// exact counts the frames that were not sketched. Of the worlds after it, only the last two are
	// there, or if alone is set the last one.
	exact     Frame
	alone     bool
	step      Step
	events    eventFilter
	corrected bool
}

func newTimeline(m *Machine, inputs *Inputs, window Frame) Timeline {
	t := Timeline{machine: m, inputs: inputs, worlds: make([]*World, window+2), events: eventFilter{life: m.Frames(eventLife)}}
	for i := range t.worlds {
		t.worlds[i] = m.NewWorld()
	}
	return t
}

// Frame counts the frames simulated.
func (t *Timeline) Frame() Frame { return t.self }

// Confirmed counts the frames that rest on no prediction.
func (t *Timeline) Confirmed() Frame { return t.other }

// World returns the newest world. Like every world, it is valid until the next
// call that simulates.
func (t *Timeline) World() *World { return t.world(t.self) }

// PreviousWorld returns the world one frame before World, or World if there is none.
func (t *Timeline) PreviousWorld() *World {
	if t.alone {
		return t.World()
	}
	return t.world(max(t.self-1, t.floor))
}

// ConfirmedWorld returns the world after Confirmed frames.
func (t *Timeline) ConfirmedWorld() *World { return t.world(t.other) }

// TakeCorrected reports whether the past was rewritten since the last call.
func (t *Timeline) TakeCorrected() bool {
	corrected := t.corrected
	t.corrected = false
	return corrected
}

// Save encodes the confirmed world.
func (t *Timeline) Save() Saved {
	return Saved{Frame: t.other, Data: t.ConfirmedWorld().Append(nil)}
}

// Parts hashes each field of the confirmed state.
func (t *Timeline) Parts() []inspect.Part {
	return t.machine.Inspector.Parts(t.ConfirmedWorld().State.Value())
}

// try decodes a world, and checks on a copy that the game can go on from it.
func (t *Timeline) try(saved Saved) (*World, error) {
	w, trial := t.machine.NewWorld(), t.machine.NewWorld()
	if err := w.Decode(saved.Data); err != nil {
		return nil, err
	}
	idle := make([]byte, t.inputs.shape.RowBytes())
	for slot := range t.inputs.shape.Slots {
		t.inputs.shape.Cell(idle, slot)[0] = byte(Present)
	}
	var step Step
	for f, prev := saved.Frame, w; f < max(t.other, saved.Frame+trialFrames); f, prev = f+1, trial {
		row := Row{Cells: idle}
		if f < t.other {
			row = t.inputs.At(f)
		}
		trial.Follow(prev, f, row, &step)
	}
	if trial.Over == Crashed {
		return nil, fmt.Errorf("the state makes the game panic: %s", trial.Panic)
	}
	return w, nil
}

// rewind discards the frames from one on.
func (t *Timeline) rewind(to Frame) {
	t.refine(min(to, t.self))
	t.events.rewind(to)
	t.self, t.exact, t.alone, t.corrected = to, to, false, true
}

// redo simulates the frames from one on again. ticking says that the next frame is due as well.
func (t *Timeline) redo(from Frame, ticking bool) {
	end := t.self
	t.rewind(min(from, t.exact))
	t.simulateTo(end, ticking)
}

func (t *Timeline) simulateTo(end Frame, ticking bool) {
	for known := t.inputs.Known(); t.self < end; {
		// The first predicted frame leaves a world to roll back to, and the last one a world to blend from.
		if f := t.self; f > known && (ticking || f+1 < end) && t.world(f).State.Heavy() {
			t.sketch()
		} else {
			t.simulate()
		}
	}
}

// simulate runs frame self, predicting the input that is not known.
func (t *Timeline) simulate() {
	if t.exact == t.self {
		t.exact++
	}
	t.alone = false
	t.advance(t.world(t.self))
}

// sketch runs frame self on its world itself, which moves up the ring.
func (t *Timeline) sketch() {
	at, next := t.place(t.self), t.place(t.self+1)
	*at, *next = *next, *at
	t.exact, t.alone = min(t.exact, t.self-1), true
	t.advance(*next)
}

func (t *Timeline) advance(from *World) {
	f := t.self
	t.inputs.predictRow(f)
	t.world(f+1).Follow(from, f, t.inputs.At(f), &t.step)
	t.self++
	t.events.filter(f, t.self, t.step.Events)
}

// refine works out the sketched frames up to one. Their events have been delivered.
func (t *Timeline) refine(end Frame) {
	for ; t.exact < end; t.exact++ {
		t.world(t.exact+1).Follow(t.world(t.exact), t.exact, t.inputs.At(t.exact), &t.step)
	}
}

func (t *Timeline) world(f Frame) *World  { return *t.place(f) }
func (t *Timeline) place(f Frame) **World { return &t.worlds[uint32(f)%uint32(len(t.worlds))] }
