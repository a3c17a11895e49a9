//go:build !js

package signalclient

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"

	"nhooyr.io/websocket"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

type nativeSocket struct {
	conn *websocket.Conn
	// Ending life closes the connection under any read or write.
	life context.Context
	kill context.CancelFunc
}

func open(ctx context.Context, link proto.Link) (socket, error) {
	conn, response, err := websocket.Dial(ctx, link.Socket(), nil) //nolint:bodyclose // Dial closes it.
	if err != nil {
		return nil, unreachable(link.Server, cause(response, err))
	}
	conn.SetReadLimit(proto.MaxMessageBytes)
	life, kill := context.WithCancel(context.WithoutCancel(ctx))
	return &nativeSocket{conn: conn, life: life, kill: kill}, nil
}

// cause picks the part of a failed dial that a person can act on.
func cause(response *http.Response, err error) string {
	if response != nil {
		return "it answered " + response.Status + " instead of opening a WebSocket"
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		return dns.Err
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err.Error()
}

func (s *nativeSocket) read() ([]byte, bool, error) {
	kind, data, err := s.conn.Read(s.life)
	return data, kind == websocket.MessageBinary, err
}

func (s *nativeSocket) write(data []byte, isBinary bool) error {
	kind := websocket.MessageText
	if isBinary {
		kind = websocket.MessageBinary
	}
	return s.conn.Write(s.life, kind, data)
}

func (s *nativeSocket) close(code int) {
	defer s.kill()
	defer time.AfterFunc(time.Second/2, s.kill).Stop()
	_ = s.conn.Close(websocket.StatusCode(code), "") // The server may be long gone.
}
