package stage

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
)

// A wave is a WAV file of integers or floats, which is what every browser plays. Ebitengine's
// decoder takes only 8 and 16 bits.
type wave struct {
	channels, rate, sampleBytes int
	float                       bool
	data                        []byte
}

func isWAV(file []byte) bool { return bytes.HasPrefix(file, []byte("RIFF")) }

func parseWAV(file []byte) (w wave, err error) {
	const riffHeader, chunkHeader = 12, 8
	err = errors.New("is a WAV file that is cut short or damaged")
	for rest := file[min(len(file), riffHeader):]; len(rest) >= chunkHeader; {
		// A file that was written as a stream claims more than it has.
		size := min(int(binary.LittleEndian.Uint32(rest[4:])), len(rest)-chunkHeader)
		switch body := rest[chunkHeader:][:size]; string(rest[:4]) {
		case "fmt ":
			if err := w.parseFormat(body); err != nil {
				return w, err
			}
		case "data":
			if w.data = body; w.channels > 0 {
				return w, nil
			}
		}
		rest = rest[min(chunkHeader+size+size%2, len(rest)):]
	}
	return w, err
}

func (w *wave) parseFormat(body []byte) error {
	const integers, floats, extensible = 1, 3, 0xfffe
	var fields [26]byte
	copy(fields[:], body)
	field := func(at int) int { return int(binary.LittleEndian.Uint16(fields[at:])) }
	format := field(0)
	if format == extensible {
		format = field(24)
	}
	w.channels, w.rate, w.sampleBytes, w.float = field(2), int(binary.LittleEndian.Uint32(fields[4:])), (field(14)+7)/8, format == floats
	switch {
	case w.sampleBytes < 1 || w.sampleBytes > 4, format != integers && (!w.float || w.sampleBytes != 4):
		return errors.New("is a WAV file that is compressed, or has over 32 bits")
	case w.channels < 1 || w.channels > 2:
		return errNotStereo
	case w.rate < 3000 || w.rate > 384_000:
		return errors.New("has a sample rate that is not from 3 to 384 kHz")
	}
	return nil
}

var errNotStereo = errors.New("is neither mono nor stereo")

// samples returns them from -1 to 1, left and right in turn.
func (w wave) samples() (both []float32) {
	for frame := w.data; len(frame) >= w.channels*w.sampleBytes; frame = frame[w.channels*w.sampleBytes:] {
		both = append(both, w.sample(frame), w.sample(frame[(w.channels-1)*w.sampleBytes:]))
	}
	return both
}

func (w wave) sample(data []byte) float32 {
	var word [4]byte
	copy(word[4-w.sampleBytes:], data)
	switch bits := binary.LittleEndian.Uint32(word[:]); {
	case w.float:
		return math.Float32frombits(bits)
	case w.sampleBytes == 1: // These alone have no sign.
		return float32(int32(bits^1<<31)) / (1 << 31)
	default:
		return float32(int32(bits)) / (1 << 31)
	}
}
