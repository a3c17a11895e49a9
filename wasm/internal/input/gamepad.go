package input

import (
	"math"
	"slices"
	"strconv"
)

// Gamepad is how a gamepad stands.
type Gamepad struct {
	// Standard is set if its axes and buttons are in the order of the W3C's standard layout.
	Standard      bool
	Axes, Buttons []float64
	// Model is the same whenever it is plugged in, and for others of its kind.
	Model string
}

// unmappedCode is that of a button in an unknown layout. The nth works the game's nth button.
func unmappedCode(button int) string { return "Unmapped" + strconv.Itoa(button) }

// gamepad is what is remembered of one.
type gamepad struct {
	standard      bool
	axes, buttons []level
}

// level is an axis or a button.
type level struct {
	// rest is where it stood at first, and moved is set once it has left there.
	rest  float64
	moved bool
	told  float64
}

// follow returns where the level counts as standing, and whether that is news.
func (l *level) follow(value float64) (_ float64, changed bool) {
	const noise = 0.1
	if l.moved = l.moved || math.Abs(value-l.rest) > noise; !l.moved || math.IsNaN(value) {
		value = 0
	}
	changed, l.told = value != l.told, value
	return value, changed
}

func newGamepad(now Gamepad) *gamepad {
	// A wheel's pedal or a throttle rests at one end. Only a standard layout says what is what.
	levels := func(values []float64) (all []level) {
		for _, value := range values {
			all = append(all, level{rest: value, moved: now.Standard})
		}
		return all
	}
	return &gamepad{standard: now.Standard, axes: levels(now.Axes), buttons: levels(now.Buttons)}
}

func (g *gamepad) forget() {
	for _, levels := range [][]level{g.axes, g.buttons} {
		for i := range levels {
			levels[i].told = 0
		}
	}
}

// SetGamepads records the gamepads that are connected, by their numbers.
func (d *Devices) SetGamepads(connected map[Device]Gamepad) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for device, pad := range d.gamepads {
		now, stays := connected[device]
		if !stays || now.Standard != pad.standard || len(now.Axes) != len(pad.axes) || len(now.Buttons) != len(pad.buttons) {
			d.follow(device, pad, Gamepad{Axes: make([]float64, len(pad.axes)), Buttons: make([]float64, len(pad.buttons))})
			delete(d.gamepads, device)
		}
	}
	for device, now := range connected {
		if d.gamepads[device] == nil {
			d.gamepads[device] = newGamepad(now)
		}
		d.follow(device, d.gamepads[device], now)
	}
}

func (d *Devices) follow(device Device, pad *gamepad, now Gamepad) {
	axes, buttonCode := now.Axes, ButtonCode
	if !pad.standard { // Nearly all start with the main stick, and then differ.
		axes, buttonCode = axes[:min(len(axes), 2)], unmappedCode
	}
	for i, value := range axes {
		if value, changed := pad.axes[i].follow(value); changed {
			less, more := AxisCodes(i)
			d.set(source{device, less}, max(-value, 0))
			d.set(source{device, more}, max(value, 0))
		}
	}
	for i, value := range now.Buttons {
		if value, changed := pad.buttons[i].follow(value); changed {
			d.set(source{device, buttonCode(i)}, value)
		}
	}
}

// anyButton reports whether one is down on a gamepad.
func (d *Devices) anyButton(device Device) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	pad := d.gamepads[device]
	return pad != nil && slices.ContainsFunc(pad.buttons, func(l level) bool { return l.told > threshold })
}
