package referee

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/replay"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// trial plays a recording by its inputs alone. It loads none of the states in it.
type trial struct {
	file    *replay.File
	setup   netcode.Setup
	machine *rollback.Machine
	audit   *audit
	// needsTwo is set if a room would not play on with one machine.
	needsTwo bool

	// world is nil after a gap.
	world, spare *rollback.World
	step         rollback.Step
	frame, alone wire.Frame
	chunks       []replay.Chunk
	// misled is set if the recorder had the true state, and was given another. doubt is the first thing that was wrong.
	misled bool
	doubt  error
}

// play goes on after a fault, since the vouchers may still say something.
func (t *trial) play() error {
	t.world, t.spare = t.machine.NewWorld(), t.machine.NewWorld()
	for i := range t.file.Len() {
		if c := t.file.Chunk(i); c.World != nil {
			t.compareLoad(c)
		} else if err := t.playRows(c); err != nil {
			return err
		}
	}
	const lastFrames = 240 // A room plays out a match that is as good as over.
	if t.needsTwo && t.alone > t.machine.Frames(lastFrames)+t.audit.slack {
		t.doubtIt("it goes on for %d frames with one player", t.alone)
	}
	return cmp.Or(t.doubt, t.audit.check())
}

func (t *trial) doubtIt(format string, args ...any) {
	if t.doubt == nil {
		t.doubt = fmt.Errorf(format, args...)
	}
}

func (t *trial) compareLoad(c replay.Chunk) {
	if c.First != t.frame {
		t.doubtIt("it lacks the frames from %d to %d", t.frame, c.First)
		t.world, t.frame = nil, c.First
		return
	}
	if data, _ := wire.Unpack(c.World, rollback.MaxWorldBytes); t.doubt == nil && !bytes.Equal(data, t.world.Append(nil)) {
		t.misled = true
		t.doubtIt("at frame %d it loads a state that its inputs do not lead to", t.frame)
	}
}

func (t *trial) playRows(c replay.Chunk) error {
	rows, err := t.machine.ParseRows(c.Rows)
	if err != nil {
		return fmt.Errorf("its input at frame %d is damaged", t.frame)
	}
	for ; t.frame < c.End; t.frame++ {
		row, counts := rows.At(t.frame), t.world != nil && t.world.Over == rollback.NotOver
		if t.world != nil {
			t.world, t.spare = t.spare, t.world
			t.world.Follow(t.spare, t.frame, row, &t.step)
		}
		if present := t.machine.Present(row); counts && present&(present-1) == 0 {
			t.alone++
		}
		t.audit.take(t.frame, row, counts, t.world)
	}
	if t.chunks = append(t.chunks, c); t.doubt == nil && c.Sum != 0 && c.Sum != rollback.Sum(t.world.Append(nil)) {
		t.doubtIt("the game does not reproduce it between frames %d and %d", c.First, c.End)
	}
	return nil
}
