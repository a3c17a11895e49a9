package proto

import (
	"errors"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/flow"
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
	if s.inFlight >= ChunkWindow {
		return nil
	}
	return s.cut(ChunkBytes)
}

func (s *Splitter) cut(size int) *Chunk {
	if len(s.queue) == 0 {
		return nil
	}
	whole := s.queue[0]
	end := min(s.offset+size, len(whole.Data))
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

// Uploader is a Splitter for a client, whose uplink may be slow and also carries its inputs.
// It takes only what they leave of it.
type Uploader struct {
	splitter Splitter
	window   flow.Window
	// flying has the chunks that await their Ack, which hold so many bytes.
	flying []sentChunk
	bytes  int
}

type sentChunk struct {
	bytes int
	at    time.Duration
}

// Add is as for a Splitter.
func (u *Uploader) Add(snapshot *Snapshot) {
	if len(u.splitter.queue) == 0 && len(u.flying) == 0 {
		u.window = flow.NewWindow(flow.Background)
	}
	u.splitter.Add(snapshot)
}

// Next returns the next chunk to send, or nil if there is none for now.
func (u *Uploader) Next(now time.Duration) *Chunk {
	if u.bytes >= u.window.Size() {
		return nil
	}
	chunk := u.splitter.cut(u.window.Chunk())
	if chunk != nil {
		u.flying, u.bytes = append(u.flying, sentChunk{len(chunk.Data), now}), u.bytes+len(chunk.Data)
	}
	return chunk
}

// Ack records the arrival of an Ack.
func (u *Uploader) Ack(now time.Duration) {
	if len(u.flying) > 0 {
		first := u.flying[0]
		u.window.Acked(first.bytes, now-first.at, u.bytes >= u.window.Size())
		u.flying, u.bytes = u.flying[1:], u.bytes-first.bytes
	}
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
	if c.Total > MaxSnapshotBytes+MaxJournalBytes {
		return nil, errSnapshotSize
	}
	if a.received == 0 {
		a.total = c.Total
	}
	left, size := a.total-a.received, uint32(len(c.Data))
	if fits := size <= left && size >= min(left, flow.Trickle); !fits || c.Total != a.total || c.Offset != a.received {
		return nil, errChunkOrder
	}
	a.received += size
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
