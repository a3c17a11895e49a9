package play

import (
	"testing"

	"github.com/hindsight-netplay/hindsight/wasm/internal/input"
	"github.com/hindsight-netplay/hindsight/wasm/internal/stage"
)

func TestPadOnEachDevice(t *testing.T) {
	keys := func(codes ...string) func(*input.Devices) {
		return func(d *input.Devices) {
			for _, code := range codes {
				d.Press(input.Keyboard, code, true)
			}
		}
	}
	gamepad := func(x, y float64, button int) func(*input.Devices) {
		pad := input.Gamepad{Standard: true, Axes: []float64{x, y}, Buttons: make([]float64, 17)}
		pad.Buttons[button] = 1
		return func(d *input.Devices) { d.SetGamepads(map[input.Device]input.Gamepad{0: pad}) }
	}
	for i, c := range []struct {
		do   func(*input.Devices)
		want Pad
		x, y int32
	}{
		{keys("KeyA", "ArrowDown", "Space"), Pad{Left: true, Down: true, A: true}, -1, 1},
		{keys("ArrowLeft", "KeyD", "KeyW", "ShiftRight"), Pad{Left: true, Right: true, Up: true, B: true}, 0, -1},
		{keys("KeyX", "KeyQ"), Pad{B: true}, 0, 0},
		{gamepad(0.9, 0.3, 7), Pad{Right: true, A: true}, 1, 0},
		{gamepad(-0.1, -1, 2), Pad{Up: true, B: true}, 0, -1},
		{gamepad(0, 0, 13), Pad{Down: true}, 0, 1},
		{func(d *input.Devices) { d.Touch(map[string]float64{"left": 1, "b": 1}) }, Pad{Left: true, B: true}, -1, 0},
	} {
		r := stage.NewReader(Options[int32, Pad]{Read: func(p Pad) Pad { return p }, Help: Help{A: "Jump"}}.staged(), 60, stage.NewTrouble())
		c.do(r.Devices.Devices)
		got := r.Tick(nil, 0, 0)
		if x, y := got.Direction(); got != c.want || x != c.x || y != c.y {
			t.Errorf("case %d read %+v, which points to %d, %d", i, got, x, y)
		}
	}
}
