package match

import (
	"bytes"
	"testing"

	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

func FuzzPieces(f *testing.F) {
	f.Add(cutEntry(make([]byte, wholeBytes+1))[0], uint16(wholeBytes+1))
	f.Fuzz(func(t *testing.T, junk []byte, size uint16) {
		var partial partialEntry
		r := wire.NewReader(junk)
		partial.take(&r)

		entry := bytes.Repeat([]byte{1, 2, 3}, 1+int(size)/3)
		var got []byte
		for _, piece := range cutEntry(entry) {
			r = wire.NewReader(piece)
			got = append(got, partial.take(&r)...)
		}
		if !bytes.Equal(got, entry) {
			t.Errorf("after junk, an entry of %d bytes comes as %d", len(entry), len(got))
		}
	})
}
