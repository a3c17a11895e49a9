//go:build !js

package desktop

import (
	"image"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/hindsight-netplay/hindsight/wasm/internal/input"
	"github.com/hindsight-netplay/hindsight/wasm/internal/stage"
)

// windowInput keeps devices up with a desktop's window.
type windowInput struct {
	devices *input.Couch
	cursor  image.Point
}

// poll is for Ebitengine's Update, in which even the shortest press shows as held.
func (in *windowInput) poll() {
	if !ebiten.IsFocused() {
		in.devices.Release()
		return
	}
	for key := range ebiten.KeyMax + 1 {
		in.devices.Press(input.Keyboard, stage.KeyCode(key), ebiten.IsKeyPressed(key))
	}
	for button := range ebiten.MouseButtonMax + 1 {
		in.devices.Press(input.Keyboard, input.MouseCode(int(button)), ebiten.IsMouseButtonPressed(button))
	}
	if cursor := image.Pt(ebiten.CursorPosition()); cursor != in.cursor {
		in.cursor = cursor
		in.devices.Point(float64(cursor.X), float64(cursor.Y))
	}
	connected := map[input.Device]input.Gamepad{}
	for _, id := range ebiten.AppendGamepadIDs(nil) {
		connected[input.Device(id)] = pollGamepad(id)
	}
	in.devices.SetGamepads(connected)
}

func pollGamepad(id ebiten.GamepadID) (now input.Gamepad) {
	now.Model = ebiten.GamepadSDLID(id)
	if now.Standard = ebiten.IsStandardGamepadLayoutAvailable(id); now.Standard {
		for axis := range ebiten.StandardGamepadAxisMax + 1 {
			now.Axes = append(now.Axes, ebiten.StandardGamepadAxisValue(id, axis))
		}
		for button := range ebiten.StandardGamepadButtonMax + 1 {
			now.Buttons = append(now.Buttons, ebiten.StandardGamepadButtonValue(id, button))
		}
		return now
	}
	for axis := range ebiten.GamepadAxisCount(id) {
		now.Axes = append(now.Axes, ebiten.GamepadAxisValue(id, axis))
	}
	now.Buttons = make([]float64, ebiten.GamepadButtonCount(id))
	for button := range now.Buttons {
		if ebiten.IsGamepadButtonPressed(id, ebiten.GamepadButton(button)) {
			now.Buttons[button] = 1
		}
	}
	return now
}

// typed returns the text of one Update.
func typed() string {
	const repeatAfter, repeatEvery = 30, 3
	text := string(ebiten.AppendInputChars(nil))
	if held := inpututil.KeyPressDuration(ebiten.KeyBackspace); inpututil.IsKeyJustPressed(ebiten.KeyBackspace) || held > repeatAfter && held%repeatEvery == 0 {
		text += "\b"
	}
	if inpututil.IsKeyJustPressed(ebiten.KeyEnter) || inpututil.IsKeyJustPressed(ebiten.KeyNumpadEnter) {
		text += "\n"
	}
	return text
}
