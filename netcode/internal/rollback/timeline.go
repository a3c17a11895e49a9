package rollback

import (
	"fmt"

	"github.com/hindsight-netplay/hindsight/netcode/internal/inspect"
)

// trialFrames is how long a foreign world must run without a panic to be loaded.
const trialFrames = 2 * CheckpointFrames

// cursors say how far a timeline has come.
type cursors struct {
	// floor is the earliest frame that the rings know of.
	floor, self, other Frame
}

// Timeline is the ring of worlds from the last confirmed one to the newest.
type Timeline struct {
	machine *Machine
	inputs  *Inputs
	cursors
	worlds    []*World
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
func (t *Timeline) PreviousWorld() *World { return t.world(max(t.self-1, t.floor)) }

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
	if err := w.Decode(t.inputs.shape.Slots, saved.Data); err != nil {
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
			row = t.inputs.fullRow(f)
		}
		trial.Follow(prev, t.inputs.shape, f, row, &step)
	}
	if trial.Over == Crashed {
		return nil, fmt.Errorf("the state makes the game panic: %s", trial.Panic)
	}
	return w, nil
}

func (t *Timeline) rewind(to Frame) {
	t.events.rewind(to)
	t.self, t.corrected = to, true
}

func (t *Timeline) simulateTo(end Frame) {
	for t.self < end {
		t.simulate()
	}
}

// simulate runs frame self, predicting the input that is not known.
func (t *Timeline) simulate() {
	f := t.self
	t.inputs.predictRow(f)
	t.world(f+1).Follow(t.world(f), t.inputs.shape, f, t.inputs.fullRow(f), &t.step)
	t.self++
	t.events.filter(f, t.self, t.step.Events)
}

func (t *Timeline) world(f Frame) *World { return t.worlds[uint32(f)%uint32(len(t.worlds))] }
