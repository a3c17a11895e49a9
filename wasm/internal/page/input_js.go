package page

import (
	"slices"
	"syscall/js"

	"github.com/hindsight-netplay/hindsight/internal/platform/browser"
	"github.com/hindsight-netplay/hindsight/wasm/internal/input"
	"github.com/hindsight-netplay/hindsight/wasm/internal/stage"
)

// browserInput keeps devices up with a browser. It listens on the canvas, to which the page
// passes the events that are meant for the game: see web/page/input/events.js. Ebitengine hears the
// same ones there, but passes them on only when it draws.
type browserInput struct {
	devices *input.Couch
	// hasGamepad spares the ticks a call until a gamepad has been seen.
	hasGamepad bool
	hidden     bool
}

func canvasElement() js.Value {
	return js.Global().Get("document").Call("querySelector", "body > canvas")
}

func listenForInput[S, I any](r *stage.Reader[S, I]) *browserInput {
	in := &browserInput{devices: r.Devices}
	window, canvas := js.Global(), canvasElement()
	var forever browser.Listeners
	for event, down := range map[string]bool{"down": true, "up": false} {
		forever.On(canvas, "key"+event, func(e js.Value) { in.devices.Press(input.Keyboard, e.Get("code").String(), down) })
		forever.On(canvas, "mouse"+event, func(e js.Value) {
			in.point(e)
			in.devices.Press(input.Keyboard, input.MouseCode(e.Get("button").Int()), down)
		})
	}
	if at := slices.IndexFunc(r.Controls, func(c input.Control) bool { return c.Kind == input.Pointer }); at >= 0 {
		forever.On(canvas, "mousemove", in.point)
		if r.Controls[at].Touch {
			for _, event := range []string{"touchstart", "touchmove", "touchend"} {
				forever.On(canvas, event, in.followFinger)
			}
		}
	}
	forever.On(canvas, "blur", func(js.Value) { r.Release() })

	noteHidden := func(js.Value) { in.hidden = window.Get("document").Get("hidden").Truthy() }
	forever.On(window, "visibilitychange", noteHidden)
	noteHidden(js.Undefined())
	forever.On(window, "gamepadconnected", func(js.Value) { in.hasGamepad = true })
	// One that was connected while the game was loading has had its event.
	_ = browser.Try(func() { in.hasGamepad = gamepads().Call("some", window.Get("Boolean")).Bool() })
	return in
}

// point takes a mouse event or a touch.
func (in *browserInput) point(at js.Value) {
	body := js.Global().Get("document").Get("body")
	in.devices.PointInWindow(at.Get("clientX").Float(), at.Get("clientY").Float(), body.Get("clientWidth").Float(), body.Get("clientHeight").Float())
}

func (in *browserInput) followFinger(event js.Value) {
	fingers := event.Get("targetTouches")
	if fingers.Length() > 0 {
		in.point(fingers.Call("item", fingers.Length()-1))
	}
	in.devices.Press(input.Finger, input.MouseCode(0), fingers.Length() > 0)
}

// poll reads the gamepads, which have no events. Call it before each tick.
func (in *browserInput) poll() {
	if in.hasGamepad {
		var connected map[input.Device]input.Gamepad
		// A frame that may not use gamepads throws.
		in.hasGamepad = browser.Try(func() { connected = pollGamepads() }) == nil
		in.devices.SetGamepads(connected)
	}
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

func pollGamepads() map[input.Device]input.Gamepad {
	// A press in the dialog for keys chooses a button, and must not seat a player.
	if document := js.Global().Get("document"); !document.Call("hasFocus").Truthy() || document.Call("querySelector", "#keys[open]").Truthy() {
		return nil
	}
	connected, pads := map[input.Device]input.Gamepad{}, gamepads()
	for i := range pads.Length() {
		pad := pads.Index(i)
		if !pad.Truthy() {
			continue
		}
		now := input.Gamepad{Standard: text(pad, "mapping") == "standard", Model: text(pad, "id")}
		axes, buttons := pad.Get("axes"), pad.Get("buttons")
		for j := range axes.Length() {
			now.Axes = append(now.Axes, axes.Index(j).Float())
		}
		for j := range buttons.Length() {
			now.Buttons = append(now.Buttons, buttons.Index(j).Get("value").Float())
		}
		connected[input.Device(i)] = now
	}
	return connected
}
