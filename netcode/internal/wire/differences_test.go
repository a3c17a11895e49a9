package wire

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/workload"
)

func TestDifferencesComeBackWhole(t *testing.T) {
	for seed := range uint64(2000) {
		rng := rand.New(rand.NewPCG(seed, 0))
		sizes, cellBytes := make([]int, rng.IntN(5)), 1
		for i := range sizes {
			sizes[i] = 1 << rng.IntN(4)
			cellBytes += sizes[i]
		}
		// Each byte is still, creeps, jumps now and then, or is noise.
		cell, habits, cells := make([]byte, cellBytes), rng.Perm(cellBytes+3), []byte(nil)
		for range 2 + rng.IntN(MaxDifferences-1) {
			for i := range cell {
				cell[i] += [...]byte{0, 255, byte(rng.IntN(9) / 8 * 128), byte(rng.Uint32())}[habits[i]%4]
			}
			cells = append(cells, cell...)
		}
		fields := NewFields(sizes)
		coded := fields.AppendDifferences(nil, cells, cellBytes)
		if got, err := fields.ParseDifferences(nil, coded, cellBytes); err != nil || !AreDifferences(coded) || !bytes.Equal(got, cells) {
			t.Fatalf("with seed %d, the fields %v came back otherwise (%v)", seed, fields, err)
		}
		if _, err := fields.ParseDifferences(nil, coded[:len(coded)-1], cellBytes); err == nil {
			t.Fatalf("with seed %d, a truncated coding was taken", seed)
		}
	}
}

func TestMouseTakesAboutTwoBytesAFrame(t *testing.T) {
	move, cells := workload.Analog(rand.New(rand.NewPCG(1, 1))), []byte(nil)
	for range 200 {
		cells, _ = binary.Append(append(cells, 1), binary.LittleEndian, move())
	}
	if coded := NewFields([]int{2, 2}).AppendDifferences(nil, cells, 5); len(coded) > 2*200 {
		t.Errorf("200 frames take %d bytes", len(coded))
	}
}

func FuzzDifferences(f *testing.F) {
	const cellBytes = 1 + 1 + 2 + 8
	fields := NewFields([]int{1, 2, 8})
	f.Add(fields.AppendDifferences(nil, []byte("twelve bytestwelve bitestwelve bates"), cellBytes))
	f.Fuzz(func(t *testing.T, coded []byte) {
		cells, err := fields.ParseDifferences(nil, coded, cellBytes)
		if err != nil {
			return
		}
		if again, err := fields.ParseDifferences(nil, fields.AppendDifferences(nil, cells, cellBytes), cellBytes); err != nil || !bytes.Equal(again, cells) {
			t.Errorf("%v came back as %v (%v)", cells, again, err)
		}
	})
}
