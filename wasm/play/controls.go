package play

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/hindsight-netplay/hindsight/wasm/internal/input"
	"github.com/hindsight-netplay/hindsight/wasm/internal/stage"
)

// A Control is a [*Button], a [*Trigger], a [*Stick] or a [*Pointer]. The help, the touch
// controls and the screen for changing keys are all made from a game's controls.
//
// Each needs a label of its own, such as "Fire", under which a player's keys are stored. Keys go
// by their place on the keyboard, so W A S D form a cross in every layout. Escape, Tab,
// Control, Alt and Meta belong to the page and the browser.
type Control interface {
	describe() input.Control
}

// Button is a control that is up or down.
type Button struct {
	Label   string
	Keys    []ebiten.Key
	Mouse   []ebiten.MouseButton
	Gamepad []ebiten.StandardGamepadButton
	// NoTouch leaves out its button on a touch screen.
	NoTouch bool
}

// Trigger is a control that a gamepad can pull part of the way. Anything else pulls it fully.
type Trigger Button

// Stick is a control that tilts in any direction. On a touch screen, a game's first stick
// is under the left thumb and its second under the right.
type Stick struct {
	Label   string
	Keys    []Cross
	Gamepad GamepadSticks
	// NoTouch leaves out its stick on a touch screen.
	NoTouch bool
}

// Pointer is a place on the screen, which follows the mouse. A game has at most one. Unless
// NoTouch is set, a finger on the picture moves it and holds the left mouse button. Keys and
// Gamepad steer it, so a game that gives those should draw it.
type Pointer Stick

// Cross is four keys that stand for a stick.
type Cross struct{ Up, Left, Down, Right ebiten.Key }

// The usual crosses.
var (
	WASD   = Cross{ebiten.KeyW, ebiten.KeyA, ebiten.KeyS, ebiten.KeyD}
	Arrows = Cross{ebiten.KeyArrowUp, ebiten.KeyArrowLeft, ebiten.KeyArrowDown, ebiten.KeyArrowRight}
)

// GamepadSticks is a set of the parts of a gamepad that give a direction.
type GamepadSticks uint8

// Combine them with |.
const (
	LeftStick GamepadSticks = 1 << iota
	RightStick
	DirectionPad
)

func (b *Button) describe() input.Control {
	part := input.Part{ID: b.Label, Label: b.Label}
	for _, button := range b.Mouse {
		part.Keys = append(part.Keys, input.MouseCode(int(button)))
	}
	for _, key := range b.Keys {
		part.Keys = append(part.Keys, stage.KeyCode(key))
	}
	for _, button := range b.Gamepad {
		part.Gamepad = append(part.Gamepad, input.ButtonCode(int(button)))
	}
	return input.Control{Kind: input.Button, Label: b.Label, Touch: !b.NoTouch, Parts: []input.Part{part}}
}

func (t *Trigger) describe() input.Control {
	control := (*Button)(t).describe()
	control.Kind = input.Trigger
	return control
}

func (s *Stick) describe() input.Control {
	parts := make([]input.Part, 4)
	for i, direction := range [...]string{"up", "left", "down", "right"} {
		parts[i] = input.Part{ID: s.Label + " " + direction, Label: s.Label}
		for _, cross := range s.Keys {
			parts[i].Keys = append(parts[i].Keys, stage.KeyCode([...]ebiten.Key{cross.Up, cross.Left, cross.Down, cross.Right}[i]))
		}
		for stick, codes := range gamepadDirections {
			if s.Gamepad>>stick&1 != 0 {
				parts[i].Gamepad = append(parts[i].Gamepad, codes[i])
			}
		}
	}
	return input.Control{Kind: input.Stick, Label: s.Label, Touch: !s.NoTouch, Parts: parts}
}

// gamepadDirections has the codes of each of GamepadSticks.
var gamepadDirections = [...][4]string{
	{"Axis1-", "Axis0-", "Axis1+", "Axis0+"},
	{"Axis3-", "Axis2-", "Axis3+", "Axis2+"},
	{"Button12", "Button14", "Button13", "Button15"},
}

func (p *Pointer) describe() input.Control {
	control := (*Stick)(p).describe()
	control.Kind = input.Pointer
	return control
}

func checkControls(controls []Control) error {
	var labels []string
	sticks, pointers := 0, 0
	for i, declared := range controls {
		if declared == nil || reflect.ValueOf(declared).IsNil() {
			return fmt.Errorf("play: Options.Controls[%d] is nil", i)
		}
		control := declared.describe()
		if strings.TrimSpace(control.Label) == "" || slices.Contains(labels, control.Label) {
			return fmt.Errorf("play: Options.Controls[%d] needs a Label that no other control has", i)
		}
		labels = append(labels, control.Label)
		for _, part := range control.Parts {
			if at := slices.IndexFunc(part.Keys, reserved); at >= 0 {
				return fmt.Errorf("play: the control %q can't have the key %q, which the page or the browser needs", control.Label, part.Keys[at])
			}
		}
		switch {
		case control.Kind == input.Pointer:
			pointers++
		case control.Kind == input.Stick && control.Touch:
			sticks++
		}
	}
	switch {
	case pointers > 1:
		return errors.New("play: Options.Controls can have only one Pointer")
	case sticks > 2:
		return errors.New("play: a touch screen has room for two sticks: set NoTouch on the others")
	}
	return nil
}

// reserved has a twin in web/page/input/keys.js.
func reserved(code string) bool {
	return slices.ContainsFunc([]string{"Escape", "Tab", "Control", "Alt", "Meta"}, func(name string) bool { return strings.HasPrefix(code, name) })
}
