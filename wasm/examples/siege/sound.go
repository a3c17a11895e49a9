package main

import (
	"encoding/binary"
	"log"
	"math"
	"math/rand/v2"
	"sync/atomic"

	"github.com/hajimehoshi/ebiten/v2/audio"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/play"
)

func sounds() map[int][]float32 {
	return map[int][]float32{
		fired: sweep(700, 300, 0.06, 0.1, 0.1), struck: sweep(250, 150, 0.04, 0.5, 0.15), slain: sweep(300, 50, 0.18, 0.6, 0.3),
		dashed: sweep(200, 600, 0.15, 0.8, 0.2), hurt: sweep(400, 60, 0.35, 0.3, 0.5), revived: sweep(300, 900, 0.3, 0, 0.3),
		gathered: sweep(1100, 1500, 0.06, 0, 0.12), upgraded: sweep(440, 1760, 0.5, 0, 0.35), gnawed: sweep(120, 60, 0.2, 0.4, 0.5),
		waveBegan: sweep(110, 104, 1.2, 0.05, 0.5),
	}
}

// mix puts a sound where it happened, and other players' in the background.
func mix(e netcode.Event, scene *ui.Scene[world]) (pan, volume float64) {
	pan = 1.4 * (float64(e.X)/width - 0.5)
	if (e.Kind == fired || e.Kind == gathered) && !scene.Local.Has(e.Seat) {
		return pan, 0.4
	}
	return pan, 1
}

// sweep is a fading tone that slides between two pitches, with a share of noise.
func sweep(from, to, seconds, noise, volume float64) []float32 {
	samples, phase := make([]float32, int(seconds*play.SampleRate)), 0.0
	for i := range samples {
		done := float64(i) / float64(len(samples))
		phase += (from + (to-from)*done) / play.SampleRate
		samples[i] = float32(volume * (1 - done) * ((1-noise)*triangle(phase) + noise*(2*rand.Float64()-1)))
	}
	return samples
}

func triangle(phase float64) float64 { return 4*math.Abs(phase-math.Floor(phase)-0.5) - 1 }

// music is an endless stream for ebiten/audio. Its tune joins in while there is a fight.
type music struct {
	player   *audio.Player
	fighting atomic.Bool

	sample     int
	bass, tune voice
}

// voice is a plucked note.
type voice struct{ phase, stride, loudness float64 }

func (v *voice) pluck(semitones int, loudness float64) {
	v.stride, v.loudness = 55*math.Pow(2, float64(semitones)/12)/play.SampleRate, loudness
}

func (v *voice) next() float64 {
	v.phase, v.loudness = v.phase+v.stride, v.loudness*0.99988
	return v.loudness * triangle(v.phase)
}

func newMusic() *music {
	m := &music{}
	var err error
	if m.player, err = audio.NewContext(play.SampleRate).NewPlayerF32(m); err != nil {
		log.Fatal(err)
	}
	return m
}

func (m *music) follow(w *world) {
	m.fighting.Store(!w.calm())
	m.player.Play()
}

// The piece is in A minor, in semitones above A. Each chord lasts for two turns of the figure.
var (
	chords = [][3]int{{0, 3, 7}, {-4, 0, 3}, {3, 7, 10}, {-2, 2, 5}, {0, 3, 7}, {5, 8, 12}, {-4, 0, 3}, {-5, -1, 2}}
	figure = []int{0, 2, 1, 2, 3, 2, 4, 2}
)

// Read gives float32 samples, for the left and the right in turn.
func (m *music) Read(p []byte) (n int, err error) {
	const noteLength = play.SampleRate / 6
	for ; n+8 <= len(p); n, m.sample = n+8, m.sample+1 {
		if note := m.sample / noteLength; m.sample%noteLength == 0 {
			chord, step := chords[note/(2*len(figure))%len(chords)], figure[note%len(figure)]
			if note%8%3 == 0 {
				m.bass.pluck(12+chord[0], 0.2)
			}
			if m.fighting.Load() {
				m.tune.pluck(24+12*(step/3)+chord[step%3], 0.09)
			}
		}
		bits := math.Float32bits(float32(m.bass.next() + m.tune.next()))
		binary.LittleEndian.PutUint64(p[n:], uint64(bits)<<32|uint64(bits))
	}
	return n, nil
}
