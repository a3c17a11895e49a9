package play

import (
	"encoding/binary"
	"math"
)

// sampleBytes encodes a sound as little-endian float32, which is what both
// Web Audio and the desktop's mixer take.
func sampleBytes(samples []float32) []byte {
	data := make([]byte, 0, 4*len(samples))
	for _, sample := range samples {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(sample))
	}
	return data
}
