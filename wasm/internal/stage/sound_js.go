package stage

import (
	"bytes"
	"context"
	"syscall/js"

	"github.com/hindsight-netplay/hindsight/internal/platform/browser"
	"github.com/hindsight-netplay/hindsight/internal/words"
)

// webAudio leaves decoding and mixing to the browser's own threads. Where the browser
// withholds sound, the game is silent.
type webAudio struct {
	trouble *Trouble
	buffers map[int]js.Value
	context js.Value // undefined until a gesture
	output  js.Value
}

func newSpeaker(trouble *Trouble) speaker {
	return &webAudio{trouble: trouble, buffers: map[int]js.Value{}}
}

func (a *webAudio) load(clips map[int]clip) {
	// The listeners stay, since a phone suspends sound again after a call.
	var forever browser.Listeners
	for _, gesture := range []string{"keydown", "pointerup", "touchend"} {
		forever.On(js.Global(), gesture, func(js.Value) { _ = browser.Try(a.start) })
	}
	_ = browser.Try(func() {
		// Its buffers play in any context, and it needs no gesture.
		offline := js.Global().Get("OfflineAudioContext").New(2, 1, SampleRate)
		for kind, c := range clips {
			if c.file != nil {
				go a.decode(offline, kind, c.file)
				continue
			}
			buffer := offline.Call("createBuffer", 1, len(c.samples), SampleRate)
			buffer.Call("copyToChannel", js.Global().Get("Float32Array").New(browser.Bytes(sampleBytes(c.samples)).Get("buffer")), 0)
			a.buffers[kind] = buffer
		}
	})
}

func (a *webAudio) decode(offline js.Value, kind int, file []byte) {
	buffer, err := browser.Await(context.Background(), offline, "decodeAudioData", browser.Bytes(file).Get("buffer"))
	switch {
	case err == nil:
		a.buffers[kind] = buffer
	case bytes.HasPrefix(file, []byte("OggS")) && js.Global().Get("Audio").New().Call("canPlayType", `audio/ogg; codecs="vorbis"`).String() == "":
		a.trouble.Mention(words.Say("failure.ogg"))
	default:
		a.trouble.Mention(undecodable(kind, err))
	}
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
		made := js.Global().Get("AudioContext").New()
		// The compressor keeps many sounds at once from clipping.
		a.output = made.Call("createDynamicsCompressor")
		a.output.Call("connect", made.Get("destination"))
		a.context = made
	}
	if a.context.Truthy() && !a.running() {
		a.context.Call("resume").Call("catch", js.Global().Get("Boolean")) // any function that does nothing
	}
}

func (a *webAudio) running() bool {
	return a.context.Truthy() && a.context.Get("state").String() == "running"
}

func (a *webAudio) play(kind int, pan, volume float64) {
	_ = browser.Try(func() {
		if a.context.IsUndefined() && hadGesture(false) { // It came while the game was loading.
			a.start()
		}
		// A suspended context would save every sound for the moment it resumes.
		buffer, decoded := a.buffers[kind]
		if !a.running() || !decoded {
			return
		}
		voice := a.context.Call("createBufferSource")
		voice.Set("buffer", buffer)
		last := voice
		if pan != 0 || volume != 1 {
			// As stereo, a sound near the middle is as loud as one that is not panned.
			stereo := map[string]any{"pan": pan, "channelCount": 2, "channelCountMode": "explicit"}
			last = last.Call("connect", js.Global().Get("StereoPannerNode").New(a.context, stereo))
			last = last.Call("connect", js.Global().Get("GainNode").New(a.context, map[string]any{"gain": volume}))
		}
		last.Call("connect", a.output)
		voice.Call("start")
	})
}
