package turn

import (
	"net"
	"net/netip"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	pion "github.com/pion/turn/v2"
	"go.uber.org/goleak"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

func TestMain(m *testing.M) {
	testenv.Enter()
	goleak.VerifyTestMain(m)
}

// This test sends nothing: it asks the rule about addresses.
func TestTargets(t *testing.T) {
	rule := targets{
		relay:   netip.MustParseAddr("203.0.113.1"),
		own:     []netip.Addr{netip.MustParseAddr("203.0.113.2")},
		allowed: []netip.Prefix{netip.MustParsePrefix("192.168.7.0/24")},
	}
	allocated := func(port uint16) bool { return port == 50000 }
	for want, addresses := range map[route][]string{
		outward: {"198.51.100.7:50000", "[::ffff:198.51.100.7]:9", "172.32.0.1:9", "192.168.7.9:9"},
		sibling: {"203.0.113.1:50000"},
		refused: {
			"203.0.113.1:50001", "203.0.113.1:3478", "203.0.113.2:50000", "198.51.100.7:0",
			"127.0.0.1:50000", "127.9.9.9:53", "[::ffff:127.0.0.1]:53", "0.0.0.0:53", "0.1.2.3:53",
			"10.0.0.1:9", "172.16.0.1:9", "192.168.8.1:9", "100.64.0.1:9", "169.254.1.1:9",
			"224.0.0.251:5353", "255.255.255.255:9", "[::1]:9", "[fe80::1]:9", "[2001:db8::1]:9",
		},
	} {
		for _, address := range addresses {
			if got := rule.route(netip.MustParseAddrPort(address), allocated); got != want {
				t.Errorf("%s takes route %d, want %d", address, got, want)
			}
		}
	}
}

// The password is from another implementation of the scheme.
func TestCredentialsAreStandard(t *testing.T) {
	username, password := Credentials("north", "room.1", time.Unix(2_000_000_000, 0))
	if username != "2000000000:room.1" || password != "DafNQDwq2gQwwtW8Xe6cofVZ7BY=" {
		t.Errorf("got %q, %q", username, password)
	}
}

func FuzzUsername(f *testing.F) {
	f.Add("2000000000:room.1")
	f.Fuzz(func(t *testing.T, username string) {
		member, expires, ok := parseUsername(username)
		canonical, _ := Credentials("", member, expires)
		if again, expiresAgain, _ := parseUsername(canonical); ok && (again != member || !expiresAgain.Equal(expires)) {
			t.Errorf("%q became %q", username, canonical)
		}
	})
}

// rig is a server on loopback. Like one in a container, it does not have the
// address that it gives out.
type rig struct {
	*Server
	t      *testing.T
	kicked atomic.Bool
}

var public = netip.MustParseAddr("127.77.0.1")

func newRig(t *testing.T, config Config) *rig {
	t.Helper()
	r := &rig{t: t}
	config.Listen, config.Relay = "127.0.0.1:0", public
	config.IsMember = func(member string) bool { return member != "stranger" && !r.kicked.Load() }
	if config.MinPort == 0 {
		config.MinPort, config.MaxPort = 21000, 21999
	}
	config.BytesPerSecond = 16 << 10
	var err error
	r.Server, err = Listen(config)
	testenv.Check(t, err)
	t.Cleanup(func() { testenv.Check(t, r.Close()) })
	return r
}

func (r *rig) socket() net.PacketConn {
	conn, err := net.ListenPacket("udp4", "127.0.0.1:0")
	testenv.Check(r.t, err)
	r.t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func (r *rig) client(username, password string) *pion.Client {
	c, err := pion.NewClient(&pion.ClientConfig{
		STUNServerAddr: r.local.String(), TURNServerAddr: r.local.String(), Conn: r.socket(), Username: username, Password: password,
	})
	testenv.Check(r.t, err)
	testenv.Check(r.t, c.Listen())
	r.t.Cleanup(c.Close)
	return c
}

func (r *rig) try(username, password string) (net.PacketConn, error) {
	relay, err := r.client(username, password).Allocate()
	if err == nil {
		r.t.Cleanup(func() { _ = relay.Close() })
	}
	return relay, err
}

func (r *rig) allocate(member string) net.PacketConn {
	r.t.Helper()
	relay, err := r.try(r.Credentials(member, time.Now().Add(time.Hour)))
	testenv.Check(r.t, err)
	return relay
}

func send(t *testing.T, from net.PacketConn, text string, to net.Addr) {
	t.Helper()
	_, err := from.WriteTo([]byte(text), to)
	testenv.Check(t, err)
}

// expect reads up to a text, and returns how many packets came before it.
func expect(t *testing.T, at net.PacketConn, text string, from net.Addr) (skipped int) {
	t.Helper()
	testenv.Check(t, at.SetReadDeadline(time.Now().Add(30*time.Second)))
	for buf := make([]byte, 1500); ; skipped++ {
		n, sender, err := at.ReadFrom(buf)
		testenv.Check(t, err)
		if string(buf[:n]) == text {
			if sender.String() != from.String() {
				t.Errorf("%q came from %v, want %v", text, sender, from)
			}
			return skipped
		}
	}
}

func TestSTUN(t *testing.T) {
	seen, err := newRig(t, Config{}).client("", "").SendBindingRequest()
	if err != nil || !addrPort(seen).Addr().IsLoopback() {
		t.Errorf("got %v, %v", seen, err)
	}
}

// windowsSocket fails on a packet that fills the buffer, where Linux cuts it short.
type windowsSocket struct{ net.PacketConn }

func (w windowsSocket) ReadFrom(p []byte) (int, net.Addr, error) {
	n, from, err := w.PacketConn.ReadFrom(p)
	if n == len(p) {
		return 0, nil, &net.OpError{Op: "read", Err: os.NewSyscallError("wsarecvfrom", errWindowsMessageSize)}
	}
	return n, from, err
}

func TestOversizedPacketDoesNotStopTheListener(t *testing.T) {
	r := &rig{t: t}
	sender, at := r.socket(), plainListener{windowsSocket{r.socket()}}
	send(t, sender, strings.Repeat("x", 2000), at.LocalAddr())
	send(t, sender, "after it", at.LocalAddr())
	expect(t, at, "after it", sender.LocalAddr())
}

func TestAllocationsUseThePublicAddressAndReachEachOther(t *testing.T) {
	r := newRig(t, Config{MinPort: 22000, MaxPort: 22001})
	ann, bob := r.allocate("ann"), r.allocate("bob")
	for _, relay := range []net.PacketConn{ann, bob} {
		if at := addrPort(relay.LocalAddr()); at.Addr() != public || at.Port()/2 != 22000/2 {
			t.Errorf("allocated %v", at)
		}
	}
	if _, err := r.try(r.Credentials("cat", time.Now().Add(time.Hour))); err == nil || r.Allocations() != 2 {
		t.Errorf("a third port in a range of two: %v; %d allocations", err, r.Allocations())
	}
	send(t, bob, "opens the way back", ann.LocalAddr())
	send(t, ann, "hello", bob.LocalAddr())
	expect(t, bob, "hello", ann.LocalAddr())
}

func TestOnlyMembersWithFreshCredentialsAllocate(t *testing.T) {
	r, later := newRig(t, Config{}), time.Now().Add(time.Hour)
	pair := func(username, password string) [2]string { return [2]string{username, password} }
	for name, c := range map[string][2]string{
		"expired":        pair(r.Credentials("ann", time.Now().Add(-time.Second))),
		"not a member":   pair(r.Credentials("stranger", later)),
		"another secret": pair(Credentials("guess", "ann", later)),
		"no expiry":      {"ann", sign(r.secret, "ann")},
	} {
		if _, err := r.try(c[0], c[1]); err == nil {
			t.Errorf("%s: allocated", name)
		}
	}

	r.allocate("ann")
	r.Sweep(time.Now())
	before := r.Allocations()
	r.kicked.Store(true)
	if r.Sweep(time.Now()); before != 1 || r.Allocations() != 0 {
		t.Errorf("%d allocations before the kick, %d after", before, r.Allocations())
	}
}

func TestAllocationOutlivesItsCredentials(t *testing.T) {
	r := newRig(t, Config{})
	r.allocate("ann")
	// Make it one that was made long ago.
	a := r.allocations()[0]
	old := a.owner
	old.username, _ = r.Credentials("ann", time.Unix(1, 0))
	r.mu.Lock()
	r.byClient[old] = a
	r.mu.Unlock()

	now := time.Now()
	elsewhere := old
	elsewhere.from = netip.AddrPortFrom(old.from.Addr(), old.from.Port()+1)
	if !r.admits(now, old, time.Unix(1, 0)) || r.admits(now, elsewhere, time.Unix(1, 0)) {
		t.Error("expired credentials must serve their own allocation, and nothing else")
	}
}

func TestMemberQuota(t *testing.T) {
	r := newRig(t, Config{})
	for range perMember {
		r.allocate("ann")
	}
	if _, err := r.try(r.Credentials("ann", time.Now().Add(2*time.Hour))); err == nil {
		t.Error("new credentials bring a new quota")
	}
	r.allocate("bob")
}

// Both targets are sockets of this test.
func TestRuleAndRateApplyToTraffic(t *testing.T) {
	r := newRig(t, Config{})
	ann, bob, private := r.allocate("ann"), r.allocate("bob"), r.socket()
	send(t, bob, "", ann.LocalAddr())
	send(t, ann, "refused", private.LocalAddr())
	send(t, ann, "after it", bob.LocalAddr())
	expect(t, bob, "after it", ann.LocalAddr())
	send(t, private, "marker", private.LocalAddr())
	if expect(t, private, "marker", private.LocalAddr()) != 0 {
		t.Error("a packet reached a private address")
	}

	r = newRig(t, Config{Allowed: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}})
	send(t, r.allocate("ann"), "allowed", private.LocalAddr())
	a := r.allocations()[0]
	expect(t, private, "allowed", a.LocalAddr())
	const sent = 1000 * 1000
	for range 1000 {
		_, err := a.WriteTo(make([]byte, 1000), private.LocalAddr())
		testenv.Check(t, err)
	}
	if got := r.RelayedBytes(); got < 60<<10 || got >= sent {
		t.Errorf("%d of %d bytes were relayed", got, sent)
	}
}
