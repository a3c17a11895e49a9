package stage

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// A clip is a sound in one of its two forms.
type clip struct {
	samples []float32
	file    []byte
}

// A speaker makes the sounds of events.
type speaker interface {
	// load gives it the clip for each kind of event. It is called once at most.
	load(clips map[int]clip)
	// play sounds one if it can do so now. It never saves one for later.
	play(kind int, pan, volume float64)
}

// Soundboard chooses which events are heard. All but Muted is for one goroutine.
type Soundboard[S any] struct {
	Muted   atomic.Bool
	speaker speaker
	// Load makes the clips on its first call.
	Load func() map[int]clip
	mix  func(netcode.Event, *ui.Scene[S]) (pan, volume float64)

	shown   time.Time // when the last scene was
	sounded map[int]time.Time
}

func newSoundboard[S, I any](opts Config[S, I], speaker speaker) *Soundboard[S] {
	load := func() map[int]clip {
		clips := map[int]clip{}
		if opts.Sounds != nil {
			for kind, samples := range opts.Sounds() {
				if len(samples) > 0 {
					clips[kind] = clip{samples: samples}
				}
			}
		}
		for kind, file := range opts.SoundFiles {
			clips[kind] = clip{file: file}
		}
		if len(clips) > 0 {
			speaker.load(clips)
		}
		return clips
	}
	return &Soundboard[S]{speaker: speaker, Load: sync.OnceValue(load), mix: opts.Mix, sounded: map[int]time.Time{}}
}

func (b *Soundboard[S]) play(now time.Time, scene *ui.Scene[S]) {
	const (
		// After a longer gap between scenes, as in a hidden tab, the events are old news.
		stale = 500 * time.Millisecond
		// Copies of a sound that start closer together only make it louder.
		spacing = 30 * time.Millisecond
	)
	fresh := now.Sub(b.shown) < stale
	b.shown = now
	if !fresh || b.Muted.Load() {
		return
	}
	for _, e := range slices.Concat(scene.Events, scene.Announced) {
		if _, heard := b.Load()[e.Kind]; !heard || now.Sub(b.sounded[e.Kind]) < spacing {
			continue
		}
		pan, volume := 0.0, 1.0
		if b.mix != nil {
			pan, volume = b.mix(e, scene)
		}
		if volume > 0 && !math.IsNaN(pan) {
			b.sounded[e.Kind] = now
			b.speaker.play(e.Kind, max(-1, min(pan, 1)), min(volume, 1))
		}
	}
}

// CheckSoundFiles reports any that would not play both in a browser and on a desktop.
func CheckSoundFiles(files map[int][]byte) error {
	for kind, file := range files {
		if err := checkSoundFile(file); err != nil {
			return fmt.Errorf("play: Options.SoundFiles[%d] %w: convert it to a 16-bit WAV or an Ogg Vorbis file, in mono or stereo", kind, err)
		}
	}
	return nil
}

func checkSoundFile(file []byte) error {
	if isWAV(file) {
		_, err := parseWAV(file)
		return err
	}
	const firstPage, channelsAt = 64, 4 // The page has the name of the codec, its version, and then the channels.
	_, header, isVorbis := bytes.Cut(file[:min(len(file), firstPage)], []byte("vorbis"))
	switch {
	case !bytes.HasPrefix(file, []byte("OggS")) || !isVorbis:
		return errors.New("is neither a WAV nor an Ogg Vorbis file")
	case len(header) > channelsAt && header[channelsAt] > 2:
		return errNotStereo
	}
	return nil
}

func undecodable(kind int, err error) string {
	return words.Say("failure.sound", "number", kind, "detail", err.Error())
}

// sampleBytes encodes a sound as little-endian float32, which is what both
// Web Audio and the desktop's mixer take.
func sampleBytes(samples []float32) []byte {
	data := make([]byte, 0, 4*len(samples))
	for _, sample := range samples {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(sample))
	}
	return data
}
