package signal

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/signal/internal/accounts"
	"github.com/hindsight-netplay/hindsight/signal/internal/gateway"
	"github.com/hindsight-netplay/hindsight/signal/internal/limits"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
	"github.com/hindsight-netplay/hindsight/signal/internal/rooms"
	"github.com/hindsight-netplay/hindsight/signal/internal/socket"
)

var loopback = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}

func via(address string) http.Header { return http.Header{"X-Forwarded-For": {address}} }

// count reads a counter or a gauge.
func (s *site) count(name string) int {
	s.t.Helper()
	for _, family := range must(s.monitor.Registry.Gather())(s.t) {
		if metric := family.GetMetric()[0]; strings.TrimSuffix(family.GetName(), "_total") == "hindsight_"+name {
			return int(metric.GetCounter().GetValue() + metric.GetGauge().GetValue())
		}
	}
	s.t.Fatal("no metric of " + name)
	return 0
}

// Fifty players share one address. Each registers, mistypes a password and a
// code, keeps a second tab open, opens a room, and then joins one big one.
func TestLANPartyMeetsNoLimit(t *testing.T) {
	ctx := t.Context()
	s := start(t, Config{})
	host := s.enter("")
	for i := range 50 {
		name := fmt.Sprint("Player ", i)
		s.register(name)
		p := s.dial(host.code)
		wantRefusal(t, refusal(p.Login(ctx, name, "a typo")), refuse.ErrWrongLogin)
		must(p.Login(ctx, name, password))(t)
		wantRefusal(t, s.guest(proto.NewCode()).turnedAway(), refuse.ErrNoRoom)
		s.enter("")
		p.enter()
	}
	// A second of the host's busiest traffic: 70 packets to each of the others.
	for i := range 70 * 50 {
		if !host.Send(proto.Live{Relay: &proto.Relay{Peer: proto.ID(2 + i%50), Data: make([]byte, 100)}}) {
			t.Fatal("the client shed a packet")
		}
	}
	host.sync()
	if shed := s.count("shed_messages"); shed != 0 || strings.Contains(s.log.String(), "limit") {
		t.Errorf("%v messages were shed; the log:\n%s", shed, s.log)
	}
}

func TestConnectionLimits(t *testing.T) {
	s := start(t, Config{TrustedProxies: loopback, Limits: Limits{Connections: 3, ConnectionsPerAddress: 2}})
	first := s.wire("", via("2001:db8::1")).connect()
	s.wire("", via("2001:db8::2")).connect()
	wantRefusal(t, s.wire("", via("2001:db8::3")).refusal(), refuse.ErrAddressFull)
	s.wire("", via("2001:db8:0:1::1")).connect()
	wantRefusal(t, s.wire("", via("192.0.2.1")).refusal(), refuse.ErrServerFull)

	testenv.Check(t, first.Close(1000, ""))
	testenv.Eventually(t, "a place is free", func() bool { return s.gateway.Connections() == 2 })
	s.wire("", via("2001:db8::3")).connect()
}

func TestProxyThatIsNotTrustedIsOneAddress(t *testing.T) {
	s := start(t, Config{Limits: Limits{ConnectionsPerAddress: 1}})
	s.wire("", via("192.0.2.1")).connect()
	wantRefusal(t, s.wire("", via("192.0.2.2")).refusal(), refuse.ErrAddressFull)
	if !strings.Contains(s.log.String(), "--trusted-proxy") {
		t.Errorf("the log does not name the flag:\n%s", s.log)
	}
}

func TestRoomLimits(t *testing.T) {
	s := start(t, Config{TrustedProxies: loopback, Limits: Limits{Rooms: 3, RoomsPerAddress: 2}})
	first := s.enter("")
	s.enter("")
	wantRefusal(t, s.guest("").turnedAway(), refuse.ErrAddressRooms)
	s.wire("", via("192.0.2.1")).enter()
	late := s.wire("", via("192.0.2.2")).guest()
	late.send(proto.Message{Live: proto.Live{Join: &first.join}})
	wantRefusal(t, late.refusal(), refuse.ErrServerRooms)

	first.Send(proto.Live{Leave: true})
	_ = first.ending()
	s.enter("") // It takes the place of the room that everyone has left.
}

func TestGuessingCodesIsThrottled(t *testing.T) {
	s := start(t, Config{TrustedProxies: loopback})
	ann := s.enter("")
	for guesses := 0; s.guest(proto.NewCode()).turnedAway().Error() != refuse.ErrMisses.Text; guesses++ {
		if guesses > 2*accounts.CodeBurst {
			t.Fatal("guessing is free")
		}
	}
	guesser := s.accounts.Open(netip.MustParseAddr("127.0.0.1"), nil)
	for range accounts.CodeBurst { // So that no allowance comes back during the test.
		_, _ = guesser.TryCode(time.Now().Add(time.Hour), false)
	}
	wantRefusal(t, s.guest(ann.code).turnedAway(), refuse.ErrMisses)
	reloaded := s.again(ann)
	reloaded.join.Again, reloaded.join.Life = false, 2
	reloaded.enter()
	s.wire(ann.code, via("192.0.2.1")).enter()
}

func TestTextFloodEndsTheConnection(t *testing.T) {
	w := start(t, Config{}).wire("", nil)
	w.enter()
	for range 3 * gateway.TextBurst {
		w.send(proto.Message{Live: proto.Live{Report: &proto.Report{}}})
	}
	wantRefusal(t, w.refusal(), refuse.ErrTooFast)
}

func TestRelayOverTheLimitIsShed(t *testing.T) {
	const rate, sent = 16 << 10, 400 << 10
	s := start(t, Config{Limits: Limits{RelayBytesPerSecond: rate}})
	ann := s.enter("")
	bob := s.enter(ann.code)
	for range sent / rate {
		ann.Send(proto.Live{Relay: &proto.Relay{Peer: bob.peer.ID, Data: make([]byte, rate)}})
	}
	wantRefusal(t, ann.awaitWarning(), refuse.ErrRelayRate)
	ann.sync()
	if relayed := s.count("relay_bytes"); relayed < limits.BurstSeconds*rate || relayed >= sent {
		t.Errorf("%v of %d bytes were relayed", relayed, sent)
	}
}

func TestLargestStateCrossesTheRelayAtOnce(t *testing.T) {
	s := start(t, Config{})
	ann := s.enter("")
	bob := s.enter(ann.code)
	for range proto.MaxSnapshotBytes / proto.ChunkBytes / 4 {
		for range 4 {
			ann.Send(proto.Live{Relay: &proto.Relay{Peer: bob.peer.ID, Data: make([]byte, proto.MaxRelayBytes)}})
		}
		for range 4 {
			bob.await(func(m proto.Live) bool { return m.Relay != nil })
		}
	}
}

func TestSnapshotStorageIsBounded(t *testing.T) {
	const size = 100 << 10
	s := start(t, Config{Limits: Limits{SnapshotStorageBytes: 6 * size}}) // An address may take a quarter.
	upload := func(p *player) {
		p.Send(proto.Live{Snapshot: &proto.Snapshot{Share: true, Data: make([]byte, size)}})
	}
	ann, bob := s.enter(""), s.enter("")
	term := ann.startMatch()
	bob.startMatch()
	upload(ann)
	ann.awaitSnapshot()
	upload(bob)
	wantRefusal(t, bob.awaitWarning(), refuse.ErrSnapshotStorage)

	term.Round, term.Playing = 2, false
	ann.Send(proto.Live{Report: &proto.Report{Term: &term}})
	testenv.Eventually(t, "the finished match's snapshot is freed", func() bool { return s.count("snapshot_bytes") == 0 })
	upload(bob)
	bob.awaitSnapshot()
}

func TestFetchingIsRationed(t *testing.T) {
	p := start(t, Config{}).enter("")
	for range 4 * rooms.SnapshotBurst {
		p.Send(proto.Live{Fetch: true})
	}
	wantRefusal(t, p.awaitWarning(), refuse.ErrSnapshotRate)
}

func TestClientThatStopsReadingHarmsNobody(t *testing.T) {
	s := start(t, Config{Limits: Limits{RelayBytesPerSecond: 64 << 20}})
	ann := s.enter("")
	stuck := s.wire(ann.code, nil)
	_, stuckPeer := stuck.enter()
	bob := s.enter(ann.code)

	for i := 0; s.count("shed_messages") < 200; i++ {
		if i == 10_000 {
			t.Fatal("nothing is shed")
		}
		ann.Send(proto.Live{Relay: &proto.Relay{Peer: stuckPeer.ID, Data: make([]byte, proto.MaxRelayBytes)}})
		ann.Send(proto.Live{Relay: &proto.Relay{Peer: bob.peer.ID}})
		bob.await(func(m proto.Live) bool { return m.Relay != nil })
	}
	for range 100 {
		ann.Send(proto.Live{Signal: &proto.Signal{Peer: stuckPeer, Data: strings.Repeat("x", rooms.MaxSignalBytes)}})
		ann.sync()
	}
	late := s.enter(ann.code)
	if backlog := s.count("longest_backlog_bytes"); backlog > socket.MaxBacklog*3/4 {
		t.Errorf("%d bytes wait for it", backlog)
	}
	// When it reads again it is still a member, and gets the room as it is now.
	stuck.await(func(m proto.Message) bool { return m.Room != nil && len(m.Room.Members) == int(late.peer.ID) })
}

func TestMetricsAreNotPublic(t *testing.T) {
	s := start(t, Config{})
	s.enter("")
	_ = s.guest(proto.NewCode()).turnedAway()
	get := func(h http.Handler, path string) *httptest.ResponseRecorder {
		w := httptest.NewRecorder()
		h.ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
		return w
	}
	for _, want := range []string{"hindsight_rooms 1\n", `hindsight_refusals_total{code="no-room"} 1`, "go_goroutines"} {
		if !strings.Contains(get(s.MetricsHandler(), "/metrics").Body.String(), want) {
			t.Errorf("the metrics lack %q", want)
		}
	}
	if code := get(s, "/metrics").Code; code != http.StatusNotFound {
		t.Errorf("/metrics answers %d", code)
	}
}
