package rollback

import "slices"

// damage flips a bit of the confirmed state. It looks
// for one that the game neither rejects nor overwrites at once. Each slot gets its own
// bit, since peers that are damaged alike would still agree.
func (t *Timeline) damage(slot int) {
	const attempts = 64
	saved, bit := t.Save(), byte(1)<<(slot&7)
	healthy, stride := t.outlook(saved), 1
	if t.machine.Inspector.Exact { // Its first bytes may all be pointers.
		stride = len(saved.Data)/attempts | 1
	}
	first := len(t.ConfirmedWorld().Referee.append(nil))
	for at := first; at < min(len(saved.Data), first+attempts*stride); at += stride {
		saved.Data[at] ^= bit
		if t.keepsLinks(saved) && !slices.Contains([]uint64{0, healthy}, t.outlook(saved)) {
			_ = t.ConfirmedWorld().Decode(saved.Data) // outlook has decoded it
			t.redo(t.other, false)
			return
		}
		saved.Data[at] ^= bit
	}
}

// keepsLinks reports whether a damaged world has the pointers of the confirmed one. Another
// pointer could close a list into a ring, and the game would then never finish a frame.
func (t *Timeline) keepsLinks(damaged Saved) bool {
	if !t.machine.Inspector.Exact {
		return true
	}
	w := t.machine.NewWorld()
	if w.Decode(damaged.Data) != nil {
		return false
	}
	diff := t.machine.Inspector.Diff(w.State.Value(), t.ConfirmedWorld().State.Value())
	return len(diff) == 1 && diff[0].Number
}

// outlook returns the checksum that a world comes to a little later with nobody
// playing, or 0 if it does not get there.
func (t *Timeline) outlook(saved Saved) uint64 {
	w, err := t.try(saved)
	if err != nil {
		return 0
	}
	var step Step
	for f, row := saved.Frame, make([]byte, t.inputs.shape.RowBytes()); f < saved.Frame+trialFrames; f++ {
		w.Follow(w, f, Row{Cells: row}, &step)
	}
	return Sum(w.Append(nil))
}
