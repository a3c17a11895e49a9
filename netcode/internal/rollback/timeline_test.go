package rollback

import (
	"testing"
	"time"
)

func TestHeavyStateIsSketchedButNeverConfirmedSo(t *testing.T) {
	p := newPair(t, 20*tick, func(_ *ledger, step *Step) { step.Events = append(step.Events, Event{Kind: int(step.Frame)}) })
	p.press = func(_, n int) byte { return byte(min(n, 300)) }
	s := p.sessions[0]
	stateOf := func(w *World) *ledger { return w.State.(*ledger) }
	takeCopies := func() (copies int) {
		for _, w := range s.worlds {
			copies, stateOf(w).copies, stateOf(w).heavy = copies+stateOf(w).copies, 0, true
		}
		return copies
	}
	events, sketched := 0, 0
	for takeCopies(); s.Frame() < 400; {
		confirmed := s.Confirmed()
		p.run(time.Millisecond)
		if copies := takeCopies(); copies > SketchCopies+max(int(s.Confirmed()-confirmed)-1, 0) {
			t.Fatalf("frame %d took %d copies", s.Frame(), copies)
		}
		newest, previous := stateOf(s.World()), stateOf(s.PreviousWorld())
		if stateOf(s.ConfirmedWorld()).sketched || len(newest.inputs) != 2*int(s.Frame()) || len(previous.inputs) != max(len(newest.inputs)-2, 0) {
			t.Fatalf("at frame %d the worlds are wrong", s.Frame())
		}
		if newest.sketched {
			sketched++
		}
		s.TakeEvents(func(e Event) {
			if events++; e.Kind != events-1 {
				t.Fatalf("event %d is %+v", events, e)
			}
		})
	}
	if sketched == 0 || stateOf(s.World()).sketched || events != 400 {
		t.Errorf("the newest world was a sketch %d times and now is %t, after %d events", sketched, stateOf(s.World()).sketched, events)
	}
	if p.run(10 * tick); takeCopies() > 11 {
		t.Error("with no rollback, a frame takes more than one copy")
	}
	p.checkOffline(380)
}
