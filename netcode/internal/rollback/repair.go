package rollback

import (
	"errors"
	"fmt"

	"github.com/hindsight-netplay/hindsight/netcode/internal/inspect"
)

// trialFrames is how long a foreign world must run without a panic to be loaded.
const trialFrames = 2 * CheckpointFrames

// Change is what a repair did to the confirmed past.
type Change struct {
	// Frame is the first whose checksum changed, or 0 if none did.
	Frame Frame
	// Fields compares the confirmed state before and after.
	Fields []inspect.Difference
}

// Save encodes the confirmed world.
func (s *Session) Save() Saved {
	return Saved{Frame: s.other, Data: s.ConfirmedWorld().Append(nil)}
}

// Resimulate rebuilds the confirmed world from the last one that all agreed on.
// It fails if that one is damaged too, and does nothing if it is too old.
func (s *Session) Resimulate() (Change, error) {
	base := s.sums.base
	if Sum(base.Data) != base.sum {
		return Change{}, errors.New("the last agreed state is damaged")
	}
	if base.Frame < s.Oldest() {
		return Change{}, nil
	}
	w := s.machine.NewWorld()
	if err := w.Decode(s.shape.Slots, base.Data); err != nil {
		return Change{}, err
	}
	return s.replace(base.Frame, w), nil
}

// Load replaces the world at a confirmed frame with a peer's, and catches up from
// the inputs. On an error nothing has changed.
func (s *Session) Load(saved Saved) (Change, error) {
	if saved.Frame < s.Oldest() || saved.Frame > s.other {
		return Change{}, fmt.Errorf("the inputs that follow frame %d are not held", saved.Frame)
	}
	w, err := s.try(saved)
	if err != nil {
		return Change{}, err
	}
	// The checksums since the base came from the world that is being replaced.
	for i := range s.sums.milestones {
		if m := &s.sums.milestones[i]; m.frame > s.sums.base.Frame {
			m.sum = 0
		}
	}
	for f := max(s.sums.base.Frame+1, s.Oldest()); f < saved.Frame; f++ {
		s.sums.ring[f%ringFrames] = 0
	}
	if s.journal != nil {
		s.journal.Loaded(s, saved.Frame, saved.Data)
	}
	return s.replace(saved.Frame, w), nil
}

// Enter starts a new session at a later frame than 0.
func (s *Session) Enter(saved Saved) error {
	s.floor, s.self, s.other = saved.Frame, saved.Frame, saved.Frame
	for slot := range s.read {
		s.read[slot] = saved.Frame
	}
	_, err := s.Load(saved)
	return err
}

// try decodes a world, and checks on a copy that the game can go on from it.
func (s *Session) try(saved Saved) (*World, error) {
	w, trial := s.machine.NewWorld(), s.machine.NewWorld()
	if err := w.Decode(s.shape.Slots, saved.Data); err != nil {
		return nil, err
	}
	idle := make([]byte, s.shape.RowBytes())
	for slot := range s.shape.Slots {
		s.shape.Cell(idle, slot)[0] = byte(Present)
	}
	var step Step
	for f, prev := saved.Frame, w; f < max(s.other, saved.Frame+trialFrames); f, prev = f+1, trial {
		row := Row{Cells: idle}
		if f < s.other {
			row = s.fullRow(f)
		}
		trial.Follow(prev, s.shape, f, row, &step)
	}
	if trial.Over == Crashed {
		return nil, fmt.Errorf("the state makes the game panic: %s", trial.Panic)
	}
	return w, nil
}

// replace makes w the base, at a confirmed frame, and simulates back up to self.
func (s *Session) replace(frame Frame, w *World) (change Change) {
	end, before := s.self, s.ConfirmedWorld()
	s.worlds[int(s.other)%len(s.worlds)] = s.machine.NewWorld()
	s.worlds[int(frame)%len(s.worlds)] = w
	for f := frame; f <= s.other; f++ {
		old := s.sums.ring[f%ringFrames]
		if f == frame {
			s.adoptBase(f)
		} else { // The events of confirmed frames have been delivered.
			s.world(f).Follow(s.world(f-1), s.shape, f-1, s.fullRow(f-1), &s.step)
			s.record(f)
		}
		if sum := s.sums.ring[f%ringFrames]; change.Frame == 0 && old != 0 && sum != 0 && old != sum {
			change.Frame = f
		}
	}
	change.Fields = s.machine.Inspector.Diff(before.State.Value(), s.ConfirmedWorld().State.Value())
	s.rewind(s.other)
	s.simulateTo(end)
	s.wrong = never
	return change
}

// Parts hashes each field of the confirmed state.
func (s *Session) Parts() []inspect.Part {
	return s.machine.Inspector.Parts(s.ConfirmedWorld().State.Value())
}
