package proto

import (
	"errors"
	"slices"
)

const (
	// ChunkBytes bounds Chunk.Data.
	ChunkBytes = 16 << 10
	// ChunkWindow is how many chunks may await their Ack. It bounds how long any
	// other message waits behind a snapshot, whatever buffers lie on the way.
	ChunkWindow = 8
)

// Chunk is a piece of a [Snapshot]. The pieces of one snapshot go in order, and
// before those of the next.
type Chunk struct {
	Share         bool
	Total, Offset uint32
	Data          []byte
}

// Splitter is the sending end of snapshots. The zero value is ready for use.
type Splitter struct {
	queue    []*Snapshot
	offset   int // into queue[0]
	inFlight int
}

// Add queues a snapshot. It replaces one with the same Share that has not begun
// to leave, so at most three are held.
func (s *Splitter) Add(snapshot *Snapshot) {
	begun := min(s.offset, 1)
	waiting := slices.DeleteFunc(s.queue[begun:], func(old *Snapshot) bool { return old.Share == snapshot.Share })
	s.queue = append(s.queue[:begun+len(waiting)], snapshot)
}

// Held returns the snapshots that have yet to leave in full.
func (s *Splitter) Held() []*Snapshot { return s.queue }

// Ack records the arrival of an Ack.
func (s *Splitter) Ack() { s.inFlight = max(s.inFlight-1, 0) }

// Next returns the next chunk to send, or nil if there is none for now.
func (s *Splitter) Next() *Chunk {
	if len(s.queue) == 0 || s.inFlight == ChunkWindow {
		return nil
	}
	whole := s.queue[0]
	end := min(s.offset+ChunkBytes, len(whole.Data))
	chunk := &Chunk{
		Share: whole.Share,
		Total: uint32(len(whole.Data)), Offset: uint32(s.offset),
		Data: whole.Data[s.offset:end],
	}
	s.inFlight++
	s.offset = end
	if end == len(whole.Data) {
		s.queue, s.offset = slices.Delete(s.queue, 0, 1), 0
	}
	return chunk
}

// Assembler is the receiving end of snapshots. The zero value is ready for use.
type Assembler struct {
	total, received uint32
	data            []byte
	skipping        bool
}

var (
	errChunkOrder   = errors.New("snapshot chunk out of order")
	errSnapshotSize = errors.New("snapshot too large")
)

// Add takes the next chunk, and returns the snapshot that it completes, if any.
// If keep is false for a chunk, its whole snapshot is discarded.
func (a *Assembler) Add(c *Chunk, keep bool) (*Snapshot, error) {
	if c.Total > MaxSnapshotBytes {
		return nil, errSnapshotSize
	}
	if a.received == 0 {
		a.total = c.Total
	}
	if c.Total != a.total || c.Offset != a.received || len(c.Data) != int(min(ChunkBytes, c.Total-c.Offset)) {
		return nil, errChunkOrder
	}
	a.received = min(a.received+ChunkBytes, a.total)
	if a.skipping = a.skipping || !keep; a.skipping {
		a.data = nil
	} else {
		a.data = append(slices.Grow(a.data, int(a.total)-len(a.data)), c.Data...)
	}
	if a.received < a.total {
		return nil, nil
	}
	done := *a
	*a = Assembler{}
	if done.skipping {
		return nil, nil
	}
	return &Snapshot{Share: c.Share, Data: done.data}, nil
}
