package browser

import (
	"context"
	"fmt"
	"syscall/js"
)

// Try runs f, and returns what it throws or panics with.
func Try(f func()) (err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("%v", thrown)
		}
	}()
	f()
	return nil
}

// Await calls a method that returns a promise, and waits for the outcome. It
// blocks, so it must not be called from a callback.
func Await(ctx context.Context, receiver js.Value, method string, args ...any) (js.Value, error) {
	// Some promises never settle, such as those of a closed peer connection. A
	// race with one that ctx settles ensures that the callback runs and is freed.
	promises := js.Global().Get("Promise")
	var abandon js.Value
	executor := js.FuncOf(func(_ js.Value, args []js.Value) any {
		abandon = args[0]
		return nil
	})
	abandoned := promises.New(executor)
	executor.Release()

	var promise js.Value
	if err := Try(func() { promise = receiver.Call(method, args...) }); err != nil {
		return js.Undefined(), err
	}
	settled := make(chan js.Value, 1)
	callback := js.FuncOf(func(_ js.Value, args []js.Value) any {
		settled <- args[0].Index(0)
		return nil
	})
	defer callback.Release()
	promises.Call("allSettled", []any{promises.Call("race", []any{promise, abandoned})}).Call("then", callback)

	select {
	case outcome := <-settled:
		if outcome.Get("status").String() == "rejected" {
			return js.Undefined(), fmt.Errorf("%s: %s", method, js.Global().Call("String", outcome.Get("reason")).String())
		}
		return outcome.Get("value"), nil
	case <-ctx.Done():
		abandon.Invoke()
		<-settled
		return js.Undefined(), ctx.Err()
	}
}

// Listeners is a set of event listeners that are removed together. The zero
// value is empty.
type Listeners struct{ removals []func() }

// On adds a listener, which sees events before the target's descendants do.
// handle must not block.
func (l *Listeners) On(target js.Value, event string, handle func(event js.Value)) {
	callback := js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0])
		return nil
	})
	// Node.js understands only the long form of the option.
	options := map[string]any{"capture": true}
	l.removals = append(l.removals, func() {
		_ = Try(func() { target.Call("removeEventListener", event, callback, options) })
		callback.Release()
	})
	target.Call("addEventListener", event, callback, options)
}

// Release removes the listeners and frees their callbacks.
func (l *Listeners) Release() {
	for _, remove := range l.removals {
		remove()
	}
	l.removals = nil
}

// Bytes returns a copy of data as a Uint8Array.
func Bytes(data []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}
