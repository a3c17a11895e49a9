//go:build !js

package rtc

import (
	"bytes"
	"io"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/pion/logging"
	"github.com/pion/turn/v2"
	"go.uber.org/goleak"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

func TestMain(m *testing.M) {
	testenv.Enter()
	goleak.VerifyTestMain(m)
}

// exchange stands in for the signalling server.
type exchange struct {
	t *testing.T
	// tamper, if set, returns the signals to deliver in place of one.
	tamper func(from proto.Peer, s signal) []signal

	mu   sync.Mutex
	ends map[proto.Peer]*end
	log  []signal
}

// end is a mesh and what it has reported.
type end struct {
	*Mesh
	self proto.Peer

	mu       sync.Mutex
	routes   map[proto.Peer][]ui.Route
	received [][]byte
}

func newExchange(t *testing.T) *exchange {
	t.Helper()
	testenv.NeedPrivate(t)
	t.Parallel()
	return &exchange{t: t, ends: map[proto.Peer]*end{}}
}

func (x *exchange) join(id proto.ID, adjust ...func(*Mesh)) *end {
	e := &end{self: proto.Peer{ID: id, Life: 1}, routes: map[proto.Peer][]ui.Route{}}
	e.Mesh = NewMesh(Config{
		Self:   e.self,
		Signal: func(to proto.Peer, data string) { x.deliver(e.self, to, data) },
		Receive: func(_ proto.Peer, data []byte) {
			e.mu.Lock()
			defer e.mu.Unlock()
			e.received = append(e.received, bytes.Clone(data))
		},
		Route: func(peer proto.Peer, route ui.Route) {
			e.mu.Lock()
			defer e.mu.Unlock()
			e.routes[peer] = append(e.routes[peer], route)
		},
	})
	var everyone []proto.Peer
	for id := range proto.ID(100) {
		everyone = append(everyone, proto.Peer{ID: id, Life: 1})
	}
	e.SetTrusted(everyone)
	for _, f := range adjust {
		f(e.Mesh)
	}
	e.SetOnline(true)
	x.t.Cleanup(e.Close)
	x.mu.Lock()
	defer x.mu.Unlock()
	x.ends[e.self] = e
	return e
}

func (x *exchange) deliver(from, to proto.Peer, data string) {
	s, err := parseSignal(data)
	if err != nil {
		x.t.Errorf("a mesh sent %q: %v", data, err)
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.log = append(x.log, s)
	signals := []signal{s}
	if x.tamper != nil {
		signals = x.tamper(from, s)
	}
	for _, s := range signals {
		if e := x.ends[to]; e != nil {
			e.Signalled(from, s.encode())
		}
	}
}

// count returns the number of signals sent so far that match.
func (x *exchange) count(match func(signal) bool) int {
	x.mu.Lock()
	defer x.mu.Unlock()
	n := 0
	for _, s := range x.log {
		if match(s) {
			n++
		}
	}
	return n
}

func isOffer(s signal) bool { return s.Offer != "" }

func (e *end) want(others ...*end) {
	var peers []proto.Peer
	for _, other := range others {
		peers = append(peers, other.self)
	}
	e.Want(peers)
}

func (e *end) routeTo(other *end) ui.Route {
	e.mu.Lock()
	defer e.mu.Unlock()
	if routes := e.routes[other.self]; len(routes) > 0 {
		return routes[len(routes)-1]
	}
	return ui.Relay
}

func (e *end) messages() [][]byte {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.received
}

func (e *end) linkCount() int {
	e.Mesh.mu.Lock()
	defer e.Mesh.mu.Unlock()
	return len(e.links)
}

func awaitRoute(t *testing.T, a, b *end, route ui.Route) {
	t.Helper()
	await(t, "the route "+string(route), func() bool { return a.routeTo(b) == route && b.routeTo(a) == route })
}

func await(t *testing.T, what string, condition func() bool) {
	t.Helper()
	awaitWithin(t, 30*time.Second, what, condition)
}

func awaitWithin(t *testing.T, limit time.Duration, what string, condition func() bool) {
	t.Helper()
	poll, deadline := time.Tick(2*time.Millisecond), time.After(limit)
	for !condition() {
		select {
		case <-poll:
		case <-deadline:
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func listenUDP(t *testing.T) net.PacketConn {
	t.Helper()
	socket, err := new(net.ListenConfig).ListenPacket(t.Context(), "udp4", testenv.Address+":0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = socket.Close() })
	return socket
}

// startTURN returns a network that has only a new TURN server, and a function
// that stops the server.
func startTURN(t *testing.T) (Network, func()) {
	t.Helper()
	socket := listenUDP(t)
	server, err := turn.NewServer(turn.ServerConfig{
		Realm:         "test",
		LoggerFactory: &logging.DefaultLoggerFactory{Writer: io.Discard},
		AuthHandler: func(user, realm string, _ net.Addr) ([]byte, bool) {
			return turn.GenerateAuthKey(user, realm, "password"), true
		},
		PacketConnConfigs: []turn.PacketConnConfig{{
			PacketConn: socket,
			RelayAddressGenerator: &turn.RelayAddressGeneratorStatic{
				RelayAddress: net.ParseIP(testenv.Address), Address: testenv.Address,
			},
		}},
	})
	if err != nil {
		t.Fatal(err)
	}
	stop := sync.OnceFunc(func() { _ = server.Close() })
	t.Cleanup(stop)
	return Network{RelayOnly: true, Servers: []proto.ICEServer{
		{URLs: []string{"turn:" + socket.LocalAddr().String()}, Username: "user", Credential: "password"},
	}}, stop
}
