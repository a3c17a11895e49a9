//go:build !js

package play

import (
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
)

// pollInput passes what is held to the controls. Call it from Update.
func pollInput(c *controls) {
	if !ebiten.IsFocused() {
		c.release()
		return
	}
	var held buttons
	for code, button := range keyButtons {
		var key ebiten.Key
		if key.UnmarshalText([]byte(strings.TrimPrefix(code, "Key"))) == nil &&
			(ebiten.IsKeyPressed(key) || inpututil.IsKeyJustPressed(key)) {
			held |= button
		}
	}
	for _, id := range ebiten.AppendGamepadIDs(nil) {
		held |= stickButtons(
			ebiten.StandardGamepadAxisValue(id, ebiten.StandardGamepadAxisLeftStickHorizontal),
			ebiten.StandardGamepadAxisValue(id, ebiten.StandardGamepadAxisLeftStickVertical))
		for index, button := range gamepadButtons {
			if ebiten.IsStandardGamepadButtonPressed(id, ebiten.StandardGamepadButton(index)) {
				held |= button
			}
		}
	}
	c.set("window", held)
}
