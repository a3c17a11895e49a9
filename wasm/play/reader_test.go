package play

import (
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/hindsight-netplay/hindsight/wasm/internal/input"
	"github.com/hindsight-netplay/hindsight/wasm/internal/stage"
)

func TestReaderGetsTheControlsTheStateAndTheSeat(t *testing.T) {
	move := &Stick{Label: "Move", Keys: []Cross{WASD}}
	gas := &Trigger{Label: "Gas", Keys: []ebiten.Key{ebiten.KeyDigit1}}
	fire := &Button{Label: "Fire", Mouse: []ebiten.MouseButton{ebiten.MouseButtonRight}}
	aim := &Pointer{Label: "Aim"}
	type all struct {
		move          Tilt
		gas           int8
		held, pressed bool
		aim           Point
		from          int
	}
	r := stage.NewReader(Options[int, all]{
		Controls: []Control{move, gas, fire, aim},
		ReadControls: func(r *Reading, state *int, seat int) all {
			at, _ := r.Point(aim)
			return all{r.Tilt(move), r.Pull(gas), r.Held(fire), r.Pressed(fire), at, *state + seat}
		},
	}.staged(), 60, stage.NewTrouble())
	r.Devices.Resize(100, 100)
	r.Devices.Point(30, 40)
	for _, code := range []string{"KeyW", "Digit1", "Mouse2"} {
		r.Devices.Press(input.Keyboard, code, true)
	}
	want := all{Tilt{0, -Full}, Full, true, true, Point{30, 40}, 12}
	if got := r.Tick(new(10), 2, 0); got != want {
		t.Errorf("read %+v", got)
	}
	if want.pressed = false; r.Tick(new(10), 2, 0) != want {
		t.Errorf("then it read %+v", r.Tick(new(10), 2, 0))
	}
}

func TestUndeclaredControlIsReportedOnce(t *testing.T) {
	trouble := stage.NewTrouble()
	r := stage.NewReader(Options[int, bool]{
		ReadControls: func(r *Reading, _ *int, _ int) bool { return !r.Held(&Button{Label: "Jump"}) },
	}.staged(), 60, trouble)
	first, second := r.Tick(nil, 0, 0), r.Tick(nil, 0, 0)
	if first || second || len(trouble.Texts) != 1 {
		t.Fatalf("the input is not zero, or there are %d reports", len(trouble.Texts))
	}
	if text := <-trouble.Texts; !strings.Contains(text, `"Jump" is not in Options.Controls`) {
		t.Errorf("the player was told %q", text)
	}
}
