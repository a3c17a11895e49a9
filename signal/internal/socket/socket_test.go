package socket

import (
	"bytes"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"go.uber.org/goleak"
	"nhooyr.io/websocket"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// bothWays runs a test on bare TCP, and on TLS.
func bothWays(t *testing.T, test func(*testing.T, *Socket, *websocket.Conn)) {
	for name, serve := range map[string]func(http.Handler) *httptest.Server{"TCP": httptest.NewServer, "TLS": httptest.NewTLSServer} {
		t.Run(name, func(t *testing.T) {
			accepted := make(chan *Socket, 1)
			web := serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				s, _ := Accept(w, r)
				accepted <- s
			}))
			defer web.Close()
			client, _, err := websocket.Dial(t.Context(), web.URL, &websocket.DialOptions{HTTPClient: web.Client()}) //nolint:bodyclose // Dial closes it.
			if err != nil {
				t.Fatal(err)
			}
			client.SetReadLimit(-1)
			s := <-accepted
			test(t, s, client)
			_ = client.CloseNow()
			s.Close()
		})
	}
}

func relay(data []byte) *proto.Message {
	return &proto.Message{Live: proto.Live{Relay: &proto.Relay{Data: data}}}
}

func TestMessagesOfEveryLengthEncoding(t *testing.T) {
	bothWays(t, func(t *testing.T, s *Socket, client *websocket.Conn) {
		for _, size := range []int{5, 125, 126, 127, 376, 377, 65535, 65536} {
			m := relay(bytes.Repeat([]byte("abcdefg"), size)[:size-5])
			want, _ := m.Append(nil)
			s.Write(m.Append(nil))
			kind, got, err := client.Read(t.Context())
			if err != nil || kind != websocket.MessageBinary || !bytes.Equal(got, want) {
				t.Fatalf("%d bytes to the client: %d came, %v", size, len(got), err)
			}
			go func() { _ = client.Write(t.Context(), kind, got) }()
			if got, isBinary, err := s.Read(size); err != nil || !isBinary || !bytes.Equal(got, want) {
				t.Fatalf("%d bytes from the client: %d came, %v", size, len(got), err)
			}
		}
	})
}

func TestFragmentsAndPings(t *testing.T) {
	bothWays(t, func(t *testing.T, s *Socket, client *websocket.Conn) {
		client.CloseRead(t.Context())
		go func() {
			if client.Ping(t.Context()) != nil {
				return
			}
			w, _ := client.Writer(t.Context(), websocket.MessageBinary)
			_, _ = io.WriteString(w, "two ")
			_, _ = io.WriteString(w, "parts")
			_ = w.Close()
			_ = client.Write(t.Context(), websocket.MessageBinary, []byte("one too many"))
		}()
		if got, _, err := s.Read(11); string(got) != "two parts" {
			t.Errorf("got %q, %v", got, err)
		}
		if _, _, err := s.Read(11); !errors.Is(err, ErrTooLarge) {
			t.Errorf("got %v", err)
		}
	})
}

func TestBacklogKeepsItsOrder(t *testing.T) {
	bothWays(t, func(t *testing.T, s *Socket, client *websocket.Conn) {
		sent := 0
		for ; s.Backlog() < MaxBacklog/2; sent++ {
			s.Write(relay(bytes.Repeat([]byte{byte(sent)}, 9999)).Append(nil))
		}
		for i := range sent {
			if _, got, err := client.Read(t.Context()); err != nil || !bytes.HasSuffix(got, bytes.Repeat([]byte{byte(i)}, 9999)) {
				t.Fatalf("message %d of %d is wrong: %v", i, sent, err)
			}
		}
	})
}

func TestClientThatNeverReadsIsCutOff(t *testing.T) {
	bothWays(t, func(t *testing.T, s *Socket, _ *websocket.Conn) {
		for m := relay(make([]byte, 16<<10)); s.Backlog() < MaxBacklog-32<<10; {
			s.Write(m.Append(nil))
		}
		for range 2000 {
			s.Write(relay(make([]byte, 16<<10)).Append(nil))
		}
		if _, _, err := s.Read(100); !errors.Is(err, ErrLost) || s.Backlog() > MaxBacklog {
			t.Errorf("got %v with a backlog of %d", err, s.Backlog())
		}
	})
}

// bare returns a socket whose client speaks TCP, and has sent these bytes after its
// handshake. Its frames have a mask of zeros.
func bare(tb testing.TB, sent string) (*Socket, *net.TCPConn) {
	accepted := make(chan *Socket, 1)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s, _ := Accept(w, r)
		accepted <- s
	}))
	tb.Cleanup(web.Close)
	conn, err := net.Dial("tcp", web.Listener.Addr().String())
	testenv.Check(tb, err)
	tb.Cleanup(func() { _ = conn.Close() })
	request := httptest.NewRequest(http.MethodGet, "/", nil)
	request.Header = http.Header{
		"Connection": {"Upgrade"}, "Upgrade": {"websocket"},
		"Sec-Websocket-Version": {"13"}, "Sec-Websocket-Key": {"AAAAAAAAAAAAAAAAAAAAAA=="},
	}
	testenv.Check(tb, request.Write(conn))
	_, err = io.WriteString(conn, sent)
	testenv.Check(tb, err)
	return <-accepted, conn.(*net.TCPConn)
}

const (
	zeroMask    = "\x00\x00\x00\x00"
	normalClose = "\x88\x82" + zeroMask + "\x03\xe8"
)

// framesAtClose closes a socket, and returns all that its client got after the handshake.
func framesAtClose(s *Socket, client *net.TCPConn) string {
	_ = client.CloseWrite()
	s.Close()
	all, _ := io.ReadAll(client)
	_, frames, _ := strings.Cut(string(all), "\r\n\r\n")
	return frames
}

func TestOneCloseFrameWhoeverClosesFirst(t *testing.T) {
	for _, clientFirst := range []bool{true, false} {
		s, client := bare(t, normalClose)
		if clientFirst {
			_, _, _ = s.Read(100)
		}
		if frames := framesAtClose(s, client); frames != "\x88\x02\x03\xe8" {
			t.Errorf("the server sent %q", frames)
		}
	}
}

func TestOneCloseFrameForABadFrame(t *testing.T) {
	s, client := bare(t, "\x83\x80"+zeroMask)
	_, _, _ = s.Read(100)
	if frames := framesAtClose(s, client); !strings.HasPrefix(frames, "\x88") || len(frames) != 2+int(frames[1]) {
		t.Errorf("the server sent %q", frames)
	}
}

func TestLastMessageOutlivesAnInterrupt(t *testing.T) {
	s, client := bare(t, "\x82\x85"+zeroMask+"he")
	s.Write((&proto.Message{Welcome: true}).Append(nil))
	go s.Interrupt()
	if _, _, err := s.Read(100); !errors.Is(err, ErrLost) {
		t.Errorf("got %v", err)
	}
	if frames := framesAtClose(s, client); frames != "\x81\x10"+`{"welcome":true}`+"\x88\x02\x03\xe8" {
		t.Errorf("the server sent %q", frames)
	}
}

// The room goes on at once without a member who hung up, and waits for one who is lost.
func TestReadTellsHowTheClientWent(t *testing.T) {
	for name, c := range map[string]struct {
		sent  string
		reset bool
		want  error
	}{
		"a close frame":            {sent: normalClose, want: ErrHungUp},
		"a close to reconnect":     {sent: "\x88\x82" + zeroMask + "\x0f\xa0", want: ErrLost},
		"a FIN":                    {want: ErrHungUp},
		"a FIN after a header":     {sent: "\x82\x85" + zeroMask, want: ErrHungUp},
		"a FIN after one fragment": {sent: "\x02\x81" + zeroMask + "a", want: ErrHungUp},
		"a reset":                  {reset: true, want: ErrHungUp},
		"a frame with no mask":     {sent: "\x82\x01a", want: ErrLost},
	} {
		s, client := bare(t, c.sent)
		if c.reset {
			testenv.Check(t, errors.Join(client.SetLinger(0), client.Close()))
		} else {
			testenv.Check(t, client.CloseWrite())
		}
		s.Write((&proto.Message{Ping: true}).Append(nil))
		if data, _, err := s.Read(100); !errors.Is(err, c.want) {
			t.Errorf("%s gave %q, %v", name, data, err)
		}
		s.Close()
	}
}

func TestTinyMessagesAreBoundedToo(t *testing.T) {
	unread := make(chan bool)
	defer close(unread)
	o := outbox{send: func(message) bool { return <-unread }}
	for range MaxBacklog / 32 {
		if !o.add(message{data: []byte("{}")}) {
			return
		}
	}
	t.Error("the client was not cut off")
}
