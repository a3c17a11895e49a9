package rollback

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode/internal/plain"
)

// trialFrames is how long a foreign world must run without a panic to be loaded.
const trialFrames = 2 * CheckpointFrames

// Change is what a repair did to the confirmed past.
type Change struct {
	// Frame is the first whose checksum changed, or 0 if none did.
	Frame Frame
	// Fields compares the confirmed state before and after.
	Fields []plain.Difference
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
		row := idle
		if f < s.other {
			row = s.row(f)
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
			s.world(f).Follow(s.world(f-1), s.shape, f-1, s.row(f-1), &s.step)
			s.record(f)
		}
		if sum := s.sums.ring[f%ringFrames]; change.Frame == 0 && old != 0 && sum != 0 && old != sum {
			change.Frame = f
		}
	}
	change.Fields = plain.Diff(before.State.Value(), s.ConfirmedWorld().State.Value())
	s.rewind(s.other)
	s.simulateTo(end)
	s.wrong = never
	return change
}

// DamageAt schedules a call of Damage for when each frame is confirmed.
func (s *Session) DamageAt(frames []Frame) { s.damageAt = slices.Sorted(slices.Values(frames)) }

// Damage flips a bit of the confirmed state, to show and test recovery. It looks
// for one that the game neither rejects nor overwrites at once. Each slot gets its own
// bit, since peers that are damaged alike would still agree.
func (s *Session) Damage(slot int) {
	const attempts = 64
	saved, bit := s.Save(), byte(1)<<(slot&7)
	healthy := s.outlook(saved)
	for at := refereeBytes; at < min(len(saved.Data), refereeBytes+attempts); at++ {
		saved.Data[at] ^= bit
		if damaged := s.outlook(saved); damaged != 0 && damaged != healthy {
			end := s.self
			_ = s.ConfirmedWorld().Decode(s.shape.Slots, saved.Data) // outlook has decoded it
			s.rewind(s.other)
			s.simulateTo(end)
			return
		}
		saved.Data[at] ^= bit
	}
}

// outlook returns the checksum that a world comes to a little later with nobody
// playing, or 0 if it does not get there.
func (s *Session) outlook(saved Saved) uint64 {
	w, err := s.try(saved)
	if err != nil {
		return 0
	}
	var step Step
	for f, row := saved.Frame, make([]byte, s.shape.RowBytes()); f < saved.Frame+trialFrames; f++ {
		w.Follow(w, s.shape, f, row, &step)
	}
	return Sum(w.Append(nil))
}
