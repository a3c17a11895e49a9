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
	"github.com/hindsight-netplay/hindsight/signal/internal/socket"
)

var loopback = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}

func via(address string) http.Header { return http.Header{forwardedFor: {address}} }

func (s *site) count(name string) float64 {
	s.t.Helper()
	for _, family := range must(s.metrics.registry.Gather())(s.t) {
		if family.GetName() == "hindsight_"+name+"_total" {
			return family.GetMetric()[0].GetCounter().GetValue()
		}
	}
	s.t.Fatal("no counter of " + name)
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
		wantRefusal(t, refusal(p.Login(ctx, name, "a typo")), errWrongLogin)
		must(p.Login(ctx, name, password))(t)
		wantRefusal(t, s.guest(proto.NewCode()).turnedAway(), errNoRoom)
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
	wantRefusal(t, s.wire("", via("2001:db8::3")).refusal(), errAddressFull)
	s.wire("", via("2001:db8:0:1::1")).connect()
	wantRefusal(t, s.wire("", via("192.0.2.1")).refusal(), errServerFull)

	testenv.Check(t, first.Close(1000, ""))
	testenv.Eventually(t, "a place is free", func() bool { return s.meters.connections.Held() == 2 })
	s.wire("", via("2001:db8::3")).connect()
}

func TestForwardedHeadersCountOnlyFromTrustedProxies(t *testing.T) {
	trusted := []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}
	for _, tc := range []struct {
		remote string
		header []string
		want   string
	}{
		{"192.0.2.1:5", []string{"198.51.100.1"}, "192.0.2.1"},
		{"10.0.0.1:5", nil, "10.0.0.1"},
		{"10.0.0.1:5", []string{"198.51.100.1"}, "198.51.100.1"},
		{"[::ffff:10.0.0.1]:5", []string{"[2001:db8::1]:443"}, "2001:db8::1"},
		{"10.0.0.1:5", []string{"203.0.113.9, 198.51.100.1, 10.0.0.2"}, "198.51.100.1"},
		{"10.0.0.1:5", []string{"203.0.113.9", "198.51.100.1"}, "198.51.100.1"},
		{"10.0.0.1:5", []string{"203.0.113.9, unknown"}, "10.0.0.1"},
	} {
		r := &http.Request{RemoteAddr: tc.remote, Header: http.Header{forwardedFor: tc.header}}
		if got, _ := clientAddress(r, trusted); got.String() != tc.want {
			t.Errorf("from %s for %q: got %s, want %s", tc.remote, tc.header, got, tc.want)
		}
	}

	s := start(t, Config{Limits: Limits{ConnectionsPerAddress: 1}})
	s.wire("", via("192.0.2.1")).connect()
	wantRefusal(t, s.wire("", via("192.0.2.2")).refusal(), errAddressFull)
	if !strings.Contains(s.log.String(), "--trusted-proxy") {
		t.Errorf("the log does not name the flag:\n%s", s.log)
	}
}

func FuzzRequestHeaders(f *testing.F) {
	f.Add("203.0.113.9, [::1]:80", "https://a.zone.example:443")
	allowed := must(parseOrigins([]string{"https://*.zone.example"}))(f)
	f.Fuzz(func(t *testing.T, forwarded, origin string) {
		if got, _ := clientAddress(&http.Request{RemoteAddr: "127.0.0.1:5", Header: via(forwarded)}, loopback); !got.IsValid() {
			t.Errorf("%q gave no address", forwarded)
		}
		if origin != "" && allowed.allow(origin, "zone.example") && !strings.Contains(strings.ToLower(origin), "zone.example") {
			t.Errorf("%q is allowed", origin)
		}
	})
}

func TestRoomLimits(t *testing.T) {
	s := start(t, Config{TrustedProxies: loopback, Limits: Limits{Rooms: 3, RoomsPerAddress: 2}})
	first := s.enter("")
	s.enter("")
	wantRefusal(t, s.guest("").turnedAway(), errAddressRooms)
	s.wire("", via("192.0.2.1")).enter()
	late := s.wire("", via("192.0.2.2")).guest()
	late.send(proto.Message{Live: proto.Live{Join: &first.join}})
	wantRefusal(t, late.refusal(), errServerRooms)

	first.Send(proto.Live{Leave: true})
	_ = first.ending()
	s.enter("") // It takes the place of the room that everyone has left.
}

func TestGuessingCodesIsThrottled(t *testing.T) {
	s := start(t, Config{TrustedProxies: loopback})
	ann := s.enter("")
	for guesses := 0; s.guest(proto.NewCode()).turnedAway().Error() != errMisses.Text; guesses++ {
		if guesses > 2*missBurst {
			t.Fatal("guessing is free")
		}
	}
	for range missBurst { // So that no allowance comes back during the test.
		_, _ = s.guesses.codes.try(time.Now().Add(time.Hour), "127.0.0.1", true)
	}
	wantRefusal(t, s.guest(ann.code).turnedAway(), errMisses)
	reloaded := s.again(ann)
	reloaded.join.Again, reloaded.join.Life = false, 2
	reloaded.enter()
	s.wire(ann.code, via("192.0.2.1")).enter()
}

func TestTextFloodEndsTheConnection(t *testing.T) {
	w := start(t, Config{}).wire("", nil)
	w.enter()
	for range 3 * textBurst {
		w.send(proto.Message{Live: proto.Live{Report: &proto.Report{}}})
	}
	wantRefusal(t, w.refusal(), errTooFast)
}

func TestRelayOverTheLimitIsShed(t *testing.T) {
	const rate, sent = 16 << 10, 400 << 10
	s := start(t, Config{Limits: Limits{RelayBytesPerSecond: rate}})
	ann := s.enter("")
	bob := s.enter(ann.code)
	for range sent / rate {
		ann.Send(proto.Live{Relay: &proto.Relay{Peer: bob.peer.ID, Data: make([]byte, rate)}})
	}
	wantRefusal(t, ann.awaitWarning(), errRelayRate)
	ann.sync()
	if relayed := s.count("relay_bytes"); relayed < relayBurstSeconds*rate || relayed >= sent {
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
	wantRefusal(t, bob.awaitWarning(), errSnapshotStorage)

	term.Round, term.Playing = 2, false
	ann.Send(proto.Live{Report: &proto.Report{Term: &term}})
	testenv.Eventually(t, "the finished match's snapshot is freed", func() bool { return s.meters.snapshots.Held() == 0 })
	upload(bob)
	bob.awaitSnapshot()
}

func TestFetchingIsRationed(t *testing.T) {
	p := start(t, Config{}).enter("")
	for range 4 * snapshotBurst {
		p.Send(proto.Live{Fetch: true})
	}
	wantRefusal(t, p.awaitWarning(), errSnapshotRate)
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
		ann.Send(proto.Live{Signal: &proto.Signal{Peer: stuckPeer, Data: strings.Repeat("x", maxSignalBytes)}})
		ann.sync()
	}
	late := s.enter(ann.code)
	if backlog := s.clientOf(ann.code, stuckPeer.ID).socket.Backlog(); backlog > socket.MaxBacklog*3/4 {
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
