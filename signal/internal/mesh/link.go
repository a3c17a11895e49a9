package mesh

import (
	"bufio"
	"encoding/gob"
	"net"
	"sync"
	"time"
)

const (
	// A link that carries nothing for quietTime is lost. Each end sends something every beatTime.
	beatTime  = 500 * time.Millisecond
	quietTime = 3 * time.Second

	// With more than sheddingBytes waiting, a link drops what may be dropped. With maxQueuedBytes it ends.
	sheddingBytes  = 4 << 20
	maxQueuedBytes = 128 << 20
	frameCost      = 64
)

// Packet is a message on a stream. The link keeps its data until that is sent.
type Packet struct {
	// Kind is the user's to give a meaning.
	Kind uint8
	Data []byte
}

// A Handler takes what comes on one stream. Its methods run one at a time, and must not block.
type Handler interface {
	Receive(Packet)
	// Closed has the last words of the other end. If lost is set there are none, since the link has failed.
	Closed(last []byte, lost bool)
}

// A Stream is one conversation on a link, in both directions. Its methods don't block, and are
// safe from any goroutine.
type Stream struct {
	link *link
	id   uint64
}

// Send queues a packet.
func (s Stream) Send(p Packet) { s.link.send(frame{s.id, carries, p}, false) }

// Offer is Send for a packet that is better dropped than late.
func (s Stream) Offer(p Packet) { s.link.send(frame{s.id, carries, p}, true) }

// Close ends the stream, with last words for the other end's handler. This end's is not told.
func (s Stream) Close(last []byte) {
	if s.link.take(s.id) != nil {
		s.link.send(frame{s.id, closes, Packet{Data: last}}, false)
	}
}

type frame struct {
	Stream uint64
	Does   uint8
	Packet
}

// What a frame does.
const (
	beats uint8 = iota
	opens
	carries
	closes
)

// link is one connection, on which the node that dialled opens streams.
type link struct {
	conn net.Conn
	wake chan struct{}

	mu       sync.Mutex
	queue    []frame
	queued   int
	handlers map[uint64]Handler // nil once the link has ended
	lastID   uint64
}

func newLink(conn net.Conn) *link {
	return &link{conn: conn, wake: make(chan struct{}, 1), handlers: map[uint64]Handler{}}
}

func (l *link) send(f frame, mayDrop bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.handlers == nil, mayDrop && l.queued > sheddingBytes:
	case l.queued > maxQueuedBytes:
		_ = l.conn.SetDeadline(time.Now()) // It fails only on a closed connection.
	default:
		l.queue, l.queued = append(l.queue, f), l.queued+frameCost+len(f.Data)
		select {
		case l.wake <- struct{}{}:
		default:
		}
	}
}

func (l *link) open(request []byte, h Handler) (_ Stream, ok bool) {
	l.mu.Lock()
	l.lastID++
	s := Stream{l, l.lastID}
	if ok = l.handlers != nil; ok {
		l.handlers[s.id] = h
	}
	l.mu.Unlock()
	l.send(frame{s.id, opens, Packet{Data: request}}, false)
	return s, ok
}

func (l *link) handler(id uint64) Handler {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.handlers[id]
}

func (l *link) take(id uint64) Handler {
	l.mu.Lock()
	defer l.mu.Unlock()
	h := l.handlers[id]
	delete(l.handlers, id)
	return h
}

// run returns why the link has ended, once every handler has been told. accept is nil on the end that dialled.
func (l *link) run(accept Accept) error {
	ended := make(chan struct{})
	var writer sync.WaitGroup
	writer.Go(func() { l.write(ended) })
	err := l.read(accept)
	close(ended)
	_ = l.conn.SetDeadline(time.Now())
	writer.Wait()
	_ = l.conn.Close()

	l.mu.Lock()
	handlers := l.handlers
	l.handlers, l.queue = nil, nil
	l.mu.Unlock()
	for _, h := range handlers {
		h.Closed(nil, true)
	}
	return err
}

func (l *link) read(accept Accept) error {
	for in := gob.NewDecoder(l.conn); ; {
		var f frame
		_ = l.conn.SetReadDeadline(time.Now().Add(quietTime))
		if err := in.Decode(&f); err != nil {
			return err
		}
		switch f.Does {
		case opens:
			l.accept(accept, f)
		case carries:
			if h := l.handler(f.Stream); h != nil {
				h.Receive(f.Packet)
			}
		case closes:
			if h := l.take(f.Stream); h != nil {
				h.Closed(f.Data, false)
			}
		}
	}
}

func (l *link) accept(accept Accept, f frame) {
	if accept == nil {
		return
	}
	h, start := accept(Stream{l, f.Stream}, f.Data)
	l.mu.Lock()
	l.handlers[f.Stream] = h
	l.mu.Unlock()
	start()
}

// write sends all that has been queued in one go, so a busy link costs few system calls.
func (l *link) write(ended <-chan struct{}) {
	buffer, beat := bufio.NewWriterSize(l.conn, 16<<10), time.NewTicker(beatTime)
	defer beat.Stop()
	out, batch := gob.NewEncoder(buffer), []frame(nil)
	for {
		select {
		case <-ended:
			return
		case <-beat.C:
			l.send(frame{Does: beats}, true)
			continue
		case <-l.wake:
		}
		l.mu.Lock()
		batch, l.queue, l.queued = l.queue, batch[:0], 0
		l.mu.Unlock()
		for i := range batch {
			_ = out.Encode(&batch[i]) // The buffer remembers an error.
		}
		if clear(batch); buffer.Flush() != nil {
			_ = l.conn.Close()
			return
		}
	}
}
