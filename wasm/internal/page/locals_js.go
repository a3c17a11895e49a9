package page

import (
	"syscall/js"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/internal/input"
	"github.com/hindsight-netplay/hindsight/wasm/internal/stage"
)

func (b *bridge[S, I]) localMethods() map[string]method {
	return map[string]method{
		"couch": b.describeCouch,
		"hand":  action(func(args []js.Value) { b.input.devices.Hand(args[0].Int(), input.Device(args[1].Int())) }),
	}
}

func (b *bridge[S, I]) describeCouch(args []js.Value) any {
	b.input.devices.HasKeyboard(args[0].Bool())
	var choices []map[string]any
	for _, device := range b.input.devices.Choices() {
		choices = append(choices, map[string]any{"device": device, "label": device.Label()})
	}
	return toJSON(map[string]any{"places": b.input.devices.Places(), "choices": choices})
}

// watchGamepads reads them between matches too, when no tick does. They have no events.
func (b *bridge[S, I]) watchGamepads() {
	for range time.Tick(40 * time.Millisecond) {
		if b.room == nil || b.workbench != nil {
			continue
		}
		if b.shown != ui.Playing {
			b.input.poll()
		}
		stage.AnswerKnocks(b.input.devices, b.room)
	}
}
