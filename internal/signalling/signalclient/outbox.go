package signalclient

import (
	"sync"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// Relays are dropped well before the queue is full, so that they never crowd out
// a message that must arrive.
const (
	relayQueueBytes = 512 << 10
	queueBytes      = 1 << 20
)

type frame struct {
	data     []byte
	isBinary bool
}

func encode(m *proto.Message) frame {
	data, isBinary := m.Append(nil)
	return frame{data, isBinary}
}

// outbox holds what waits for the socket. Only next blocks.
type outbox struct {
	mu        sync.Mutex
	frames    []frame
	bytes     int
	snapshots proto.Uploader
	opened    time.Time
	finishing bool

	changed  chan struct{}
	finished chan struct{} // closed by the writer as it returns
}

func newOutbox() *outbox {
	return &outbox{opened: time.Now(), changed: make(chan struct{}, 1), finished: make(chan struct{})}
}

func (o *outbox) change(do func()) {
	o.mu.Lock()
	do()
	o.mu.Unlock()
	select {
	case o.changed <- struct{}{}:
	default:
	}
}

func (o *outbox) add(m *proto.Message) (fits bool) {
	f, limit := encode(m), queueBytes
	if m.Relay != nil {
		limit = relayQueueBytes
	}
	o.change(func() {
		if fits = o.bytes+len(f.data) <= limit; fits {
			o.frames = append(o.frames, f)
			o.bytes += len(f.data)
		}
	})
	return fits
}

func (o *outbox) addSnapshot(s *proto.Snapshot) { o.change(func() { o.snapshots.Add(s) }) }

func (o *outbox) ack() { o.change(func() { o.snapshots.Ack(time.Since(o.opened)) }) }

func (o *outbox) finish() { o.change(func() { o.finishing = true }) }

// next waits for a frame. It reports false when there will be no more.
func (o *outbox) next(done <-chan struct{}) (frame, bool) {
	for {
		f, finishing := o.pop()
		if f.data != nil || finishing {
			return f, f.data != nil
		}
		select {
		case <-o.changed:
		case <-done:
			return frame{}, false
		}
	}
}

func (o *outbox) pop() (f frame, finishing bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.frames) > 0 {
		f, o.frames[0] = o.frames[0], frame{}
		o.frames = o.frames[1:]
		o.bytes -= len(f.data)
	} else if !o.finishing {
		if chunk := o.snapshots.Next(time.Since(o.opened)); chunk != nil {
			f = encode(&proto.Message{Chunk: chunk})
		}
	}
	return f, o.finishing
}
