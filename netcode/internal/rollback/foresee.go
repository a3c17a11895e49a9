package rollback

import "math/rand/v2"

// Decided reports whether the confirmed match looks set to end within so many frames, whatever
// anyone does: as when a game shows its winner for a while before it ends. It plays copies on,
// with no input and with random input, and all must end alike.
func (t *Timeline) Decided(within Frame) bool {
	const trials, holdFrames = 4, 8
	var (
		first Referee
		step  Step
	)
	w, row, rng := t.machine.NewWorld(), make([]byte, t.inputs.shape.RowBytes()), rand.NewChaCha8([32]byte{})
	for trial := range trials {
		prev := t.ConfirmedWorld()
		for f := t.other; f < t.other+within && prev.Over == NotOver; f, prev = f+1, w {
			if trial > 0 && (f-t.other)%holdFrames == 0 {
				_, _ = rng.Read(row) // It never fails.
			}
			for slot := range t.inputs.shape.Slots {
				t.inputs.shape.Cell(row, slot)[0] = byte(Present)
			}
			w.Follow(prev, f, Row{Cells: row}, &step)
		}
		if trial == 0 {
			first = prev.Referee
		}
		if prev.Over != ByRules || prev.OverAt != first.OverAt || prev.Winners != first.Winners {
			return false
		}
	}
	return true
}
