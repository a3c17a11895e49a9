// Package socket is the server's end of a WebSocket, and its only use of the
// WebSocket library. Writing never waits for the network, so a client that stops
// reading holds up nobody, and an idle socket has no large buffer.
package socket

import (
	"bufio"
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
type Socket struct {
	ws          *websocket.Conn
	conn        *queuedConn
	reader      *bufio.Reader  // shared with ws
	lent        *messageBuffer // holds the latest message
	interrupted atomic.Bool
}

// One spare byte shows that a message is too large.
type messageBuffer [proto.MaxMessageBytes + 1]byte

var messageBuffers = sync.Pool{New: func() any { return new(messageBuffer) }}

// Accept upgrades a request from any origin, or else answers it with an error.
// The handler may then return, which frees all that net/http holds.
func Accept(w http.ResponseWriter, r *http.Request) (*Socket, error) {
	h := &hijacker{ResponseWriter: w}
	ws, err := websocket.Accept(h, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return nil, err
	}
	ws.SetReadLimit(-1) // Read has its own, so that the client can be told why.
	return &Socket{ws: ws, conn: h.conn, reader: h.reader}, nil
}

// hijacker hands the library a queuedConn, and smaller buffers than net/http's.
type hijacker struct {
	http.ResponseWriter
	conn   *queuedConn
	reader *bufio.Reader
}

func (h *hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	// Room for a game packet, and for the longest control frame: that must be
	// written in one piece, since Socket.Write may come between two.
	const readBytes, writeBytes = 384, 128
	conn, buffered, err := http.NewResponseController(h.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	early, _ := buffered.Peek(buffered.Reader.Buffered()) // It can't fail.
	h.conn = newQueuedConn(conn, append([]byte(nil), early...))
	h.reader = bufio.NewReaderSize(h.conn, readBytes)
	return h.conn, bufio.NewReadWriter(h.reader, bufio.NewWriterSize(h.conn, writeBytes)), nil
}

// Read waits for a message of at most limit bytes. The data is valid until the
// next call.
func (s *Socket) Read(limit int) (data []byte, isBinary bool, err error) {
	s.giveBack()
	if s.interrupted.Load() {
		return nil, false, ErrLost
	}
	if _, err := s.reader.Peek(1); err != nil {
		return nil, false, s.classify(err)
	}
	packet, ok := takePacket(s.reader)
	switch {
	case !ok:
		return s.readAny(limit)
	case len(packet) > limit:
		return nil, false, ErrTooLarge
	}
	return packet, true, nil
}

func (s *Socket) readAny(limit int) (data []byte, isBinary bool, err error) {
	kind, r, err := s.ws.Reader(context.Background())
	if err != nil {
		return nil, false, s.classify(err)
	}
	s.lent = messageBuffers.Get().(*messageBuffer)
	for n := 0; n <= limit; {
		more, err := r.Read(s.lent[n : limit+1])
		n += more
		if errors.Is(err, io.EOF) && n <= limit {
			return s.lent[:n], kind == websocket.MessageBinary, nil
		}
		if err != nil && n <= limit {
			return nil, false, s.classify(err)
		}
	}
	return nil, false, ErrTooLarge
}

func (s *Socket) giveBack() {
	if s.lent != nil {
		messageBuffers.Put(s.lent)
		s.lent = nil
	}
}

func (s *Socket) classify(err error) error {
	switch status := websocket.CloseStatus(err); {
	case s.interrupted.Load(), status == proto.CloseToReconnect:
		return ErrLost
	case status != -1, s.conn.hungUp():
		return ErrHungUp
	}
	return ErrLost
}

// Write queues a message. If that makes the backlog too long, the socket ends.
func (s *Socket) Write(m *proto.Message) {
	buf := messageBuffers.Get().(*messageBuffer)
	defer messageBuffers.Put(buf)
	_, _ = s.conn.Write(frame(m.Append(buf[:headerRoom]))) // A failure reaches the reader too.
}

// Backlog returns how many bytes wait for the client to read.
func (s *Socket) Backlog() int { return int(s.conn.backlog.Load()) }

// Hold keeps what is written from leaving, until release is called.
func (s *Socket) Hold() (release func()) { return s.conn.hold() }

// Interrupt makes Read fail.
func (s *Socket) Interrupt() {
	if !s.interrupted.Swap(true) {
		s.conn.interrupt()
	}
}

// Close sends the backlog and a close frame. It waits a second at most.
func (s *Socket) Close() {
	s.giveBack()
	s.interrupted.Store(true)
	s.conn.closeBy(time.Now().Add(time.Second))
	_ = s.ws.Close(websocket.StatusNormalClosure, "") // The client may be long gone.
}
