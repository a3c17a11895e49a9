//go:build !js

package play

import (
	"bytes"
	"slices"
	"time"

	"github.com/ebitengine/oto/v3"
)

// mixer plays through Oto rather than Ebitengine's audio package, which would
// end the game on a machine with no sound device.
type mixer struct {
	sounds  map[int][]byte
	context *oto.Context // nil if there is no sound
	ready   chan struct{}
	voices  []*oto.Player
}

func newMixer() speaker {
	m := &mixer{sounds: map[int][]byte{}}
	context, ready, err := oto.NewContext(&oto.NewContextOptions{
		SampleRate: SampleRate, ChannelCount: 1, Format: oto.FormatFloat32LE, BufferSize: 40 * time.Millisecond,
	})
	if err == nil {
		m.context, m.ready = context, ready
	}
	return m
}

func (m *mixer) play(kind int, samples []float32) {
	const maxVoices = 32
	select {
	case <-m.ready:
	default:
		return
	}
	m.voices = slices.DeleteFunc(m.voices, func(voice *oto.Player) bool { return !voice.IsPlaying() })
	if m.context.Err() != nil || len(m.voices) == maxVoices {
		return
	}
	if m.sounds[kind] == nil {
		m.sounds[kind] = sampleBytes(samples)
	}
	voice := m.context.NewPlayer(bytes.NewReader(m.sounds[kind]))
	voice.Play()
	m.voices = append(m.voices, voice)
}
