package play

import (
	"syscall/js"

	"github.com/hindsight-netplay/hindsight/internal/platform/browser"
)

// webAudio leaves the mixing to the browser's own thread. Where the browser
// withholds sound, the game is silent.
type webAudio struct {
	buffers map[int]js.Value
	context js.Value // undefined until a gesture
	output  js.Value
}

func newWebAudio() speaker {
	a := &webAudio{buffers: map[int]js.Value{}}
	// The listeners stay, since a phone suspends sound again after a call.
	var forever browser.Listeners
	for _, gesture := range []string{"keydown", "pointerup", "touchend"} {
		forever.On(js.Global(), gesture, func(js.Value) { _ = browser.Try(a.start) })
	}
	return a
}

// hadGesture reports whether the browser would let sound start. Where it can't
// tell, the answer is otherwise.
func hadGesture(otherwise bool) bool {
	activation := js.Global().Get("navigator").Get("userActivation")
	if !activation.Truthy() {
		return otherwise
	}
	return activation.Get("hasBeenActive").Truthy()
}

func (a *webAudio) start() {
	if !hadGesture(true) {
		return
	}
	if a.context.IsUndefined() {
		a.context = js.Null() // One try is enough.
		context := js.Global().Get("AudioContext").New()
		// The compressor keeps many sounds at once from clipping.
		a.output = context.Call("createDynamicsCompressor")
		a.output.Call("connect", context.Get("destination"))
		a.context = context
	}
	if a.context.Truthy() && !a.running() {
		a.context.Call("resume").Call("catch", js.Global().Get("Boolean")) // any function that does nothing
	}
}

func (a *webAudio) running() bool {
	return a.context.Truthy() && a.context.Get("state").String() == "running"
}

func (a *webAudio) play(kind int, samples []float32) {
	_ = browser.Try(func() {
		if a.context.IsUndefined() && hadGesture(false) { // It came while the game was loading.
			a.start()
		}
		// A suspended context would save every sound for the moment it resumes.
		if !a.running() {
			return
		}
		voice := a.context.Call("createBufferSource")
		voice.Set("buffer", a.buffer(kind, samples))
		voice.Call("connect", a.output)
		voice.Call("start")
	})
}

func (a *webAudio) buffer(kind int, samples []float32) js.Value {
	if _, ok := a.buffers[kind]; !ok {
		data := sampleBytes(samples)
		bytes := js.Global().Get("Uint8Array").New(len(data))
		js.CopyBytesToJS(bytes, data)
		buffer := a.context.Call("createBuffer", 1, len(samples), SampleRate)
		buffer.Call("copyToChannel", js.Global().Get("Float32Array").New(bytes.Get("buffer")), 0)
		a.buffers[kind] = buffer
	}
	return a.buffers[kind]
}
