package socket

import (
	"bufio"
	"errors"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"syscall"
	"time"
)

// closeTimeout is how long a client has to take its last messages and close.
const closeTimeout = time.Second

// conn is the connection under the library. It mends how the library ends one.
type conn struct {
	net.Conn
	// closing says that the next write is the close frame, and closed that it has left.
	closing, closed atomic.Bool
}

// hijacker hands the library a conn, and a smaller write buffer than net/http's.
type hijacker struct {
	http.ResponseWriter
	conn *conn
}

func (h *hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	raw, buffers, err := http.NewResponseController(h.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	h.conn = &conn{Conn: raw}
	const writeBytes = 512 // room for a game packet
	buffers.Writer = bufio.NewWriterSize(h.conn, writeBytes)
	return h.conn, buffers, nil
}

func (c *conn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if errors.Is(err, io.EOF) {
		// The library would take io.EOF for the end of a half-sent message.
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

// Write sends nothing after the close frame. The library would answer the client's
// answer with a second one, which browsers report as an error.
func (c *conn) Write(p []byte) (int, error) {
	if c.closing.Load() && c.closed.Swap(true) {
		return len(p), nil
	}
	return c.Conn.Write(p)
}

// Close reads until the client closes too, since unread bytes would cause a reset,
// which can destroy the last message sent.
func (c *conn) Close() error {
	if !c.closing.Load() {
		_ = c.SetDeadline(time.Now().Add(closeTimeout)) // It fails only on a closed connection.
	}
	if half, ok := c.Conn.(interface{ CloseWrite() error }); ok && half.CloseWrite() == nil {
		_, _ = io.Copy(io.Discard, c.Conn)
	}
	return c.Conn.Close()
}

// isHangUp reports whether an error is the far end's FIN or reset.
func isHangUp(err error) bool {
	const windowsReset = syscall.Errno(10054)
	for _, cause := range []error{io.ErrUnexpectedEOF, syscall.ECONNRESET, syscall.EPIPE, windowsReset} {
		if errors.Is(err, cause) {
			return true
		}
	}
	return false
}
