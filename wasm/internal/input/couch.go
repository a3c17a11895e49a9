package input

import (
	"maps"
	"slices"
	"sync"

	"github.com/hindsight-netplay/hindsight/internal/words"
)

// Label returns what players call a gamepad, a half of the keyboard, or Nothing.
func (d Device) Label() string {
	switch {
	case d >= 0:
		return words.Say("device.gamepad", "number", int(d)+1)
	case d == LeftHalf:
		return words.Say("device.left")
	case d == RightHalf:
		return words.Say("device.right")
	}
	return words.Say("device.none")
}

// Couch shares out a machine's devices among its players, whom it knows by ui.Member.Local. Each
// companion holds a gamepad or a half of the keyboard, and the first player has all the rest.
// It is safe for concurrent use.
type Couch struct {
	// Devices is the first player's.
	*Devices

	mu         sync.Mutex
	companions map[int]*Devices
	// held has each companion's device, from before they are seated.
	held   map[int]Device
	chosen Bindings
	// noKeyboard is set on a phone, whose first player has its screen.
	noKeyboard bool
	numbers    numbering

	connected []Device
	// pressing has the gamepads on which a button is down, and kept those that are the first player's.
	pressing, kept map[Device]bool
	knocks         []Device
}

// NewCouch returns one with a single player.
func NewCouch(controls []Control, tickRate int) *Couch {
	return &Couch{
		Devices: NewDevices(controls, tickRate), companions: map[int]*Devices{}, held: map[int]Device{},
		pressing: map[Device]bool{}, kept: map[Device]bool{},
	}
}

// Of returns a player's devices. Those of one who is not seated have nothing held.
func (c *Couch) Of(local int) *Devices {
	c.mu.Lock()
	defer c.mu.Unlock()
	if local == 0 {
		return c.Devices
	}
	if d := c.companions[local]; d != nil {
		return d
	}
	return NewDevices(c.controls, c.tickRate)
}

// Seat says who the companions are. A new one gets what they were given by Hand, or else a free device.
func (c *Couch) Seat(companions []int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	changed := false
	for local := range c.companions {
		if !slices.Contains(companions, local) {
			c.kept[c.held[local]], changed = true, true // Or its next press would seat them again.
			delete(c.companions, local)
			delete(c.held, local)
		}
	}
	for _, local := range companions {
		if c.companions[local] != nil {
			continue
		}
		if device, given := c.held[local]; !given || c.holder(device) != 0 {
			c.held[local] = c.free()
		}
		c.companions[local], changed = c.sibling(), true
	}
	if changed {
		c.shareOut()
	}
}

func (c *Couch) free() Device {
	for _, device := range slices.Concat([]Device{RightHalf}, c.connected, []Device{LeftHalf}) {
		switch {
		case c.holder(device) != 0:
		case device >= 0 && !c.kept[device]:
			return device
		case device < 0 && !c.noKeyboard && (c.holder(RightHalf+LeftHalf-device) == 0 || c.firstHasGamepad()):
			return device
		}
	}
	return Nothing
}

func (c *Couch) firstHasGamepad() bool {
	return slices.ContainsFunc(c.connected, func(pad Device) bool { return c.holder(pad) == 0 })
}

// HasKeyboard says whether there is one to share.
func (c *Couch) HasKeyboard(has bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.noKeyboard = !has
}

// Lacking returns a player who has nothing to play with, if there is one.
func (c *Couch) Lacking() (local int, found bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, local := range slices.Sorted(maps.Keys(c.companions)) {
		if device := c.held[local]; !slices.Contains(c.usable(), device) {
			return local, true
		}
	}
	return 0, c.holder(LeftHalf) != 0 && c.holder(RightHalf) != 0 && !c.firstHasGamepad()
}

func (c *Couch) usable() []Device {
	if c.noKeyboard {
		return slices.Clone(c.connected)
	}
	return append([]Device{RightHalf, LeftHalf}, c.connected...)
}

// holder returns the companion who holds a device, or 0.
func (c *Couch) holder(device Device) int {
	for local := range c.companions {
		if c.held[local] == device && device != Nothing {
			return local
		}
	}
	return 0
}

// Hand gives a companion a device. Another who held it gets theirs in exchange.
func (c *Couch) Hand(local int, device Device) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if other := c.holder(device); other != 0 && c.companions[local] != nil {
		c.held[other] = c.held[local]
	}
	c.held[local] = device
	c.shareOut()
}

func (c *Couch) shareOut() {
	c.Devices.Rebind(c.keys(0), c.chosen.Gamepads)
	for local, d := range c.companions {
		d.Rebind(c.keys(local), c.chosen.Gamepads)
	}
}

// keys returns a player's, as Devices.Rebind takes them.
func (c *Couch) keys(local int) map[string][]string {
	with := func(keys, chosen map[string][]string) map[string][]string {
		maps.Copy(keys, chosen)
		return keys
	}
	switch left, right := c.holder(LeftHalf), c.holder(RightHalf); {
	case local == 0 && left == 0 && right == 0:
		return c.chosen.Keyboard
	case local == left:
		return with(leftHalf.layout(c.controls, local == 0), c.chosen.Left)
	case local == right:
		return with(rightHalf.layout(c.controls, local == 0), c.chosen.Right)
	}
	return half{}.layout(c.controls, local == 0)
}

// Place is what one player has. Its twin is in web/page/types.d.ts.
type Place struct {
	Local int `json:"local"`
	// Device is Keyboard for the first player.
	Device Device `json:"device"`
	// Half is "left" or "right" for one who has a half of the keyboard.
	Half string `json:"half"`
	// Keys has those of each part, by its ID. It is nil for a player with the whole keyboard.
	Keys map[string][]string `json:"keys"`
}

// Places returns the first player's, and then each companion's.
func (c *Couch) Places() []Place {
	c.mu.Lock()
	defer c.mu.Unlock()
	places := []Place{{Device: Keyboard}}
	if c.holder(LeftHalf) != 0 || c.holder(RightHalf) != 0 {
		places[0].Keys, places[0].Half = c.keys(0), c.halfOf(0)
	}
	for _, local := range slices.Sorted(maps.Keys(c.companions)) {
		places = append(places, Place{local, c.held[local], c.halfOf(local), c.keys(local)})
	}
	return places
}

func (c *Couch) halfOf(local int) string {
	switch local {
	case c.holder(LeftHalf):
		return "left"
	case c.holder(RightHalf):
		return "right"
	}
	return ""
}

// Choices returns what a companion could hold.
func (c *Couch) Choices() []Device {
	c.mu.Lock()
	defer c.mu.Unlock()
	devices := c.usable()
	for local := range c.companions {
		devices = append(devices, c.held[local]) // It may be unplugged.
	}
	slices.Sort(devices)
	return slices.Compact(devices)
}

// TakeKnock returns a gamepad that nobody uses, and on which a button has been pressed. Unless
// the caller now hands it to a companion, it is the first player's from then on.
func (c *Couch) TakeKnock() (_ Device, knocked bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.knocks) == 0 {
		return Nothing, false
	}
	device := c.knocks[0]
	c.knocks = c.knocks[1:]
	return device, true
}

// SetGamepads is that of Devices, for each player. It takes them by the system's own numbers, or nil while they can't be read.
func (c *Couch) SetGamepads(connected map[Device]Gamepad) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if connected != nil {
		connected = c.numbers.renumber(connected)
		c.connected = slices.Sorted(maps.Keys(connected))
	}
	share := func(local int) map[Device]Gamepad {
		own := maps.Clone(connected)
		maps.DeleteFunc(own, func(device Device, _ Gamepad) bool { return c.holder(device) != local })
		return own
	}
	c.Devices.SetGamepads(share(0))
	for local, d := range c.companions {
		d.SetGamepads(share(local))
	}
	for _, device := range c.connected {
		pressed := c.Devices.anyButton(device)
		if pressed && !c.pressing[device] && !c.kept[device] {
			c.knocks, c.kept[device] = append(c.knocks, device), true
		}
		c.pressing[device] = pressed
	}
}

// Bindings has what the players have chosen for each kind of device, as Devices.Rebind takes it.
type Bindings struct{ Keyboard, Left, Right, Gamepads map[string][]string }

// Rebind is that of Devices.
func (c *Couch) Rebind(keys Bindings) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.chosen = keys
	c.shareOut()
}

func (c *Couch) each(do func(*Devices)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	do(c.Devices)
	for _, d := range c.companions {
		do(d)
	}
}

// Press is that of Devices, for each player.
func (c *Couch) Press(device Device, code string, down bool) {
	c.each(func(d *Devices) { d.Press(device, code, down) })
}

// Release is that of Devices, for each player.
func (c *Couch) Release() { c.each((*Devices).Release) }

// Resize is that of Devices, for each player.
func (c *Couch) Resize(width, height int) { c.each(func(d *Devices) { d.Resize(width, height) }) }

// Binds is that of Devices, for any player.
func (c *Couch) Binds(code string) (bound bool) {
	c.each(func(d *Devices) { bound = bound || d.Binds(code) })
	return bound
}
