package socket

import (
	"bufio"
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
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// bothWays runs a test on bare TCP, and on TLS, where every write is queued.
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
			s.Write(m)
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

func TestFragmentsAndPingsGoThroughTheLibrary(t *testing.T) {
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
			s.Write(relay(bytes.Repeat([]byte{byte(sent)}, 9999)))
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
			s.Write(m)
		}
		for range 2000 {
			s.Write(relay(make([]byte, 16<<10)))
		}
		if _, _, err := s.Read(100); !errors.Is(err, ErrLost) || s.Backlog() > MaxBacklog {
			t.Errorf("got %v with a backlog of %d", err, s.Backlog())
		}
	})
}

func TestHeldMessagesWait(t *testing.T) {
	bothWays(t, func(t *testing.T, s *Socket, client *websocket.Conn) {
		release := s.Hold()
		if s.Write(&proto.Message{Welcome: true}); s.Backlog() == 0 {
			t.Error("it left")
		}
		release()
		if _, got, err := client.Read(t.Context()); string(got) != `{"welcome":true}` {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestOneCloseFrameWhoeverClosesFirst(t *testing.T) {
	for _, clientFirst := range []bool{true, false} {
		web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			s, _ := Accept(w, r)
			if clientFirst {
				_, _, _ = s.Read(100)
			}
			s.Close()
		}))
		conn, err := net.Dial("tcp", web.Listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		_ = handshake().Write(conn)
		_, _ = io.WriteString(conn, "\x88\x82\x00\x00\x00\x00\x03\xe8")
		all, _ := io.ReadAll(conn)
		if _, frames, _ := strings.Cut(string(all), "\r\n\r\n"); frames != "\x88\x02\x03\xe8" {
			t.Errorf("the server sent %q", frames)
		}
		_ = conn.Close()
		web.Close()
	}
}

func handshake() *http.Request {
	request := httptest.NewRequest(http.MethodGet, "/", nil)
	request.Header = http.Header{
		"Connection": {"Upgrade"}, "Upgrade": {"websocket"},
		"Sec-Websocket-Version": {"13"}, "Sec-Websocket-Key": {"AAAAAAAAAAAAAAAAAAAAAA=="},
	}
	return request
}

// recording is a connection that plays back what a client sent.
type recording struct {
	*httptest.ResponseRecorder
	net.Conn
	io.Reader
}

func (r recording) Read(p []byte) (int, error)  { return r.Reader.Read(p) }
func (r recording) Write(p []byte) (int, error) { return len(p), nil }
func (r recording) Close() error                { return nil }

func (r recording) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	return r, bufio.NewReadWriter(bufio.NewReader(r), bufio.NewWriter(r)), nil
}

// FuzzTakePacket holds the shortcut to the library: it may take only what the
// library reads the same.
func FuzzTakePacket(f *testing.F) {
	f.Add([]byte("\x82\x85\x37\xfa\x21\x3d\x7f\x9f\x4d\x51\x58more"))
	f.Add([]byte("\x82\xfe\x00\x7emask" + strings.Repeat("x", 126)))
	f.Add([]byte("\x82\x05Hello, unmasked"))
	f.Fuzz(func(t *testing.T, sent []byte) {
		r := bufio.NewReader(bytes.NewReader(sent))
		_, _ = r.Peek(1)
		buffered := r.Buffered()
		packet, ok := takePacket(r)
		if !ok {
			if r.Buffered() != buffered {
				t.Error("it took bytes, but no packet")
			}
			return
		}
		taken := bytes.NewReader(sent[:buffered-r.Buffered()])
		ws, err := websocket.Accept(recording{ResponseRecorder: httptest.NewRecorder(), Reader: taken}, handshake(), nil)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = ws.CloseNow() }()
		if kind, want, err := ws.Read(t.Context()); err != nil || kind != websocket.MessageBinary || !bytes.Equal(packet, want) {
			t.Errorf("took %q; the library reads %q, %v", packet, want, err)
		}
	})
}
