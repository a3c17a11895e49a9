package stage

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"
)

// wavOf has a chunk of odd length before its data.
func wavOf(format, channels, bits uint16, extension []byte, data any) []byte {
	file := []byte("RIFF\x00\x00\x00\x00WAVEfmt ")
	for _, field := range []any{
		uint32(16 + len(extension)), format, channels, uint32(22050), uint32(0), uint16(0), bits, extension,
		[]byte("LIST\x01\x00\x00\x00x\x00data\xff\xff\xff\xff"), data,
	} {
		file, _ = binary.Append(file, binary.LittleEndian, field)
	}
	return file
}

var waves = map[string][]byte{
	"8 bits":              wavOf(1, 2, 8, nil, []byte{0xc0, 0x40}),
	"16 bits":             wavOf(1, 2, 16, nil, []int16{1 << 14, -1 << 14}),
	"24 bits":             wavOf(1, 2, 24, nil, []byte{0, 0, 0x40, 0, 0, 0xc0}),
	"24 bits, extensible": wavOf(0xfffe, 2, 24, append([]byte{22, 0, 24, 0, 3, 0, 0, 0, 1}, make([]byte, 15)...), []byte{0, 0, 0x40, 0, 0, 0xc0}),
	"32 bits":             wavOf(1, 2, 32, nil, []int32{1 << 30, -1 << 30}),
	"floats":              wavOf(3, 2, 32, nil, []float32{0.5, -0.5, 1}),
}

func TestEveryWAVThatBrowsersPlayIsDecoded(t *testing.T) {
	for name, file := range waves {
		if w, err := parseWAV(file); err != nil || w.rate != 22050 || !slices.Equal(w.samples(), []float32{0.5, -0.5}) {
			t.Errorf("%s: got %+v and %v", name, w, err)
		}
	}
}

func TestSoundThatWouldBeSilentSomewhereIsRefused(t *testing.T) {
	for want, file := range map[string][]byte{
		"is compressed":           wavOf(0x11, 1, 4, nil, []byte{0}),
		"has over 32 bits":        wavOf(3, 1, 64, nil, 0.5),
		"neither mono nor stereo": wavOf(1, 6, 16, nil, make([]int16, 6)),
		"cut short":               waves["floats"][:40],
		"mono nor stereo":         []byte("OggS\x01vorbis\x00\x00\x00\x00\x06"),
	} {
		if err := CheckSoundFiles(map[int][]byte{7: file}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzWAV(f *testing.F) {
	for _, file := range waves {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if w, err := parseWAV(file); err == nil && len(w.samples()) > 2*len(file) {
			t.Error("there are more samples than bytes")
		}
	})
}
