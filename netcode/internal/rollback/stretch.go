package rollback

// Stretch is some final frames: their rows, and the checksum after them, or 0 if that is
// not agreed.
type Stretch struct {
	Rows []byte
	Sum  uint64
}

// Stretch returns the confirmed frames from one that is still held towards another, as far as about
// so many bytes go, and their end.
func (c *Checksums) Stretch(first, last Frame, bytes int) (_ Stretch, end Frame) {
	fit := first + Frame(bytes/(c.inputs.shape.RowBytes()+c.inputs.shape.Slots))
	end = max(min(last, fit-fit%CheckpointFrames), first)
	if cut := c.inputs.Within(first, end, bytes); cut < end {
		end = min(end, cut+CheckpointFrames-1-(cut-1)%CheckpointFrames)
	}
	stretch := Stretch{Rows: c.inputs.AppendRows(nil, first, end)}
	if end <= c.base.Frame {
		stretch.Sum = c.SumAt(end)
	}
	return stretch, end
}

// maxReplayed bounds the frames that Replay simulates. It is over four minutes at 240 Hz.
const maxReplayed = 1 << 16

// Replay returns the latest world that stretches lead to from a saved one, or with no data
// from the start. It passes over any that leave a gap, or don't give their checksum.
func (m *Machine) Replay(from Saved, stretches []Stretch) (Saved, error) {
	world, trial, spare := m.NewWorld(), m.NewWorld(), m.NewWorld()
	if len(from.Data) > 0 || from.Frame > 0 {
		if err := world.Decode(from.Data); err != nil {
			return Saved{}, err
		}
	}
	var step Step
	frame, allowance := from.Frame, Frame(maxReplayed)
	for _, stretch := range stretches {
		rows, err := m.ParseRows(stretch.Rows)
		if continues := err == nil && rows.First <= frame && rows.End > frame; !continues {
			continue
		}
		if allowance -= rows.End - frame; allowance < 0 {
			break
		}
		for f, prev := frame, world; f < rows.End; f, prev = f+1, trial {
			spare.Follow(prev, f, rows.At(f), &step)
			trial, spare = spare, trial
		}
		if trial.Over != Crashed && (stretch.Sum == 0 || Sum(trial.Append(nil)) == stretch.Sum) {
			world, trial, frame = trial, world, rows.End
		}
	}
	return Saved{Frame: frame, Data: world.Append(nil)}, nil
}
