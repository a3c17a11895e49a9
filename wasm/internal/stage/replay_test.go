package stage

import (
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/netsim"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// viewer watches a replay on a clock that only the test moves.
type viewer struct {
	*Replay[int32]
	clock time.Time
}

func record(t *testing.T) []byte {
	t.Helper()
	report, err := netsim.Run(counter, netsim.Config{Players: 2, Frames: 600, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return report.Replay
}

func view(t *testing.T, game netcode.Game[int32, bool], data []byte) *viewer {
	t.Helper()
	v := &viewer{}
	var err error
	if v.Replay, err = OpenReplay(game, data, func() time.Time { return v.clock }); err != nil {
		t.Fatal(err)
	}
	return v
}

// after draws a scene a while later, and returns the moment that it shows, in
// frames, and its number of events.
func (v *viewer) after(d time.Duration) (moment float64, events int) {
	v.clock = v.clock.Add(d)
	v.Scene(func(s *ui.Scene[int32]) {
		moment, events = float64(*s.Previous)+s.Blend*float64(*s.State-*s.Previous), len(s.Events)
	})
	return moment, events
}

func TestReplayPausesSpeedsAndSeeks(t *testing.T) {
	v := view(t, counter, record(t))
	end := v.Status().Frames
	for _, step := range []struct {
		name   string
		do     func()
		wait   time.Duration
		moment float64
		events int
	}{
		{"playing", func() {}, 250 * time.Millisecond, 15, 15},
		{"between two frames", func() {}, 125 * time.Millisecond, 22.5, 8},
		{"paused", func() { v.Pause(true) }, 250 * time.Millisecond, 22.5, 0},
		{"seeking, which makes no sound", func() { v.Seek(300) }, 0, 300, 0},
		{"seeking back", func() { v.Seek(100) }, 0, 100, 0},
		{"twice as fast", func() { v.Speed(2); v.Pause(false) }, 125 * time.Millisecond, 115, 15},
		{"after a hidden minute", func() { v.Speed(1) }, time.Minute, 145, 30},
		{"past the end", func() { v.Seek(1 << 40) }, 250 * time.Millisecond, float64(end), 0},
		{"played again", func() { v.Pause(false) }, 250 * time.Millisecond, 15, 15},
	} {
		step.do()
		if moment, events := v.after(step.wait); moment != step.moment || events != step.events {
			t.Errorf("%s: showed frame %v with %d events, want %v with %d", step.name, moment, events, step.moment, step.events)
		}
	}
}

func TestReplaySaysWhyItStops(t *testing.T) {
	data := record(t)
	cut := view(t, counter, data[:len(data)/2])
	cut.Seek(600)
	if s := cut.Status(); !s.Truncated || !s.Paused || s.Frame == 0 || s.Frame >= 600 || s.Problem != "" {
		t.Errorf("a cut file gave %+v", s)
	}

	changed := counter
	changed.Step = func(s *int32, _ *netcode.Frame[bool]) { *s += 2 }
	wrong := view(t, changed, data)
	wrong.Seek(600)
	if s := wrong.Status(); !s.Paused || s.Problem == "" {
		t.Errorf("other rules gave %+v", s)
	}
}

// counter counts its frames, and emits an event in each.
var counter = netcode.Game[int32, bool]{
	ID: "counter/1", MinPlayers: 1,
	Start: func(netcode.Setup) int32 { return 0 },
	Step: func(s *int32, f *netcode.Frame[bool]) {
		*s++
		f.Emit(netcode.Event{Value: *s})
	},
}.WithDefaults()
