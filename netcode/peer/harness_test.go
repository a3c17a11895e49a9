//go:build !js

package peer

import (
	"errors"
	"flag"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/signal"
)

func TestMain(m *testing.M) {
	testenv.Enter()
	_ = flag.Set("test.parallel", "6") // Matches mostly wait for the clock. The command line can override this.
	goleak.VerifyTestMain(m)
}

// tally never ends, and its state depends on every input.
type tally struct{ Frame, Sum uint32 }

var game = netcode.Game[tally, uint8]{
	ID: "tally/1", MinPlayers: 1,
	Start: func(netcode.Setup) tally { return tally{} },
	Step: func(s *tally, f *netcode.Frame[uint8]) {
		s.Frame++
		for _, input := range f.Inputs {
			s.Sum = s.Sum*31 + uint32(input)
		}
	},
}

func fidget(s *tally, seat int) uint8 { return uint8(s.Frame / uint32(7+seat)) }

type member = Peer[tally, uint8]

// server is a signalling server whose sockets a test can cut.
type server struct {
	t       *testing.T
	url     string
	current atomic.Pointer[signal.Server]
	down    atomic.Bool

	mu      sync.Mutex
	sockets []net.Conn
}

func serve(t *testing.T, config signal.Config) *server {
	t.Helper()
	testenv.NeedPrivate(t)
	t.Parallel()
	s := &server{t: t}
	s.replace(config)
	web := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.down.Load() {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		s.current.Load().ServeHTTP(w, r)
	}))
	web.Config.ConnState = func(socket net.Conn, state http.ConnState) {
		if state == http.StateNew {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.sockets = append(s.sockets, socket)
		}
	}
	web.Start()
	t.Cleanup(web.Close)
	s.url = web.URL
	return s
}

// replace puts in a server that knows nothing of the last one's rooms.
func (s *server) replace(config signal.Config) {
	next, err := signal.New(config)
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = next.Close() })
	s.current.Store(next)
}

// unplug cuts every socket, and refuses new ones until plug is called.
func (s *server) unplug() (plug func()) {
	s.down.Store(true)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, socket := range s.sockets {
		_ = socket.Close()
	}
	return func() { s.down.Store(false) }
}

func (s *server) connections() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.sockets)
}

func join(t *testing.T, link string, opts Options) *member {
	t.Helper()
	p, err := Join(t.Context(), game, link, fidget, opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	await(t, p, "the room", func(s ui.Status) bool { return s.Phase != ui.Loading })
	return p
}

// pair starts a match between a room's creator and a guest with these options.
func pair(t *testing.T, s *server, opts Options) (admin, guest *member) {
	t.Helper()
	admin = join(t, s.url, Options{})
	guest = join(t, admin.Link(), opts)
	startMatch(t, admin, guest)
	return admin, guest
}

func startMatch(t *testing.T, players ...*member) {
	t.Helper()
	for _, p := range players {
		await(t, p, "a full lobby", func(s ui.Status) bool { return s.Phase == ui.Lobby && s.Players == len(players) })
	}
	for _, p := range players {
		do(t, p, ui.Ready)
	}
	for _, p := range players {
		await(t, p, "the match", func(s ui.Status) bool { return s.Phase == ui.Playing })
	}
}

func do(t *testing.T, p *member, action ui.Action) {
	t.Helper()
	if err := p.Do(ui.Command{Do: action}); err != nil {
		t.Fatalf("%s: %v\nview: %+v", action, err, p.View())
	}
}

func await(t *testing.T, p *member, what string, condition func(ui.Status) bool) {
	t.Helper()
	poll, deadline := time.Tick(10*time.Millisecond), time.After(30*time.Second)
	for !condition(p.Status()) {
		select {
		case <-poll:
		case <-deadline:
			t.Fatalf("gave up waiting for %s\nstatus: %+v\nview: %+v", what, p.Status(), p.View())
		}
	}
}

func awaitRoute(t *testing.T, route ui.Route, members ...*member) {
	t.Helper()
	for _, p := range members {
		await(t, p, "the route "+string(route), func(s ui.Status) bool {
			return slices.ContainsFunc(s.Peers, func(p ui.Peer) bool { return p.Route == route })
		})
	}
}

// agree compares the checksums of a frame that is still to come.
func agree(t *testing.T, members ...*member) {
	t.Helper()
	frame := (members[0].Status().Frame/60 + 1) * 60
	for _, p := range members {
		await(t, p, "a checksum", func(s ui.Status) bool { return s.Checksums[frame] != "" })
		if got, want := p.Status().Checksums[frame], members[0].Status().Checksums[frame]; got != want {
			t.Errorf("frame %d has the checksums %s and %s", frame, want, got)
		}
	}
}

// awaitEnd returns the code of the problem that ended a peer.
func awaitEnd(t *testing.T, p *member) string {
	t.Helper()
	await(t, p, "a failure", func(s ui.Status) bool { return s.Phase == ui.Failed })
	for range p.Changed() { // It must be closed.
	}
	return p.View().Problem.Code
}

func codeOf(err error) string {
	if problem, ok := errors.AsType[*ui.Problem](err); ok && problem.Text != "" {
		return problem.Code
	}
	return "not a problem"
}
