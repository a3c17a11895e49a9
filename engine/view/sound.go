package view

import (
	"math"

	"github.com/hindsight-netplay/hindsight/engine/internal/rules"
	"github.com/hindsight-netplay/hindsight/wasm/play"
)

// Sounds returns the sound of each kind of event, for [play.Options].
func Sounds() map[int][]float32 {
	fired := func(kind rules.ShotKind) int { return rules.Fired + int(kind) }
	return map[int][]float32{
		rules.Counted:   mix(note(0, 440, 0.18)),
		rules.Started:   mix(note(0, 880, 0.45), note(0, 587, 0.45)),
		rules.Entered:   mix(voice{sine, 0, 0.35, 180, 900, 0.14}, voice{noise, 0, 0.3, 600, 5000, 0.06}),
		rules.Hit:       mix(voice{noise, 0, 0.1, 4500, 700, 0.22}, voice{triangle, 0, 0.1, 240, 90, 0.2}),
		rules.Deflected: mix(voice{sine, 0, 0.12, 1900, 1500, 0.08}),
		rules.Bumped:    mix(voice{sine, 0, 0.14, 130, 50, 0.3}, voice{noise, 0, 0.08, 900, 200, 0.15}),
		rules.Destroyed: mix(voice{noise, 0, 1, 3200, 90, 0.5}, voice{sine, 0, 0.6, 120, 32, 0.4}),
		rules.Chipped:   mix(voice{noise, 0, 0.04, 2200, 900, 0.07}),
		rules.Shattered: mix(voice{noise, 0, 0.45, 1400, 140, 0.4}),
		rules.Collected: mix(note(0, 659, 0.1), note(0.06, 880, 0.1), note(0.12, 1319, 0.2)),
		rules.Slung:     mix(voice{noise, 0, 0.4, 300, 2200, 0.12}),
		rules.Blinked:   mix(voice{sine, 0, 0.16, 300, 2400, 0.16}),
		rules.Anchored:  mix(voice{square, 0, 0.12, 160, 70, 0.07}),
		rules.Mined:     mix(voice{triangle, 0, 0.06, 330, 330, 0.16}, voice{triangle, 0.07, 0.1, 220, 220, 0.16}),
		rules.Pulsed:    mix(voice{sine, 0, 0.35, 420, 45, 0.32}, voice{noise, 0, 0.25, 1500, 200, 0.12}),
		rules.Shielded:  mix(voice{triangle, 0, 0.18, 220, 440, 0.12}),
		rules.Nova:      mix(voice{noise, 0, 1.4, 120, 900, 0.35}, voice{square, 0, 0.5, 233, 220, 0.1}, voice{square, 0.5, 0.8, 175, 165, 0.1}),
		rules.Decided:   mix(note(0.2, 392, 0.2), note(0.34, 523, 0.2), note(0.48, 659, 0.2), note(0.62, 784, 0.7)),

		fired(rules.Bolt):    mix(voice{square, 0, 0.08, 1300, 420, 0.04}),
		fired(rules.Slug):    mix(voice{triangle, 0, 0.26, 2600, 160, 0.16}, voice{noise, 0, 0.07, 7000, 2000, 0.1}),
		fired(rules.Pellet):  mix(voice{noise, 0, 0.15, 3600, 500, 0.2}),
		fired(rules.Missile): mix(voice{noise, 0, 0.3, 500, 2600, 0.13}, voice{triangle, 0, 0.2, 200, 480, 0.08}),
		fired(rules.Shell):   mix(voice{sine, 0, 0.25, 190, 48, 0.32}, voice{noise, 0, 0.12, 1300, 250, 0.16}),
	}
}

type waveform int

const (
	sine waveform = iota
	triangle
	square
	noise
)

// voice is one tone that glides and dies away. Times are in seconds, and pitches
// in hertz.
type voice struct {
	waveform      waveform
	start, length float64
	from, to      float64
	volume        float64
}

func note(start, pitch, length float64) voice {
	return voice{triangle, start, length, pitch, pitch, 0.2}
}

func mix(voices ...voice) []float32 {
	length := 0
	for _, v := range voices {
		length = max(length, int(v.start*play.SampleRate)+int(v.length*play.SampleRate))
	}
	samples := make([]float32, length)
	for _, v := range voices {
		v.add(samples[int(v.start*play.SampleRate):][:int(v.length*play.SampleRate)])
	}
	return samples
}

func (v voice) add(samples []float32) {
	// A short attack keeps the start from clicking.
	const attackSamples = 3 * play.SampleRate / 1000
	count := float64(len(samples))
	step, glide := v.from/play.SampleRate, math.Pow(v.to/v.from, 1/count)
	var (
		phase, last, next float64
		random            chance
	)
	for i := range samples {
		if phase, step = phase+step, step*glide; phase >= 1 {
			phase, last, next = phase-1, next, random.between(-1, 1)
		}
		ramp := 4*math.Abs(phase-0.5) - 1
		var level float64
		switch v.waveform {
		case sine:
			level = ramp * (1.5 - 0.5*ramp*ramp) // near enough, and far cheaper
		case triangle:
			level = ramp
		case square:
			level = min(max(6*ramp, -1), 1)
		case noise:
			level = last + (next-last)*phase
		}
		left := 1 - float64(i)/count
		if i < attackSamples {
			level *= float64(i) / attackSamples
		}
		samples[i] += float32(level * v.volume * left * left)
	}
}
