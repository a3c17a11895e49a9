package rollback

import "math/rand/v2"

// Decided reports whether the confirmed match looks set to end within so many frames, whatever
// anyone does: as when a game shows its winner for a while before it ends. It plays copies on,
// with no input and with random input, and all must end alike.
func (s *Session) Decided(within Frame) bool {
	const trials, holdFrames = 4, 8
	var (
		first Referee
		step  Step
	)
	w, row, rng := s.machine.NewWorld(), make([]byte, s.shape.RowBytes()), rand.NewChaCha8([32]byte{})
	for trial := range trials {
		prev := s.ConfirmedWorld()
		for f := s.other; f < s.other+within && prev.Over == NotOver; f, prev = f+1, w {
			if trial > 0 && (f-s.other)%holdFrames == 0 {
				_, _ = rng.Read(row) // It never fails.
			}
			for slot := range s.shape.Slots {
				s.shape.Cell(row, slot)[0] = byte(Present)
			}
			w.Follow(prev, s.shape, f, Row{Cells: row}, &step)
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
