// Package mesh links the nodes of a service. It carries streams of packets, and knows nothing of rooms.
package mesh

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"sync"
	"time"
)

const (
	dialTime = 1500 * time.Millisecond
	// After a failure to reach a node, callers are refused at once for restTime.
	restTime = 500 * time.Millisecond
)

// Accept takes a stream that another node has opened. It must not block. The stream may be used
// once start has been called.
type Accept func(s Stream, request []byte) (h Handler, start func())

// Mesh is a node's links to the others, which it makes as they are needed. It is safe for concurrent use.
//
// Links use TLS 1.3. Both ends must hold one key, which they have from the database.
type Mesh struct {
	listener net.Listener
	tls      *tls.Config
	warn     func(message string, args ...any)

	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	mu    sync.Mutex
	dials map[string]*dial // by address
}

// dial is the latest attempt to reach a node. link and err are set once done is closed.
type dial struct {
	done chan struct{}
	link *link
	err  error
}

// Listen opens a node's port. Call Serve to take streams there.
func Listen(address string, secret []byte, warn func(string, ...any)) (*Mesh, error) {
	config, err := tlsFor(secret)
	if err != nil {
		return nil, err
	}
	m := &Mesh{tls: config, warn: warn, dials: map[string]*dial{}}
	if m.listener, err = tls.Listen("tcp", address, config); err != nil {
		return nil, err
	}
	m.ctx, m.stop = context.WithCancel(context.Background())
	return m, nil
}

// Addr returns the address that it listens on.
func (m *Mesh) Addr() net.Addr { return m.listener.Addr() }

// Serve takes other nodes' streams from now until Close.
func (m *Mesh) Serve(accept Accept) {
	m.running.Go(func() {
		for m.ctx.Err() == nil {
			conn, err := m.listener.Accept()
			if err != nil {
				time.Sleep(10 * time.Millisecond) // It may be out of descriptors.
				continue
			}
			m.running.Go(func() { _ = m.run(newLink(conn), accept) }) // The other end says why.
		}
	})
}

func (m *Mesh) run(l *link, accept Accept) error {
	defer context.AfterFunc(m.ctx, func() { _ = l.conn.Close() })()
	return l.run(accept)
}

var errEnded = errors.New("the link has ended")

// Open starts a stream to the node at an address.
func (m *Mesh) Open(address string, request []byte, h Handler) (Stream, error) {
	m.mu.Lock()
	d := m.dials[address]
	if d == nil && m.ctx.Err() == nil {
		d = &dial{done: make(chan struct{})}
		m.dials[address] = d
		m.running.Go(func() { m.connect(address, d) })
	}
	m.mu.Unlock()
	if d == nil {
		return Stream{}, errEnded
	}
	if <-d.done; d.err != nil {
		return Stream{}, d.err
	}
	s, ok := d.link.open(request, h)
	if !ok {
		return s, errEnded
	}
	return s, nil
}

func (m *Mesh) connect(address string, d *dial) {
	dialer := tls.Dialer{NetDialer: &net.Dialer{Timeout: dialTime}, Config: m.tls}
	conn, err := dialer.DialContext(m.ctx, "tcp", address)
	if d.err = err; err == nil {
		d.link = newLink(conn)
	}
	if close(d.done); err == nil {
		err = m.run(d.link, nil)
	}
	if m.ctx.Err() == nil {
		m.warn("can't reach another node: if it is running, check its --node-url", "node", address, "error", err)
	}
	select {
	case <-m.ctx.Done():
	case <-time.After(restTime):
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.dials, address)
}

// Call opens a stream, and returns the last words of the other end.
func (m *Mesh) Call(ctx context.Context, address string, request []byte) ([]byte, error) {
	answer := make(caller, 1)
	s, err := m.Open(address, request, answer)
	if err != nil {
		return nil, err
	}
	select {
	case last, answered := <-answer:
		if !answered {
			return nil, errEnded
		}
		return last, nil
	case <-ctx.Done():
		s.Close(nil)
		return nil, ctx.Err()
	}
}

type caller chan []byte

func (caller) Receive(Packet) {}

func (c caller) Closed(last []byte, lost bool) {
	if !lost {
		c <- last
	}
	close(c)
}

// Close ends every link, and returns once their handlers have been told.
func (m *Mesh) Close() error {
	m.mu.Lock()
	m.stop()
	m.mu.Unlock()
	err := m.listener.Close()
	m.running.Wait()
	return err
}
