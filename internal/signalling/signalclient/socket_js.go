package signalclient

import (
	"context"
	"errors"
	"sync"
	"syscall/js"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

const (
	// arrivalsLength bounds the messages that the reader has yet to take. The
	// reader runs after every callback, so they pile up only if nobody receives.
	arrivalsLength = 1024
	// bufferedBytes bounds what waits inside the browser. A window of chunks fits.
	bufferedBytes = 1 << 20
)

var errSocketClosed = errors.New("socket closed")

// browserSocket is the browser's WebSocket. Its callbacks never block.
type browserSocket struct {
	ws       js.Value
	handlers map[string]js.Func
	arrivals chan frame
	closing  sync.Once
	closed   chan struct{}
}

func open(ctx context.Context, link proto.Link) (socket, error) {
	ws, err := construct(link)
	if err != nil {
		return nil, err
	}
	ws.Set("binaryType", "arraybuffer")
	s := &browserSocket{
		ws: ws, handlers: map[string]js.Func{},
		arrivals: make(chan frame, arrivalsLength), closed: make(chan struct{}),
	}
	opened := make(chan struct{})
	s.handle("onopen", func(js.Value) { close(opened) })
	s.handle("onclose", func(js.Value) { s.close(proto.CloseToReconnect) })
	s.handle("onmessage", func(event js.Value) { s.arrive(event.Get("data")) })
	select {
	case <-opened:
		return s, nil
	case <-s.closed:
	case <-ctx.Done():
		s.close(proto.CloseToReconnect)
	}
	select {
	case <-opened: // It closed at once, and may have said why.
		return s, nil
	default:
		return nil, unreachable(link.Server, "")
	}
}

// construct turns the constructor's exception into an error. It throws, for one,
// when a page on https asks for a server on http.
func construct(link proto.Link) (ws js.Value, err error) {
	defer func() {
		if recover() != nil {
			err = proto.RefusalOf(proto.Unreachable, "client.insecure", link.Server)
		}
	}()
	return js.Global().Get("WebSocket").New(link.Socket()), nil
}

func (s *browserSocket) handle(property string, do func(event js.Value)) {
	s.handlers[property] = js.FuncOf(func(_ js.Value, args []js.Value) any {
		do(args[0])
		return nil
	})
	s.ws.Set(property, s.handlers[property])
}

func (s *browserSocket) arrive(data js.Value) {
	var f frame
	if data.Type() == js.TypeString {
		f.data = []byte(data.String())
	} else {
		view := js.Global().Get("Uint8Array").New(data)
		f = frame{data: make([]byte, view.Length()), isBinary: true}
		js.CopyBytesToGo(f.data, view)
	}
	select {
	case s.arrivals <- f:
	default:
		s.close(proto.CloseToReconnect)
	}
}

func (s *browserSocket) read() ([]byte, bool, error) {
	f, ok := <-s.arrivals
	if !ok {
		return nil, false, errSocketClosed
	}
	return f.data, f.isBinary, nil
}

func (s *browserSocket) write(data []byte, isBinary bool) error {
	const stateOpen = 1
	for s.ws.Get("readyState").Int() == stateOpen && s.ws.Get("bufferedAmount").Int() > bufferedBytes {
		time.Sleep(20 * time.Millisecond) // No event tells of the buffer draining.
	}
	if s.ws.Get("readyState").Int() != stateOpen {
		return errSocketClosed
	}
	if !isBinary {
		s.ws.Call("send", string(data))
		return nil
	}
	view := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(view, data)
	s.ws.Call("send", view)
	return nil
}

// close does not wait: the browser sends what it holds in its own time.
func (s *browserSocket) close(code int) {
	s.closing.Do(func() {
		for property, handler := range s.handlers {
			s.ws.Set(property, nil)
			handler.Release()
		}
		s.ws.Call("close", code)
		close(s.closed)
		close(s.arrivals)
	})
}
