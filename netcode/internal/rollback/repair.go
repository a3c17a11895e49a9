package rollback

import (
	"errors"
	"fmt"

	"github.com/hindsight-netplay/hindsight/netcode/internal/inspect"
)

// Change is what a repair did to the confirmed past.
type Change struct {
	// Frame is the first whose checksum changed, or 0 if none did.
	Frame Frame
	// Fields compares the confirmed state before and after.
	Fields []inspect.Difference
}

// Resimulate rebuilds the confirmed world from the last one that all agreed on.
// It fails if that one is damaged too, and does nothing if it is too old.
func (s *Session) Resimulate() (Change, error) {
	base := s.Sums.base
	if Sum(base.Data) != base.sum {
		return Change{}, errors.New("the last agreed state is damaged")
	}
	if base.Frame < s.Inputs.Oldest() {
		return Change{}, nil
	}
	w := s.machine.NewWorld()
	if err := w.Decode(base.Data); err != nil {
		return Change{}, err
	}
	return s.replace(base.Frame, w), nil
}

// Load replaces the world at a confirmed frame with a peer's, and catches up from
// the inputs. On an error nothing has changed.
func (s *Session) Load(saved Saved) (Change, error) {
	if saved.Frame < s.Inputs.Oldest() || saved.Frame > s.other {
		return Change{}, fmt.Errorf("the inputs that follow frame %d are not held", saved.Frame)
	}
	w, err := s.try(saved)
	if err != nil {
		return Change{}, err
	}
	if !s.Sums.Had(saved) {
		s.marks.undo(s.Sums.base.Frame)
	}
	s.Sums.disown(saved.Frame)
	if s.journal != nil {
		s.journal.Loaded(s, saved.Frame, saved.Data)
	}
	return s.replace(saved.Frame, w), nil
}

// Enter starts a new session at a later frame than 0.
func (s *Session) Enter(saved Saved) error {
	s.cursors, s.exact = cursors{saved.Frame, saved.Frame, saved.Frame}, saved.Frame
	s.Inputs.startAt(saved.Frame)
	_, err := s.Load(saved)
	return err
}

// replace makes w the base, at a confirmed frame, and simulates back up to self.
func (s *Session) replace(frame Frame, w *World) (change Change) {
	before := s.ConfirmedWorld()
	*s.place(s.other) = s.machine.NewWorld()
	*s.place(frame) = w
	s.marks.undo(frame)
	for f := frame; f <= s.other; f++ {
		old := s.Sums.ring[f%ringFrames]
		if f == frame {
			s.Sums.adoptBase(f)
		} else { // The events of confirmed frames have been delivered.
			s.world(f).Follow(s.world(f-1), f-1, s.Inputs.At(f-1), &s.step)
			s.Sums.record(f)
		}
		s.marks.note(f, s.world(f))
		if sum := s.Sums.ring[f%ringFrames]; change.Frame == 0 && old != 0 && sum != 0 && old != sum {
			change.Frame = f
		}
	}
	change.Fields = s.machine.Inspector.Diff(before.State.Value(), s.ConfirmedWorld().State.Value())
	s.redo(s.other, false)
	s.Inputs.takeWrong()
	return change
}
