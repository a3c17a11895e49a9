//go:build !js

package stage

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"slices"
	"time"

	"github.com/ebitengine/oto/v3"
	"github.com/hajimehoshi/ebiten/v2/audio"
	"github.com/hajimehoshi/ebiten/v2/audio/vorbis"
)

// mixer is a desktop's speaker.
type mixer struct {
	trouble *Trouble
	sounds  map[int][]float32 // in stereo, at the output's rate
	// start returns nil while there is no sound.
	start  func(sound []byte) voice
	voices []voice
}

type voice interface {
	Play()
	IsPlaying() bool
}

func newSpeaker(trouble *Trouble) speaker {
	return &mixer{trouble: trouble, sounds: map[int][]float32{}}
}

func (m *mixer) load(clips map[int]clip) {
	rate := SampleRate
	// A program can open the sound device only once.
	if context := audio.CurrentContext(); context != nil {
		rate, m.start = context.SampleRate(), func(sound []byte) voice { return context.NewPlayerF32FromBytes(sound) }
	} else {
		m.start = openDevice()
	}
	for kind, c := range clips {
		var err error
		if m.sounds[kind], err = c.stereo(rate); err != nil {
			m.trouble.Report(undecodable(kind, err))
		}
	}
}

// openDevice goes to Oto. Ebitengine's audio package would end the game on a machine with no sound device.
func openDevice() (start func(sound []byte) voice) {
	context, ready, err := oto.NewContext(&oto.NewContextOptions{
		SampleRate: SampleRate, ChannelCount: 2, Format: oto.FormatFloat32LE, BufferSize: 40 * time.Millisecond,
	})
	return func(sound []byte) voice {
		select {
		case <-ready:
			if err == nil && context.Err() == nil {
				return context.NewPlayer(bytes.NewReader(sound))
			}
		default:
		}
		return nil
	}
}

func (m *mixer) play(kind int, pan, volume float64) {
	const maxVoices = 32
	m.voices = slices.DeleteFunc(m.voices, func(v voice) bool { return !v.IsPlaying() })
	if len(m.voices) == maxVoices {
		return
	}
	if v := m.start(sampleBytes(placed(m.sounds[kind], pan, volume))); v != nil {
		v.Play()
		m.voices = append(m.voices, v)
	}
}

// placed pans a stereo sound as Web Audio's StereoPannerNode does, and scales it.
func placed(sound []float32, pan, volume float64) []float32 {
	near, far := 0, 1
	if pan > 0 {
		near, far = 1, 0
	}
	moves, stays := math.Sincos(math.Abs(pan) * math.Pi / 2)
	out := make([]float32, len(sound))
	for i := 0; i+1 < len(sound); i += 2 {
		out[i+near] = float32(volume) * (sound[i+near] + float32(moves)*sound[i+far])
		out[i+far] = float32(volume*stays) * sound[i+far]
	}
	return out
}

// stereo returns the clip's samples at a rate, left and right in turn.
func (c clip) stereo(rate int) ([]float32, error) {
	var stream interface {
		io.Reader
		Length() int64
		SampleRate() int
	}
	var err error
	switch {
	case c.file == nil:
		stream = decoded{bytes.NewReader(sampleBytes(doubled(c.samples))), SampleRate}
	case isWAV(c.file):
		var w wave
		if w, err = parseWAV(c.file); err == nil {
			stream = decoded{bytes.NewReader(sampleBytes(w.samples())), w.rate}
		}
	default:
		stream, err = vorbis.DecodeF32(bytes.NewReader(c.file))
	}
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(audio.ResampleReaderF32(stream, stream.Length(), stream.SampleRate(), rate))
	if err != nil {
		return nil, err
	}
	samples := make([]float32, len(data)/4)
	_, err = binary.Decode(data, binary.LittleEndian, samples)
	return samples, err
}

// doubled returns mono samples on both channels.
func doubled(samples []float32) []float32 {
	both := make([]float32, 0, 2*len(samples))
	for _, sample := range samples {
		both = append(both, sample, sample)
	}
	return both
}

// decoded is stereo samples, in the form of Ebitengine's streams.
type decoded struct {
	*bytes.Reader
	rate int
}

func (d decoded) Length() int64   { return d.Size() }
func (d decoded) SampleRate() int { return d.rate }
