package play

import (
	"sync"
	"syscall/js"
)

// motionQuery is live: its answer follows the player's setting.
var motionQuery = sync.OnceValue(func() js.Value {
	if !js.Global().Get("matchMedia").Truthy() {
		return js.Undefined()
	}
	return js.Global().Call("matchMedia", "(prefers-reduced-motion: reduce)")
})

func reducedMotion() bool {
	query := motionQuery()
	return query.Truthy() && query.Get("matches").Truthy()
}
