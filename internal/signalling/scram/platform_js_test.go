package scram

import (
	"syscall/js"
	"testing"
)

func TestSlowHashLetsJavaScriptRun(t *testing.T) {
	ticks := 0
	tick := js.FuncOf(func(js.Value, []js.Value) any {
		ticks++
		return nil
	})
	defer tick.Release()
	defer js.Global().Call("clearInterval", js.Global().Call("setInterval", tick, 1))
	if _, err := Derive(t.Context(), "pencil", nil, 100_000); err != nil || ticks < 10 {
		t.Errorf("a timer ran %d times meanwhile; error %v", ticks, err)
	}
}
