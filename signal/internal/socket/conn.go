package socket

import (
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// MaxBacklog is how many bytes may wait for a client before it is cut off.
const MaxBacklog = 1 << 20

var errBacklog = errors.New("the client does not read")

// queuedConn is a connection whose Write does not block. What the kernel can't
// take at once is queued for a goroutine, which exists only while there is a queue.
type queuedConn struct {
	net.Conn
	direct  *direct // nil if there is no such shortcut
	backlog atomic.Int32

	// The reader's own.
	early   []byte // what net/http had read past the handshake
	readErr error

	mu          sync.Mutex
	idle        sync.Cond // signalled when draining ends
	queue       []byte
	draining    bool
	held        bool
	closing     bool
	saidGoodbye bool
	writeErr    error
}

func newQueuedConn(conn net.Conn, early []byte) *queuedConn {
	c := &queuedConn{Conn: conn, direct: newDirect(conn), early: early}
	c.idle.L = &c.mu
	return c
}

func (c *queuedConn) Read(p []byte) (int, error) {
	if n := copy(p, c.early); n > 0 {
		c.early = c.early[n:]
		return n, nil
	}
	var source io.Reader = c.Conn
	if c.direct != nil {
		source = c.direct
	}
	n, err := source.Read(p)
	if err != nil {
		c.readErr = err
	}
	if errors.Is(err, io.EOF) {
		// The library would take io.EOF for the end of a half-sent message.
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

// hungUp reports whether reading ended by the far end's FIN or reset.
func (c *queuedConn) hungUp() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return errors.Is(c.readErr, io.EOF) || errors.Is(c.readErr, io.ErrUnexpectedEOF) ||
		isReset(c.readErr) || isReset(c.writeErr)
}

// Write takes one whole frame.
func (c *queuedConn) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// Nothing may follow a close frame. The library would send a second one, which
	// browsers report as an error.
	if c.saidGoodbye {
		return len(p), nil
	}
	c.saidGoodbye = p[0] == finalClose
	if int(c.backlog.Load())+len(p) > MaxBacklog {
		c.fail(errBacklog)
	}
	sent := 0
	if c.direct != nil && c.writeErr == nil && !c.draining && !c.held {
		var err error
		if sent, err = c.direct.writeNow(p); err != nil {
			c.fail(err)
		}
	}
	if c.writeErr != nil {
		return 0, c.writeErr
	}
	c.queue = append(c.queue, p[sent:]...)
	c.backlog.Add(int32(len(p) - sent))
	c.startDraining()
	return len(p), nil
}

func (c *queuedConn) startDraining() {
	if !c.draining && !c.held && len(c.queue) > 0 {
		c.draining = true
		go c.drain()
	}
}

func (c *queuedConn) drain() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for len(c.queue) > 0 && !c.held {
		batch := c.queue
		c.queue = nil
		c.mu.Unlock()
		_, err := c.Conn.Write(batch)
		c.mu.Lock()
		c.backlog.Add(-int32(len(batch)))
		if err != nil {
			c.fail(err)
		}
	}
	c.draining = false
	c.idle.Broadcast()
}

// fail gives up on writing. After a reset the reader goes on, because the
// client's last messages may still be there to read.
func (c *queuedConn) fail(err error) {
	if c.writeErr == nil {
		c.writeErr, c.queue = err, nil
		if !isReset(err) {
			_ = c.SetDeadline(time.Now()) // It fails only on a closed connection.
		}
	}
}

func (c *queuedConn) hold() (release func()) {
	set := func(held bool) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.held = held
		c.startDraining()
	}
	set(true)
	return func() { set(false) }
}

func (c *queuedConn) interrupt() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closing {
		_ = c.SetReadDeadline(time.Now())
	}
}

// closeBy bounds all further reading and writing. Only the first call counts.
func (c *queuedConn) closeBy(deadline time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closing && c.writeErr == nil {
		_ = c.SetDeadline(deadline)
	}
	c.closing = true
}

// Close sends the queue first. Then it reads until the client closes too, since
// unread bytes would cause a reset, which can destroy the last message sent.
func (c *queuedConn) Close() error {
	c.closeBy(time.Now().Add(time.Second))
	c.mu.Lock()
	for c.draining {
		c.idle.Wait()
	}
	c.mu.Unlock()
	if half, ok := c.Conn.(interface{ CloseWrite() error }); ok && half.CloseWrite() == nil {
		_, _ = io.Copy(io.Discard, c.Conn)
	}
	return c.Conn.Close()
}

func isReset(err error) bool {
	const windowsReset = syscall.Errno(10054)
	return errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE) || errors.Is(err, windowsReset)
}
