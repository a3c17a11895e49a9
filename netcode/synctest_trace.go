package netcode

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
)

// A trace is a match of [SyncTest], for another process to play.
type trace struct {
	Setup    Setup
	Progress [MaxPlayers][]byte
	// Rows has each frame's, encoded.
	Rows [][]byte
	// Sums has the checksum before each row, and after the last.
	Sums []uint64
	// Middle is a world from which the other process plays first, as one who joins does.
	Middle rollback.Saved
}

func newTrace(setup Setup) trace {
	t := trace{Setup: setup}
	for seat, p := range setup.Players {
		t.Progress[seat] = p.Progress
	}
	return t
}

// play steps a world from one frame to another, or until its checksum differs, and returns where it stopped.
func (t *trace) play(m *rollback.Machine, w *rollback.World, from, to rollback.Frame) (_ *rollback.World, frame rollback.Frame, same bool) {
	var step rollback.Step
	for next := m.NewWorld(); ; from++ {
		if same = rollback.Sum(w.Append(nil)) == t.Sums[from]; !same || from == to {
			return w, from, same
		}
		rows, err := m.ParseRows(t.Rows[from])
		if err != nil || rows.First != from || rows.End != from+1 {
			return w, from, false
		}
		next.Follow(w, from, rows.At(from), &step)
		w, next = next, w
	}
}

// A deviation is the first world that the other process came to, and this one did not.
type deviation struct {
	rollback.Saved
	// From is the frame that it played from.
	From  rollback.Frame
	Panic string
}

// FollowTrace is the other end of [SyncOptions.Elsewhere]. Call it in a process that has not played
// the game yet, and only with a trace that the same program has made.
func FollowTrace[S, I any](g Game[S, I], data []byte) ([]byte, error) {
	var t trace
	if err := json.Unmarshal(data, &t); err != nil {
		return nil, fmt.Errorf("that is no trace of SyncTest: %w", err)
	}
	if len(t.Sums) != len(t.Rows)+1 || t.Middle.Frame < 0 || int(t.Middle.Frame) > len(t.Rows) {
		return nil, errors.New("that is no trace of SyncTest")
	}
	r, err := g.compile()
	if err != nil {
		return nil, err
	}
	for seat := range min(len(t.Setup.Players), MaxPlayers) {
		t.Setup.Players[seat].Progress = t.Progress[seat]
	}
	m, err := r.machine(t.Setup)
	if err != nil {
		return nil, err
	}
	joined := m.NewWorld()
	if err := joined.Decode(t.Middle.Data); err != nil {
		return nil, fmt.Errorf("a state does not load there, as when Game.Types or Game.Constants is made in a map's order: %w", err)
	}
	var found []deviation
	for _, start := range []struct {
		world *rollback.World
		frame rollback.Frame
	}{{joined, t.Middle.Frame}, {m.NewWorld(), 0}} {
		if w, frame, same := t.play(m, start.world, start.frame, rollback.Frame(len(t.Rows))); !same {
			found = append(found, deviation{rollback.Saved{Frame: frame, Data: w.Append(nil)}, start.frame, w.Panic})
		}
	}
	return json.Marshal(found)
}

// checkElsewhere has other processes play the match. A small map often has the same order in two,
// so several play the start of the first match.
func (r syncRun[S, I]) checkElsewhere(t trace, elsewhere func([]byte) ([]byte, error), isFirst bool) error {
	const processes, startFrames = 8, 30
	err := r.compareElsewhere(t, elsewhere)
	frames := min(len(t.Rows), startFrames)
	t.Rows, t.Sums = t.Rows[:frames], t.Sums[:frames+1]
	for i := 1; isFirst && i < processes && err == nil; i++ {
		err = r.compareElsewhere(t, elsewhere)
	}
	return err
}

func (r syncRun[S, I]) compareElsewhere(t trace, elsewhere func([]byte) ([]byte, error)) error {
	m, err := r.machine(r.setup)
	if err != nil {
		return err
	}
	middle, frame, same := t.play(m, m.NewWorld(), 0, rollback.Frame(len(t.Rows)/2))
	if !same {
		return fmt.Errorf("at frame %d: the state differs when the match is played again: %s", frame, r.syncAdvice())
	}
	t.Middle = rollback.Saved{Frame: frame, Data: middle.Append(nil)}
	var found []deviation
	data, err := json.Marshal(t)
	if err == nil {
		data, err = elsewhere(data)
	}
	if err == nil {
		err = json.Unmarshal(data, &found)
	}
	if err != nil {
		return fmt.Errorf("in a second process: %w", err)
	}
	if len(found) == 0 {
		return nil
	}
	if d := found[len(found)-1]; d.Frame == 0 {
		return r.explainDeviation(m, t, d)
	}
	return r.explainDeviation(m, t, found[0])
}

func (r syncRun[S, I]) explainDeviation(m *rollback.Machine, t trace, d deviation) error {
	where, advice := "a second process", "what the game loads or works out at start-up must not depend on a map's order, a clock or rand's own functions"
	if d.From > 0 {
		where = fmt.Sprintf("a second process that joined at frame %d", d.From)
	}
	if d.Frame > 0 {
		advice = "the rules keep or read something outside the state. A cache belongs in the state, and " + advice
	}
	what := "the state differs in " + where
	mine, _, _ := t.play(m, m.NewWorld(), 0, d.Frame)
	if theirs := m.NewWorld(); d.Panic != "" {
		what = fmt.Sprintf("the game panicked in %s, with %q", where, d.Panic)
	} else if theirs.Decode(d.Data) == nil {
		if diff := r.inspector.Diff(theirs.State.Value(), mine.State.Value()); len(diff) > 0 {
			what = fmt.Sprintf("%s is %s in %s but %s in this one", diff[0].Field, diff[0].Got, where, diff[0].Want)
		}
	}
	return fmt.Errorf("at frame %d: %s: %s", d.Frame, what, advice)
}
