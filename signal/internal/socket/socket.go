// Package socket is the server's end of a WebSocket, and its only use of the
// WebSocket library. Writing never waits for the network, so a client that stops
// reading holds up nobody.
package socket

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"nhooyr.io/websocket"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// Why a [Socket.Read] failed.
var (
	// ErrHungUp means that the client closed the connection, as a closing tab or
	// a dying process does.
	ErrHungUp = errors.New("closed by the client")
	// ErrLost is any other end: a timeout, a client that means to come back, or
	// [Socket.Interrupt].
	ErrLost     = errors.New("connection lost")
	ErrTooLarge = errors.New("message too large")
)

// Socket is an open WebSocket. One goroutine reads and closes it. Its other
// methods are safe from any.
//
// Waits end by the connection's deadlines. On a context's end the library would
// drop the connection, before the client has been told why.
type Socket struct {
	ws     *websocket.Conn
	conn   *conn
	outbox outbox

	interrupt   sync.Once
	interrupted atomic.Bool
	// broken is set if the client or the network ended the reading.
	broken bool
}

// Accept upgrades a request from any origin, or else answers it with an error.
// The handler may then return, which frees all that net/http holds.
func Accept(w http.ResponseWriter, r *http.Request) (*Socket, error) {
	h := &hijacker{ResponseWriter: w}
	ws, err := websocket.Accept(h, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return nil, err
	}
	ws.SetReadLimit(-1) // Read has its own, so that the client can be told why.
	s := &Socket{ws: ws, conn: h.conn}
	s.outbox.send = s.send
	return s, nil
}

// Read waits for a message of at most limit bytes.
func (s *Socket) Read(limit int) (data []byte, isBinary bool, err error) {
	if s.interrupted.Load() {
		return nil, false, ErrLost
	}
	kind, r, err := s.ws.Reader(context.Background())
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(r, int64(limit)+1))
	}
	switch {
	case len(data) > limit:
		return nil, false, ErrTooLarge
	case err == nil:
		return data, kind == websocket.MessageBinary, nil
	case s.interrupted.Load():
		return nil, false, ErrLost
	}
	s.broken = true
	return nil, false, classify(err)
}

func classify(err error) error {
	switch status := websocket.CloseStatus(err); {
	case status == proto.CloseToReconnect:
		return ErrLost
	case status != -1, isHangUp(err):
		return ErrHungUp
	}
	return ErrLost
}

// Write queues a message. If that makes the backlog too long, the socket ends.
// It keeps the data.
func (s *Socket) Write(data []byte, isBinary bool) {
	if !s.outbox.add(message{data, isBinary}) {
		s.Interrupt()
	}
}

func (s *Socket) send(m message) bool {
	kind := websocket.MessageText
	if m.isBinary {
		kind = websocket.MessageBinary
	}
	err := s.ws.Write(context.Background(), kind, m.data)
	// If the client has closed, the reader goes on: to its last messages, and to
	// learn how it closed.
	if err != nil && !isHangUp(err) && !errors.Is(err, net.ErrClosed) {
		s.Interrupt()
	}
	return err == nil
}

// Backlog returns how many bytes wait for the client to read.
func (s *Socket) Backlog() int { return int(s.outbox.backlog.Load()) }

// Interrupt makes Read fail.
func (s *Socket) Interrupt() {
	s.interrupt.Do(func() {
		s.interrupted.Store(true)
		// These fail only on a closed connection. Read may be writing a pong.
		_ = s.conn.SetReadDeadline(time.Now())
		_ = s.conn.SetWriteDeadline(time.Now().Add(closeTimeout))
	})
}

// Close sends the backlog and a close frame. It waits a second at most.
func (s *Socket) Close() {
	s.Interrupt() // so that no later one moves the deadline
	_ = s.conn.SetDeadline(time.Now().Add(closeTimeout))
	if s.broken { // The library has sent any close frame that was due.
		_ = s.ws.CloseNow()
		s.outbox.flush()
		return
	}
	s.outbox.flush()
	s.conn.closing.Store(true)
	_ = s.ws.Close(websocket.StatusNormalClosure, "") // The client may be long gone.
}
