package play

import "sync"

// Pad is the controls that a player holds, on whichever device.
//
//	            Keyboard          Gamepad
//	directions  arrows, W A S D   left stick, cross
//	A           Space             bottom button, right trigger
//	B           Shift, X          right or left button, left trigger
//
// The page adds touch buttons. A tap that falls between two ticks counts for
// the next one. Nothing is held while the window is hidden or out of focus.
type Pad struct{ Left, Right, Up, Down, A, B bool }

// Direction returns where the pad points on each axis: -1 for left or up, 1 for
// right or down, and 0 for neither or both.
func (p Pad) Direction() (x, y int32) { return axis(p.Left, p.Right), axis(p.Up, p.Down) }

func axis(less, more bool) int32 {
	switch {
	case less == more:
		return 0
	case less:
		return -1
	}
	return 1
}

// buttons is a Pad as a set.
type buttons uint8

const (
	buttonLeft buttons = 1 << iota
	buttonRight
	buttonUp
	buttonDown
	buttonA
	buttonB
)

func (b buttons) pad() Pad {
	return Pad{
		Left: b&buttonLeft != 0, Right: b&buttonRight != 0,
		Up: b&buttonUp != 0, Down: b&buttonDown != 0,
		A: b&buttonA != 0, B: b&buttonB != 0,
	}
}

func (p Pad) buttons() buttons {
	var b buttons
	for i, held := range [...]bool{p.Left, p.Right, p.Up, p.Down, p.A, p.B} {
		if held {
			b |= 1 << i
		}
	}
	return b
}

// keyButtons goes by a key's place on the keyboard, as KeyboardEvent.code does,
// so that W A S D form a cross in every layout.
var keyButtons = map[string]buttons{
	"ArrowLeft": buttonLeft, "KeyA": buttonLeft,
	"ArrowRight": buttonRight, "KeyD": buttonRight,
	"ArrowUp": buttonUp, "KeyW": buttonUp,
	"ArrowDown": buttonDown, "KeyS": buttonDown,
	"Space":     buttonA,
	"ShiftLeft": buttonB, "ShiftRight": buttonB, "KeyX": buttonB,
}

// gamepadButtons is by index in the W3C's standard layout.
var gamepadButtons = [...]buttons{
	0: buttonA, 1: buttonB, 2: buttonB, 6: buttonB, 7: buttonA,
	12: buttonUp, 13: buttonDown, 14: buttonLeft, 15: buttonRight,
}

// stickButtons returns the directions of a stick whose axes go from -1 to 1.
func stickButtons(x, y float64) buttons {
	const deadZone = 0.4
	return Pad{Left: x < -deadZone, Right: x > deadZone, Up: y < -deadZone, Down: y > deadZone}.buttons()
}

// controls gathers presses as they happen, for the next tick to read. It is
// safe for concurrent use.
type controls struct {
	mu     sync.Mutex
	held   map[string]buttons // by source: a key, the touch buttons, the gamepads
	tapped buttons            // pressed since the last read, if only for a moment
}

// set records what one source holds now.
func (c *controls) set(source string, b buttons) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.held == nil {
		c.held = map[string]buttons{}
	}
	c.tapped |= b &^ c.held[source]
	c.held[source] = b
}

// release lets go of everything.
func (c *controls) release() {
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.held)
	c.tapped = 0
}

// read returns the pad for one tick.
func (c *controls) read() Pad {
	c.mu.Lock()
	defer c.mu.Unlock()
	b := c.tapped
	c.tapped = 0
	for _, held := range c.held {
		b |= held
	}
	return b.pad()
}
