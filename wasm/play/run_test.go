package play

import (
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

var counter = netcode.Game[int32, Pad]{ID: "counter/1", Start: func(netcode.Setup) int32 { return 0 }, Step: func(s *int32, _ *netcode.Frame[Pad]) { *s++ }}

func TestRunNamesWhatIsWrong(t *testing.T) {
	read, draw := func(p Pad) Pad { return p }, func(*ebiten.Image, *ui.Scene[int32]) {}
	declare := func(controls ...Control) Options[int32, Pad] {
		return Options[int32, Pad]{Draw: draw, Controls: controls, ReadControls: func(*Reading, *int32, int) Pad { return Pad{} }}
	}
	for want, opts := range map[string]Options[int32, Pad]{
		"ReadControls alone":        {Read: read, Draw: draw, Controls: []Control{&Button{Label: "Fire"}}},
		"SoundFiles[3]":             {Read: read, Draw: draw, SoundFiles: map[int][]byte{3: []byte("ID3")}},
		"Controls[0] is nil":        declare((*Stick)(nil)),
		"Controls[1] needs a Label": declare(&Button{Label: "Fire"}, &Trigger{Label: "Fire"}),
		`the key "ControlLeft"`:     declare(&Button{Label: "Fire", Keys: []ebiten.Key{ebiten.KeyControlLeft}}),
		"only one Pointer":          declare(&Pointer{Label: "a"}, &Pointer{Label: "b"}),
		"set NoTouch":               declare(&Stick{Label: "a"}, &Stick{Label: "b"}, &Stick{Label: "c"}),
		"Options.Read":              {Draw: draw},
		"Options.Draw":              {Read: read},
		"Width and Height":          {Read: read, Draw: draw, Width: 320},
	} {
		if err := Run(counter, opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error that names %s", err, want)
		}
	}

	type state struct{ OnHit chan int }
	err := Run(netcode.Game[state, Pad]{
		ID: "bad/1", Start: func(netcode.Setup) state { return state{} }, Step: func(*state, *netcode.Frame[Pad]) {},
	}, Options[state, Pad]{})
	if err == nil || !strings.Contains(err.Error(), "OnHit") {
		t.Errorf("got %v, want an error that names the field", err)
	}
}
