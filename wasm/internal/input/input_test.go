package input

import (
	"math/rand/v2"
	"testing"
)

const (
	move = iota
	cursor
	fire
	gas
)

func directions(id string, keys [4]string, firstAxis int) (parts []Part) {
	left, right := AxisCodes(firstAxis)
	up, down := AxisCodes(firstAxis + 1)
	for i, axis := range []string{up, left, down, right} {
		parts = append(parts, Part{ID: id + keys[i], Keys: keys[i : i+1], Gamepad: []string{axis}})
	}
	return parts
}

func newDevices() *Devices {
	d := NewDevices([]Control{
		move:   {Kind: Stick, Parts: directions("move", [4]string{"KeyW", "KeyA", "KeyS", "KeyD"}, 0)},
		cursor: {Kind: Pointer, Parts: directions("cursor", [4]string{"KeyI", "KeyJ", "KeyK", "KeyL"}, 2)},
		fire:   {Kind: Button, Parts: []Part{{ID: "fire", Keys: []string{"Shift", "Mouse0"}, Gamepad: []string{"Button12"}}}},
		gas:    {Kind: Trigger, Parts: []Part{{ID: "gas", Keys: []string{"Space"}, Gamepad: []string{"Button1"}}}},
	}, 60)
	d.Resize(320, 240)
	return d
}

func (d *Devices) tilt(control int) [2]int8 {
	v := d.Read().Values[control]
	return [2]int8{v.X, v.Y}
}

func (d *Devices) standard(x, y, pull float64) {
	d.SetGamepads(map[Device]Gamepad{0: {Standard: true, Axes: []float64{x, y}, Buttons: []float64{0, pull}}})
}

func TestTapBetweenTicksCountsOnce(t *testing.T) {
	d := newDevices()
	for _, code := range []string{"ShiftRight", "KeyA", "Space"} {
		d.Press(Keyboard, code, true)
		d.Press(Keyboard, code, false)
	}
	if v := d.Read().Values; !v[fire].Held[0] || !v[fire].Pressed[0] || v[move].X != -Full || v[gas].X != Full {
		t.Errorf("the first tick read %+v", v)
	}
	if v := d.Read().Values; v[fire] != (Value{}) || v[move] != (Value{}) || v[gas] != (Value{}) {
		t.Errorf("the second read %+v", v)
	}
}

func TestButtonIsHeldWhileAnythingHoldsIt(t *testing.T) {
	d := newDevices()
	d.Press(Keyboard, "Mouse0", true)
	d.Read()
	d.Press(Finger, "Mouse0", true)
	d.Touch(map[string]float64{"fire": 1})
	d.Press(Keyboard, "Mouse0", false)
	d.Touch(nil)
	if v := d.Read().Values[fire]; !v.Held[0] || v.Pressed[0] {
		t.Errorf("read %+v", v)
	}
	d.Release()
	if v := d.Read().Values[fire]; v != (Value{}) {
		t.Errorf("after a release it read %+v", v)
	}
}

func TestSticksHaveADeadZoneAndReachTheirEdge(t *testing.T) {
	for _, c := range []struct {
		x, y float64
		want [2]int8
	}{
		{0.13, -0.13, [2]int8{0, 0}},
		{0.575, 0, [2]int8{Full / 2, 0}},
		{0, -0.96, [2]int8{0, -Full}},
		{1, 1, [2]int8{45, 45}},
	} {
		d := newDevices()
		if d.standard(c.x, c.y, 0); d.tilt(move) != c.want {
			t.Errorf("%v, %v read as %v, want %v", c.x, c.y, d.tilt(move), c.want)
		}
	}
}

func TestRestingHandChangesNothing(t *testing.T) {
	seed := rand.Uint64()
	random := rand.New(rand.NewPCG(seed, 0))
	for range 200 {
		d := newDevices()
		x, y, pull := 2*random.Float64()-1, 2*random.Float64()-1, random.Float64()
		changes := 0
		var last [2][2]int8
		for range 100 {
			shake := func() float64 { return (random.Float64() - 0.5) / 125 }
			d.standard(x+shake(), y+shake(), pull+shake())
			if now := [2][2]int8{d.tilt(move), d.tilt(gas)}; now != last {
				changes, last = changes+1, now
			}
		}
		// One change is the hand's arrival. A trigger may also settle on its stop.
		if changes > 2 {
			t.Fatalf("seed %d: a hand at %v, %v and %v changed the reading %d times", seed, x, y, pull, changes)
		}
	}
}

func TestUnknownGamepadIsNeutralUntilMoved(t *testing.T) {
	d := newDevices()
	set := func(x float64, buttons map[int]float64) []Value {
		pad := Gamepad{Axes: []float64{x, 0, 1, 1}, Buttons: make([]float64, 16)}
		for i, value := range buttons {
			pad.Buttons[i] = value
		}
		d.SetGamepads(map[Device]Gamepad{3: pad})
		return d.Read().Values
	}
	if v := set(-1, map[int]float64{1: 1}); v[move].X != 0 || v[gas].X != 0 {
		t.Errorf("as it was plugged in it read %+v", v)
	}
	if v := set(1, map[int]float64{12: 1}); v[move].X != Full || v[fire].Held[0] || v[cursor].X != 0 {
		t.Errorf("with its stick moved and its 13th button down it read %+v", v)
	}
	if v := set(-1, map[int]float64{0: 1}); v[move].X != -Full || !v[fire].Held[0] {
		t.Errorf("with its first button down it read %+v", v)
	}
	if d.SetGamepads(nil); d.tilt(move) != [2]int8{} || d.Read().Values[fire].Held[0] {
		t.Error("it holds on after it was unplugged")
	}
}

func TestGamepadIsReadAgainAfterARelease(t *testing.T) {
	d := newDevices()
	d.standard(1, 0, 0)
	d.Release()
	if d.standard(1, 0, 0); d.tilt(move) != [2]int8{Full, 0} {
		t.Errorf("it read %v", d.tilt(move))
	}
}

func TestRebindingReplacesKeysOnly(t *testing.T) {
	d := newDevices()
	d.Press(Keyboard, "Space", true)
	d.Rebind(map[string][]string{"gas": {"KeyQ"}, "gone": {"KeyZ"}}, nil)
	if d.tilt(gas)[0] != 0 || d.Binds("Space") || d.Binds("KeyZ") || !d.Binds("KeyW") || !d.Binds("Button1") {
		t.Error("the wrong codes are bound, or the old key is still held")
	}
	if d.Press(Keyboard, "KeyQ", true); d.tilt(gas)[0] != Full {
		t.Error("the new key does nothing")
	}
}

func TestPointer(t *testing.T) {
	d := newDevices()
	is := func(what string, x, y int, placed bool) {
		t.Helper()
		if r := d.Read(); r.X != x || r.Y != y || r.Placed != placed {
			t.Errorf("%s: %+v, want %d, %d", what, r, x, y)
		}
	}
	is("at first", 0, 0, false)
	d.Press(Keyboard, "KeyL", true)
	is("steered from the middle", 164, 120, true)
	d.Release()
	d.PointInWindow(200, 100, 1000, 480)
	is("in a wide window", 10, 50, true)
	d.PointInWindow(999, -5, 1000, 480)
	is("beside the screen", 319, 0, true)
}

func TestReadingAllocatesNothing(t *testing.T) {
	d := newDevices()
	d.standard(0.5, 0.5, 0.5)
	if n := testing.AllocsPerRun(10, func() { d.Read() }); n != 0 {
		t.Errorf("it allocates %v times", n)
	}
}
