package match

import (
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// An entry of the journal goes whole up to wholeBytes, and otherwise in pieces of pieceBytes. A piece is:
//
//	offset  uvarint, where in its entry it starts
//	length  uvarint, that of the entry
//	data    a uvarint length, and the bytes
const (
	wholeBytes, pieceBytes = 12 << 10, 2 << 10
	maxEntryBytes          = 2 * rollback.MaxWorldBytes
)

func cutEntry(entry []byte) (pieces [][]byte) {
	size := wholeBytes
	if len(entry) > wholeBytes {
		size = pieceBytes
	}
	for data := range slices.Chunk(entry, size) {
		pieces = append(pieces, wire.AppendBlob(wire.AppendCount(wire.AppendCount(nil, len(pieces)*size), len(entry)), data))
	}
	return pieces
}

// partialEntry is what has come of one.
type partialEntry []byte

// take reads a piece, and returns the entry that it completes, if any. An entry that lacks a piece is dropped.
func (p *partialEntry) take(r *wire.Reader) (entry []byte) {
	offset, length, data := r.Count(maxEntryBytes), r.Count(maxEntryBytes), r.Blob()
	if offset != len(*p) {
		if *p = nil; offset != 0 {
			return nil
		}
	}
	if *p = append(*p, data...); len(*p) >= length {
		entry, *p = *p, nil
	}
	return entry
}
