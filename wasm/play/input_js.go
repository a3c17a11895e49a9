package play

import (
	"syscall/js"

	"github.com/hindsight-netplay/hindsight/internal/platform/browser"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// browserInput listens to the window itself. Ebitengine hears keys only while
// its canvas has the focus, and passes them on only when it draws.
type browserInput struct {
	controls controls
	phase    func() ui.Phase
	// hasGamepad spares the ticks a call until a gamepad has been seen.
	hasGamepad bool
}

func listenForInput(phase func() ui.Phase) *browserInput {
	in := &browserInput{phase: phase}
	window := js.Global()
	var forever browser.Listeners
	forever.On(window, "keydown", in.keyDown)
	forever.On(window, "keyup", func(event js.Value) {
		if code := event.Get("code").String(); keyButtons[code] != 0 {
			in.controls.set(code, 0)
		} else if event.Get("key").String() == "Meta" {
			in.controls.release() // macOS reports no release of a key while Command is down.
		}
	})
	forever.On(window, "blur", func(event js.Value) {
		if event.Get("target").Equal(window) {
			in.controls.release()
		}
	})
	forever.On(window, "visibilitychange", func(js.Value) { in.controls.release() })
	forever.On(window, "gamepadconnected", func(js.Value) { in.hasGamepad = true })
	// One that was connected while the game was loading has had its event.
	_ = browser.Try(func() {
		in.hasGamepad = gamepads().Call("some", window.Get("Boolean")).Bool()
	})
	return in
}

func (in *browserInput) keyDown(event js.Value) {
	code := event.Get("code").String()
	button := keyButtons[code]
	shortcut := event.Get("ctrlKey").Truthy() || event.Get("metaKey").Truthy() || event.Get("altKey").Truthy()
	if button == 0 || shortcut || usesKey(event.Get("target"), code) {
		return
	}
	switch in.phase() {
	case ui.Playing, ui.Paused:
		event.Call("preventDefault")
		in.controls.set(code, button)
	case ui.Results: // A player who is still steering must not scroll the host page.
		event.Call("preventDefault")
	}
}

// touch takes the page's touch buttons, as an object of those that are held.
func (in *browserInput) touch(object js.Value) {
	held := func(name string) bool { return object.Get(name).Truthy() }
	pad := Pad{Left: held("left"), Right: held("right"), Up: held("up"), Down: held("down"), A: held("a"), B: held("b")}
	in.controls.set("touch", pad.buttons())
}

// usesKey reports whether a focused element has a use of its own for a key.
func usesKey(element js.Value, code string) bool {
	if element.Get("closest").IsUndefined() {
		return false
	}
	selector := "input, textarea, select, dialog, [contenteditable]"
	if code == "Space" {
		selector += ", button, summary"
	}
	return element.Call("closest", selector).Truthy()
}

// read returns the pad for one tick.
func (in *browserInput) read() Pad {
	if in.hasGamepad {
		var held buttons
		// A frame that may not use gamepads throws.
		in.hasGamepad = browser.Try(func() { held = pollGamepads() }) == nil
		in.controls.set("gamepad", held)
	}
	return in.controls.read()
}

func gamepads() js.Value { return js.Global().Get("navigator").Call("getGamepads") }

// guardGamepads has a browser that withholds gamepads report none instead.
// Ebitengine asks on every frame, and would not survive the exception.
func guardGamepads() {
	if browser.Try(func() { gamepads() }) != nil {
		returnsNothing := js.Global().Get("Function").Get("prototype")
		js.Global().Get("navigator").Set("getGamepads", returnsNothing)
	}
}

func pollGamepads() (held buttons) {
	document := js.Global().Get("document")
	if document.Get("hidden").Truthy() || !document.Call("hasFocus").Truthy() {
		return 0
	}
	pads := gamepads()
	for i := range pads.Length() {
		pad := pads.Index(i)
		if !pad.Truthy() {
			continue
		}
		if axes := pad.Get("axes"); axes.Length() >= 2 {
			held |= stickButtons(axes.Index(0).Float(), axes.Index(1).Float())
		}
		pressable := pad.Get("buttons")
		for j, button := range gamepadButtons[:min(len(gamepadButtons), pressable.Length())] {
			if button != 0 && pressable.Index(j).Get("pressed").Truthy() {
				held |= button
			}
		}
	}
	return held
}
