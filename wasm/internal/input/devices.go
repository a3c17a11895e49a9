package input

import (
	"slices"
	"sync"
)

// threshold is how far something analog must go to count as held.
const threshold = 0.4

// A Device tells apart things that have the same codes.
type Device int

// Gamepads are numbered from 0.
const (
	Keyboard Device = -1 - iota // with the mouse
	Finger                      // on the game's picture, where it acts as a mouse
	Thumbs                      // on the page's touch controls, whose codes are the parts' IDs
	// The rest are only for a [Couch] to hand out.
	LeftHalf
	RightHalf
	Nothing
)

type source struct {
	device Device
	code   string
}

// part is the state of a [Part].
type part struct {
	sources map[source]float64 // those that work it now
	// pressed is how far it went as it became held, if it has since the last reading.
	pressed float64
}

func (p *part) value() (most float64) {
	for _, value := range p.sources {
		most = max(most, value)
	}
	return most
}

func (p *part) set(from source, value float64) {
	wasHeld := p.value() > threshold
	if p.sources[from] = value; value == 0 {
		delete(p.sources, from)
	}
	if !wasHeld && value > threshold {
		p.pressed = value
	}
}

// Devices gathers what happens as it happens, for the next tick to read. It is safe for
// concurrent use.
type Devices struct {
	controls []Control
	tickRate int

	mu       sync.Mutex
	parts    [][]part // by control
	byID     map[string]*part
	byCode   map[string][]*part
	gamepads map[Device]*gamepad
	pointer  pointer
	reading  Reading
}

// NewDevices returns devices on which nothing is held, with the controls' own keys.
func NewDevices(controls []Control, tickRate int) *Devices {
	d := &Devices{
		controls: controls, tickRate: tickRate, byID: map[string]*part{}, gamepads: map[Device]*gamepad{},
		reading: Reading{Values: make([]Value, len(controls))},
	}
	for _, control := range controls {
		parts := make([]part, len(control.Parts))
		for i, declared := range control.Parts {
			parts[i].sources = map[source]float64{}
			d.byID[declared.ID] = &parts[i]
		}
		d.parts = append(d.parts, parts)
	}
	d.Rebind(nil, nil)
	return d
}

// sibling returns devices for another player at the same screen.
func (d *Devices) sibling() *Devices {
	d.mu.Lock()
	defer d.mu.Unlock()
	other := NewDevices(d.controls, d.tickRate)
	other.pointer.width, other.pointer.height = d.pointer.width, d.pointer.height
	return other
}

// Rebind gives parts the keys and the gamepad's codes that a player has chosen, by their IDs. Other parts get their own.
func (d *Devices) Rebind(keys, gamepad map[string][]string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.release()
	d.byCode = map[string][]*part{}
	bind := func(p *part, codes ...string) {
		for _, code := range codes {
			d.byCode[code] = append(d.byCode[code], p)
		}
	}
	buttons := 0
	for _, control := range d.controls {
		for _, declared := range control.Parts {
			p := d.byID[declared.ID]
			chosen, changed := keys[declared.ID]
			if !changed {
				chosen = declared.Keys
			}
			bind(p, chosen...)
			own := slices.Clip(declared.Gamepad)
			if len(control.Parts) == 1 && len(own) > 0 {
				own, buttons = append(own, unmappedCode(buttons)), buttons+1
			}
			if chosen, changed = gamepad[declared.ID]; !changed {
				chosen = own
			}
			bind(p, chosen...)
		}
	}
	for _, p := range d.byCode["Shift"] {
		bind(p, "ShiftLeft", "ShiftRight")
	}
}

// Binds reports whether a code works any control.
func (d *Devices) Binds(code string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return len(d.byCode[code]) > 0
}

// Press records that a key or a mouse button is down, or up.
func (d *Devices) Press(device Device, code string, down bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	value := 0.0
	if down {
		value = 1
	}
	d.set(source{device, code}, value)
}

// Touch records how far thumbs work each part, from 0 to 1, by its ID.
func (d *Devices) Touch(values map[string]float64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for id, p := range d.byID {
		p.set(source{Thumbs, id}, values[id])
	}
}

func (d *Devices) set(from source, value float64) {
	for _, p := range d.byCode[from.code] {
		p.set(from, value)
	}
}

// Release lets go of everything. The pointer stays where it is.
func (d *Devices) Release() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.release()
}

func (d *Devices) release() {
	for _, p := range d.byID {
		clear(p.sources)
		p.pressed = 0
	}
	for _, pad := range d.gamepads {
		pad.forget()
	}
}
