//go:build !js

package stage

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"
)

func TestDesktopDecodesResamplesAndPans(t *testing.T) {
	const frames, rate = 2000, 22050
	file := []byte("RIFF\x00\x00\x00\x00WAVEfmt ")
	for _, field := range []any{uint32(16), uint16(1), uint16(1), uint32(rate), uint32(2 * rate), uint16(2), uint16(16), []byte("data"),
		uint32(2 * frames), slices.Repeat([]int16{math.MaxInt16 / 2}, frames)} {
		file, _ = binary.Append(file, binary.LittleEndian, field)
	}
	for name, c := range map[string]clip{"a file": {file: file}, "samples": {samples: slices.Repeat([]float32{0.5}, 2*frames)}} {
		sound, err := c.stereo(SampleRate)
		if err != nil || len(sound) != 4*frames {
			t.Fatalf("%s: %d samples, and %v", name, len(sound), err)
		}
		if middle := placed(sound, 1, 0.5)[2*frames:]; math.Abs(float64(middle[0])) > 0.01 || math.Abs(float64(middle[1])-0.5) > 0.01 {
			t.Errorf("%s, on the right: the channels have %v", name, middle[:2])
		}
	}
	if _, err := (clip{file: file[:20]}).stereo(SampleRate); err == nil {
		t.Error("a cut file was decoded")
	}
}
