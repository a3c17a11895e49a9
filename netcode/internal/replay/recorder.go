package replay

import (
	"encoding/binary"
	"encoding/json"
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

const (
	// chunkFrames is the least that a chunk of rows holds during a match.
	chunkFrames = 120
	// blockBytes is about the most that is moved in memory as a recording grows.
	blockBytes = 1 << 20
	// maxBytes bounds a replay. One that would pass it is cut short.
	maxBytes = 1 << 30
)

// Recorder is a rollback.Journal that keeps a replay.
//
// It records only what all peers have agreed on, so nothing that it has written
// is ever undone by a repair or by a change of membership.
type Recorder struct {
	header []byte
	// blocks has the older chunks, which take blocked bytes, and data the rest.
	blocks  [][]byte
	blocked int
	data    []byte
	chunks  int
	// end counts the frames recorded. undo is where the recording stood before its
	// latest chunk of rows.
	end     wire.Frame
	undo    mark
	scratch []byte
}

type mark struct {
	bytes int
	end   wire.Frame
}

// NewRecorder returns an empty recording.
func NewRecorder(h Header) *Recorder {
	header, err := json.Marshal(h)
	if err != nil {
		panic(err) // h.Setup came from json.Marshal
	}
	return &Recorder{header: appendChunk(append([]byte(magic), version), headerChunk, header)}
}

// full leaves room for a world, and for the chunks that File adds.
func (r *Recorder) full() bool {
	return r.blocked > maxBytes-4*rollback.MaxWorldBytes || r.chunks > maxChunks-8
}

// addChunk comes before each chunk. Only that one may be undone.
func (r *Recorder) addChunk() {
	if r.chunks++; len(r.data) > blockBytes {
		r.blocks, r.blocked, r.data = append(r.blocks, r.data), r.blocked+len(r.data), nil
	}
}

// Agreed implements rollback.Journal.
func (r *Recorder) Agreed(s *rollback.Session, frame wire.Frame, sum uint64) {
	switch {
	case r.end < s.Inputs.Oldest():
		r.Loaded(s, frame, s.Sums.Base().Data)
	case frame >= r.end+chunkFrames:
		r.Seal(s, frame, sum)
	}
}

// Seal records the rows up to a frame that the peers agree on.
func (r *Recorder) Seal(s *rollback.Session, frame wire.Frame, sum uint64) {
	if r.end >= s.Inputs.Oldest() && frame > r.end && !r.full() {
		r.addChunk()
		r.undo = mark{len(r.data), r.end}
		r.data, r.end = r.appendRows(r.data, s, r.end, frame, sum), frame
	}
}

// Loaded implements rollback.Journal.
func (r *Recorder) Loaded(s *rollback.Session, frame wire.Frame, world []byte) {
	switch {
	case r.full():
		return
	case frame < r.undo.end:
		*r = Recorder{header: r.header}
	case frame < r.end:
		r.data = r.data[:r.undo.bytes]
	default:
		r.Seal(s, frame, 0)
	}
	r.addChunk()
	r.data = appendChunk(r.data, worldChunk, append(wire.AppendCount(nil, frame), wire.Pack(world)...))
	r.end, r.undo = frame, mark{len(r.data), frame}
}

func (r *Recorder) appendRows(buf []byte, s *rollback.Session, first, end wire.Frame, sum uint64) []byte {
	r.scratch = s.Inputs.AppendRows(binary.LittleEndian.AppendUint64(r.scratch[:0], sum), first, end)
	return appendChunk(buf, rowsChunk, r.scratch)
}

// File returns the replay so far, up to the session's last confirmed frame. A forfeit is
// part of it only if it came at that frame.
func (r *Recorder) File(s *rollback.Session, forfeit *Forfeit) []byte {
	file, end := slices.Concat(slices.Concat([][]byte{r.header}, r.blocks, [][]byte{r.data})...), r.end
	if r.full() {
		return file
	}
	if end >= s.Inputs.Oldest() {
		if agreed := s.Sums.Base().Frame; agreed > end {
			file, end = r.appendRows(file, s, end, agreed, s.Sums.SumAt(agreed)), agreed
		}
		if s.Confirmed() > end {
			file, end = r.appendRows(file, s, end, s.Confirmed(), 0), s.Confirmed()
		}
	}
	if forfeit != nil && forfeit.Frame == end {
		file = appendChunk(file, forfeitChunk, []byte{byte(forfeit.Winner)})
	}
	return appendChunk(file, endChunk, nil)
}
