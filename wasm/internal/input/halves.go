package input

import (
	"slices"
	"strings"
)

// half is the keys that one of two people at a keyboard can reach.
type half struct {
	crosses [][4]string
	buttons []string
}

var (
	leftHalf = half{
		[][4]string{{"KeyW", "KeyA", "KeyS", "KeyD"}, {"KeyT", "KeyF", "KeyG", "KeyH"}},
		strings.Fields("Space KeyX KeyC KeyZ KeyQ KeyE KeyR KeyV Digit1 Digit2 Digit3 Digit4 Digit5"),
	}
	rightHalf = half{
		[][4]string{{"ArrowUp", "ArrowLeft", "ArrowDown", "ArrowRight"}, {"KeyI", "KeyJ", "KeyK", "KeyL"}},
		strings.Fields("Period Comma Slash Semicolon Quote KeyM KeyO KeyU Digit0 Digit9 Digit8 Digit7 Digit6"),
	}
)

func isMouse(code string) bool { return strings.HasPrefix(code, "Mouse") }

// layout returns the keys of every part, by its ID, for a player who has only this half. One
// who also has the mouse keeps all that works.
func (h half) layout(controls []Control, hasMouse bool) map[string][]string {
	keys, crosses, buttons := map[string][]string{}, h.crosses, h.buttons
	canPoint := true
	for _, kind := range []Kind{Stick, Pointer} {
		for _, c := range controls {
			switch {
			case c.Kind != kind || kind == Pointer && hasMouse:
			case len(crosses) == 0:
				canPoint = canPoint && kind != Pointer
			default:
				for i, p := range c.Parts {
					keys[p.ID] = []string{crosses[0][i]}
				}
				crosses = crosses[1:]
			}
		}
	}
	for _, c := range controls {
		for _, p := range c.Parts {
			mouse := slices.DeleteFunc(slices.Clone(p.Keys), func(code string) bool { return !isMouse(code) })
			mouseOnly, way := len(mouse) > 0 && len(mouse) == len(p.Keys), direction(p.Keys)
			switch {
			case len(c.Parts) > 1 || mouseOnly && (hasMouse || !canPoint):
			case way >= 0 && len(crosses) > 0:
				keys[p.ID] = []string{crosses[0][way]}
			case len(buttons) > 0:
				keys[p.ID], buttons = []string{buttons[0]}, buttons[1:]
			}
			if !hasMouse {
				mouse = nil
			}
			keys[p.ID] = append(keys[p.ID], mouse...)
		}
	}
	return keys
}

// direction returns the way that a button stands for, if an arrow or one of W A S D works it, or -1.
func direction(keys []string) int {
	for way := range 4 {
		if slices.Contains(keys, rightHalf.crosses[0][way]) || slices.Contains(keys, leftHalf.crosses[0][way]) {
			return way
		}
	}
	return -1
}
