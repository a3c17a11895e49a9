//go:build !js

package signalclient

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
	"nhooyr.io/websocket"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// These tests are of servers that misbehave. Package signal tests the client
// against the real one.

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type fakeServer struct {
	*websocket.Conn
	t *testing.T
}

func (s fakeServer) send(m proto.Message) {
	data, _ := m.Append(nil)
	_ = s.Write(s.t.Context(), websocket.MessageText, data)
}

func (s fakeServer) receive() (proto.Message, error) {
	kind, data, err := s.Read(s.t.Context())
	if err != nil {
		return proto.Message{}, err
	}
	return proto.Decode(data, kind == websocket.MessageBinary)
}

// answer sends each message after receiving one.
func (s fakeServer) answer(messages ...proto.Message) {
	for _, m := range messages {
		_, _ = s.receive()
		s.send(m)
	}
}

// readAll returns how many leaves came before the end, and the close code.
func (s fakeServer) readAll() (leaves int, code websocket.StatusCode) {
	for {
		m, err := s.receive()
		if err != nil {
			return leaves, websocket.CloseStatus(err)
		}
		if m.Leave {
			leaves++
		}
	}
}

// connectTo returns a client, and the server's end once that has welcomed it.
func connectTo(t *testing.T, heartbeat time.Duration) (*Client, fakeServer) {
	t.Helper()
	accepted := make(chan fakeServer, 1)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		s := fakeServer{conn, t}
		s.answer(proto.Message{Challenge: &proto.Challenge{HeartbeatMS: int(heartbeat.Milliseconds())}}, proto.Message{Welcome: true})
		accepted <- s
	}))
	defer web.Close()
	c, err := Dial(t.Context(), Options{Server: web.URL})
	if err != nil {
		t.Fatal(err)
	}
	s := <-accepted
	t.Cleanup(func() {
		_ = s.CloseNow()
		c.Close()
	})
	return c, s
}

func TestUnreachableServerIsASentence(t *testing.T) {
	web := httptest.NewServer(http.NotFoundHandler())
	for _, cause := range []string{"404 Not Found", "refused"} {
		_, err := Dial(t.Context(), Options{Server: web.URL})
		refusal, _ := errors.AsType[*proto.Error](err)
		if refusal == nil || refusal.Code != proto.Unreachable || !refusal.Retry ||
			!strings.Contains(refusal.Text, web.URL) || !strings.Contains(refusal.Text, cause) {
			t.Errorf("got %#v, want the URL and %q", err, cause)
		}
		web.Close()
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Dial(ctx, Options{Server: web.URL}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
}

func TestSilentServerIsGivenUpWithAPromiseToReturn(t *testing.T) {
	for name, heartbeat := range map[string]time.Duration{"by heartbeats": 10 * time.Millisecond, "by Check": time.Hour} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c, s := connectTo(t, heartbeat)
			c.Check()
			_, code := s.readAll()
			if _, open := <-c.Receive(); open || c.Err() != errLost || code != proto.CloseToReconnect {
				t.Errorf("ended with %v and close code %d", c.Err(), code)
			}
		})
	}
}

func TestCloseSendsWhatIsQueued(t *testing.T) {
	c, s := connectTo(t, time.Hour)
	for range 100 {
		c.Send(proto.Live{Leave: true})
	}
	go c.Close()
	if leaves, code := s.readAll(); leaves != 100 || code != websocket.StatusNormalClosure {
		t.Errorf("%d messages arrived, then close code %d", leaves, code)
	}
}

func TestSendShedsRelaysWhileTheServerDoesNotRead(t *testing.T) {
	c, s := connectTo(t, time.Hour)
	for sent := 0; c.Send(proto.Live{Relay: &proto.Relay{Data: make([]byte, proto.MaxRelayBytes)}}); sent++ {
		if sent > 10_000 {
			t.Fatal("the queue has no bound")
		}
	}
	if !c.Send(proto.Live{Leave: true}) {
		t.Fatal("relays crowded out a message that must arrive")
	}
	for {
		if m, err := s.receive(); err != nil {
			t.Fatal(err)
		} else if m.Leave {
			return
		}
	}
}

func TestUnknownMessagesAreSkippedAndGarbageEndsTheClient(t *testing.T) {
	c, s := connectTo(t, time.Hour)
	for _, text := range []string{`{"fromTheFuture":1}`, `{"probe":true}`, `{"probe":`} {
		_ = s.Write(t.Context(), websocket.MessageText, []byte(text))
	}
	s.readAll()
	if m := <-c.Receive(); !m.Probe {
		t.Errorf("got %+v", m)
	}
	if _, open := <-c.Receive(); open || c.Err() != errGarbled {
		t.Errorf("ended with %v", c.Err())
	}
}

func TestServerMustKnowTheAccountToo(t *testing.T) {
	c, s := connectTo(t, time.Hour)
	go func() {
		first, _ := s.receive()
		_, nonce, _ := strings.Cut(first.Request.SCRAM, ",r=")
		s.send(proto.Message{Reply: &proto.Reply{SCRAM: "r=" + nonce + "more,s=c2FsdA==,i=4096"}})
		s.answer(proto.Message{Reply: &proto.Reply{SCRAM: "v=AAAA", Identity: &proto.Identity{Name: "Ann"}}})
		s.readAll()
	}()
	if _, err := c.Login(t.Context(), "Ann", "correct horse"); !errors.Is(err, errImpostor) {
		t.Errorf("got %v", err)
	}
}
