package rollback

import "slices"

// DamageAt schedules a call of Damage for when each frame is confirmed.
func (s *Session) DamageAt(frames []Frame) { s.damageAt = slices.Sorted(slices.Values(frames)) }

// Damage flips a bit of the confirmed state, to show and test recovery. It looks
// for one that the game neither rejects nor overwrites at once. Each slot gets its own
// bit, since peers that are damaged alike would still agree.
func (s *Session) Damage(slot int) {
	const attempts = 64
	saved, bit := s.Save(), byte(1)<<(slot&7)
	healthy, stride := s.outlook(saved), 1
	if s.machine.Inspector.Exact { // Its first bytes may all be pointers.
		stride = len(saved.Data)/attempts | 1
	}
	first := len(s.ConfirmedWorld().Referee.append(nil))
	for at := first; at < min(len(saved.Data), first+attempts*stride); at += stride {
		saved.Data[at] ^= bit
		if s.keepsLinks(saved) && !slices.Contains([]uint64{0, healthy}, s.outlook(saved)) {
			end := s.self
			_ = s.ConfirmedWorld().Decode(s.shape.Slots, saved.Data) // outlook has decoded it
			s.rewind(s.other)
			s.simulateTo(end)
			return
		}
		saved.Data[at] ^= bit
	}
}

// keepsLinks reports whether a damaged world has the pointers of the confirmed one. Another
// pointer could close a list into a ring, and the game would then never finish a frame.
func (s *Session) keepsLinks(damaged Saved) bool {
	if !s.machine.Inspector.Exact {
		return true
	}
	w := s.machine.NewWorld()
	if w.Decode(s.shape.Slots, damaged.Data) != nil {
		return false
	}
	diff := s.machine.Inspector.Diff(w.State.Value(), s.ConfirmedWorld().State.Value())
	return len(diff) == 1 && diff[0].Number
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
		w.Follow(w, s.shape, f, Row{Cells: row}, &step)
	}
	return Sum(w.Append(nil))
}
