package signal

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
	"nhooyr.io/websocket"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/signalling/scram"
	"github.com/hindsight-netplay/hindsight/internal/signalling/signalclient"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/signal/internal/rooms"
)

func TestMain(m *testing.M) {
	testenv.Enter()
	goleak.VerifyTestMain(m)
}

const password = "correct horse"

// site is a server on loopback.
type site struct {
	*Server
	t   testing.TB
	url string
	log *testenv.Output
}

func start(t testing.TB, config Config) *site {
	t.Helper()
	log := &testenv.Output{}
	config.Logger = slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	config.tuning.iterations = cmp.Or(config.tuning.iterations, scram.MinIterations)
	if strings.HasPrefix(t.Name(), "TestAsANode/") {
		config.Database = databaseOf(t, config.DataDir)
	}
	server := must(New(config))(t)
	web := httptest.NewServer(server)
	t.Cleanup(func() {
		web.Close()
		if testenv.Check(t, server.Close()); t.Failed() {
			t.Logf("a server's last lines:\n%s", strings.Join(log.Lines()[max(0, len(log.Lines())-20):], "\n"))
		}
	})
	return &site{Server: server, t: t, url: web.URL + "/", log: log}
}

// database opens the site's, as the host does.
func (s *site) database() *Database {
	s.t.Helper()
	db := must(OpenDatabase(cmp.Or(s.config.Database, s.config.DataDir)))(s.t)
	s.t.Cleanup(func() { _ = db.Close() })
	return db
}

// saved waits until a room's changes are in the database.
func (s *site) saved(code string) error { return s.rooms.AwaitSaved(code) }

// must(f())(t) returns f's value, or fails the test with its error.
func must[T any](v T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		testenv.Check(t, err)
		return v
	}
}

// refusal returns the error of a call that should fail.
func refusal[T any](_ T, err error) error { return err }

func wantRefusal(t testing.TB, err error, want *proto.Error) {
	t.Helper()
	if got, _ := errors.AsType[*proto.Error](err); got == nil || *got != *want {
		t.Fatalf("got %#v, want %#v", err, want)
	}
}

func wantCode(t testing.TB, err error, want proto.Code) {
	t.Helper()
	if got, _ := errors.AsType[*proto.Error](err); got == nil || got.Code != want {
		t.Fatalf("got %#v, want a refusal with code %q", err, want)
	}
}

// player is the real client.
type player struct {
	*signalclient.Client
	t        testing.TB
	warnings chan *proto.Error

	// Once it has joined.
	join   proto.Join
	code   string
	peer   proto.Peer
	ice    *proto.ICE
	ticket []byte
}

// dial passes the connection stage.
func (s *site) dial(code string) *player {
	s.t.Helper()
	p := &player{t: s.t, warnings: make(chan *proto.Error, 64), join: proto.Join{Game: "test/1", Token: rand.Text(), Life: 1}}
	p.Client = must(signalclient.Dial(s.t.Context(), signalclient.Options{
		Server: s.url, Room: code, Secret: s.config.Secret, Warn: func(w *proto.Error) { p.warnings <- w },
	}))(s.t)
	s.t.Cleanup(p.Close)
	return p
}

// guest passes the authentication stage too.
func (s *site) guest(code string) *player {
	s.t.Helper()
	p := s.dial(code)
	must(p.Guest(s.t.Context(), ""))(s.t)
	return p
}

// enter joins a room as a guest, or opens one.
func (s *site) enter(code string) *player {
	s.t.Helper()
	return s.guest(code).enter()
}

// again returns a new connection with the token of an earlier one, yet to join.
func (s *site) again(old *player) *player {
	s.t.Helper()
	p := s.guest(old.code)
	p.join = old.join
	p.join.Again = true
	return p
}

func (s *site) register(name string) proto.Identity {
	s.t.Helper()
	p := s.dial("")
	defer p.Close()
	return must(p.Register(s.t.Context(), name, password))(s.t)
}

func (p *player) enter() *player {
	p.t.Helper()
	p.join.Key = proto.PublicKeyOf(p.join.Token)
	p.Send(proto.Live{Join: &p.join})
	p.ice = p.await(func(m proto.Live) bool { return m.ICE != nil }).ICE
	joined := p.await(func(m proto.Live) bool { return m.Joined != nil }).Joined
	p.code, p.ticket, p.peer = joined.Code, joined.Ticket, proto.Peer{ID: joined.ID, Life: p.join.Life}
	return p
}

// turnedAway tries to join, and returns why it could not.
func (p *player) turnedAway() error {
	p.t.Helper()
	p.Send(proto.Live{Join: &p.join})
	return p.ending()
}

// await skips messages until one matches.
func (p *player) await(match func(proto.Live) bool) proto.Live {
	p.t.Helper()
	for timeout := time.After(testenv.Patience); ; {
		select {
		case m, ok := <-p.Receive():
			if !ok {
				p.t.Fatalf("the connection ended: %#v", p.Err())
			}
			if match(m) {
				return m
			}
		case <-timeout:
			p.t.Fatal("the message never came")
		}
	}
}

func (p *player) awaitRoom(match func(*proto.Room) bool) *proto.Room {
	p.t.Helper()
	return p.await(func(m proto.Live) bool { return m.Room != nil && match(m.Room) }).Room
}

func (p *player) awaitSnapshot() *proto.Snapshot {
	p.t.Helper()
	return p.await(func(m proto.Live) bool { return m.Snapshot != nil }).Snapshot
}

func (p *player) awaitWarning() error {
	p.t.Helper()
	select {
	case w := <-p.warnings:
		return w
	case <-time.After(testenv.Patience):
		p.t.Fatal("the warning never came")
		return nil
	}
}

// sync returns what arrives before the server has dealt with all that p sent.
func (p *player) sync() (before []proto.Live) {
	p.t.Helper()
	p.Send(proto.Live{Signal: &proto.Signal{Peer: p.peer, Data: "sync"}})
	p.await(func(m proto.Live) bool {
		before = append(before, m)
		return m.Signal != nil && m.Signal.Data == "sync"
	})
	return before[:len(before)-1]
}

// ending waits for the connection to end, and returns the cause.
func (p *player) ending() error {
	p.t.Helper()
	for timeout := time.After(testenv.Patience); ; {
		select {
		case _, ok := <-p.Receive():
			if !ok {
				return p.Err()
			}
		case <-timeout:
			p.t.Fatal("the connection never ended")
		}
	}
}

// startMatch makes p the admin of a running match with the others.
func (p *player) startMatch(others ...proto.Peer) proto.Term {
	p.t.Helper()
	term := proto.Term{
		Stamp: proto.Stamp{Round: 1, Number: 1, Admin: p.peer.ID}, Seats: append([]proto.Peer{p.peer}, others...), Playing: true,
	}
	p.Send(proto.Live{Report: &proto.Report{Term: &term}})
	p.awaitRoom(func(r *proto.Room) bool { return r.Term.Playing })
	return term
}

// wire is a client that does only what the test tells it to.
type wire struct {
	*websocket.Conn
	t    testing.TB
	code string
}

func (s *site) wire(code string, header http.Header) *wire {
	s.t.Helper()
	address := proto.Link{Server: s.url}.Socket()
	conn, _, err := websocket.Dial(s.t.Context(), address, &websocket.DialOptions{HTTPHeader: header}) //nolint:bodyclose // Dial closes it.
	testenv.Check(s.t, err)
	conn.SetReadLimit(proto.MaxMessageBytes)
	s.t.Cleanup(func() { _ = conn.CloseNow() })
	return &wire{conn, s.t, code}
}

// send ignores failure: the server may have ended the connection, and said why.
func (w *wire) send(m proto.Message) { w.sendRaw(m.Append(nil)) }

func (w *wire) sendRaw(data []byte, isBinary bool) {
	kind := websocket.MessageText
	if isBinary {
		kind = websocket.MessageBinary
	}
	_ = w.Write(w.t.Context(), kind, data)
}

func (w *wire) receive() proto.Message {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.t.Context(), testenv.Patience)
	defer cancel()
	kind, data, err := w.Read(ctx)
	testenv.Check(w.t, err)
	return must(proto.Decode(data, kind == websocket.MessageBinary))(w.t)
}

func (w *wire) await(match func(proto.Message) bool) proto.Message {
	w.t.Helper()
	for {
		if m := w.receive(); match(m) {
			return m
		}
	}
}

func (w *wire) refusal() error {
	w.t.Helper()
	return w.await(func(m proto.Message) bool { return m.Error != nil }).Error
}

func (w *wire) hello() *proto.Challenge {
	w.t.Helper()
	w.send(proto.Message{Hello: &proto.Hello{App: proto.App, Version: proto.Version}})
	m := w.receive()
	if m.Challenge == nil {
		w.t.Fatalf("no challenge, but %#v", m.Error)
	}
	return m.Challenge
}

var clientSalt = []byte(strings.Repeat("s", proto.SaltBytes))

func (w *wire) connect() *wire {
	w.t.Helper()
	w.send(proto.Message{Answer: proto.Prove(proto.ToConnect, "", w.hello().Salt, clientSalt)})
	w.await(func(m proto.Message) bool { return m.Welcome })
	return w
}

func (w *wire) ask(r proto.Request) *proto.Reply {
	w.t.Helper()
	w.send(proto.Message{Request: &r})
	return w.await(func(m proto.Message) bool { return m.Reply != nil }).Reply
}

func (w *wire) guest() *wire {
	w.t.Helper()
	w.connect().ask(proto.Request{Do: proto.Guest})
	return w
}

func (w *wire) enter() (code string, peer proto.Peer) {
	w.t.Helper()
	w.guest().send(proto.Message{Live: proto.Live{Join: &proto.Join{Room: w.code, Game: "test/1", Token: rand.Text(), Life: 1}}})
	joined := w.await(func(m proto.Message) bool { return m.Joined != nil }).Joined
	return joined.Code, proto.Peer{ID: joined.ID, Life: 1}
}

// pair does at once what a server does each second for those who wait for a stranger.
func (s *site) pair() { s.rooms.Pair(func(rooms.Seeker) bool { return false }) }
