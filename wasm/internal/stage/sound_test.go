package stage

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

type sounded struct {
	kind        int
	pan, volume float64
}

type recordingSpeaker struct{ played []sounded }

func newRecordingSpeaker(*Trouble) speaker { return new(recordingSpeaker) }

func (r *recordingSpeaker) load(map[int]clip) {}
func (r *recordingSpeaker) play(kind int, pan, volume float64) {
	r.played = append(r.played, sounded{kind, pan, volume})
}

func TestSoundHasNoBacklog(t *testing.T) {
	var heard recordingSpeaker
	b := newSoundboard(Config[int32, bool]{
		Sounds: func() map[int][]float32 { return map[int][]float32{1: {0}} }, SoundFiles: map[int][]byte{2: []byte("RIFF")},
	}, &heard)
	now := time.Now()
	b.play(now, &ui.Scene[int32]{})
	one, two := sounded{1, 0, 1}, sounded{2, 0, 1}
	for _, scene := range []struct {
		name  string
		after time.Duration
		muted bool
		kinds []int
		want  []sounded
	}{
		{"each kind once", 50 * time.Millisecond, false, []int{1, 1, 2, 3}, []sounded{one, two}},
		{"muted", 50 * time.Millisecond, true, []int{1}, nil},
		{"unmuted", 50 * time.Millisecond, false, []int{2}, []sounded{two}},
		{"back from a hidden tab", time.Minute, false, []int{1, 2}, nil},
		{"the scene after that", 50 * time.Millisecond, false, []int{1}, []sounded{one}},
	} {
		var events []netcode.Event
		for _, kind := range scene.kinds {
			events = append(events, netcode.Event{Kind: kind})
		}
		now, heard.played = now.Add(scene.after), nil
		b.Muted.Store(scene.muted)
		if b.play(now, &ui.Scene[int32]{Events: events}); !slices.Equal(heard.played, scene.want) {
			t.Errorf("%s: played %v, want %v", scene.name, heard.played, scene.want)
		}
	}
}

func TestMixIsBoundedAndASilentEventHidesNoOther(t *testing.T) {
	var heard recordingSpeaker
	b := newSoundboard(Config[int32, bool]{
		Sounds: func() map[int][]float32 { return map[int][]float32{0: {0}} },
		Mix:    func(e netcode.Event, _ *ui.Scene[int32]) (pan, volume float64) { return float64(e.X), float64(e.Value) },
	}, &heard)
	now := time.Now()
	b.play(now, &ui.Scene[int32]{})
	b.play(now, &ui.Scene[int32]{Events: []netcode.Event{{X: 1}, {X: -7, Value: 3}}})
	if !slices.Equal(heard.played, []sounded{{0, -1, 1}}) {
		t.Errorf("played %v", heard.played)
	}
}
