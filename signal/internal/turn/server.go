// Package turn is the built-in STUN and TURN server, over UDP and IPv4. It adds to
// pion/turn what a public server needs: expiring credentials, quotas, and a rule
// for where packets may go.
package turn

import (
	"crypto/rand"
	"errors"
	"io"
	"maps"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pion/logging"
	pion "github.com/pion/turn/v2"

	"github.com/hindsight-netplay/hindsight/signal/internal/limits"
)

const realm = "hindsight"

// A browser allocates once for each link and network interface. An admin has a
// link to every spectator.
const (
	maxAllocations = 8192
	perAddress     = 1024
	perMember      = 128
)

// Config is what a server needs.
type Config struct {
	// Listen is a UDP address.
	Listen string
	// Relay is the address that allocations are said to have.
	Relay            netip.Addr
	MinPort, MaxPort uint16
	// Own are the machine's addresses. Allowed are ranges to relay to although
	// they are not public.
	Own     []netip.Addr
	Allowed []netip.Prefix
	// BytesPerSecond bounds each member's traffic.
	BytesPerSecond int
	// IsMember reports whether someone who was given credentials is still in
	// their room.
	IsMember func(member string) bool
}

// Server is a running server. It is safe for concurrent use.
type Server struct {
	config  Config
	secret  string
	targets targets
	local   netip.AddrPort
	bound   netip.Addr // what allocations listen on
	pion    *pion.Server

	// asking is the sender of the request in hand. pion does not tell an
	// allocator who asks, but authenticates just before, on its one goroutine.
	asking client

	byAddress *limits.Quota[netip.Addr]
	byMember  *limits.Quota[string]
	traffic   *limits.Throttle[string]
	relayed   atomic.Uint64

	mu       sync.Mutex
	byPort   map[uint16]*allocation
	byClient map[client]*allocation
}

type client struct {
	from             netip.AddrPort
	username, member string
}

// Listen starts a server.
func Listen(config Config) (*Server, error) {
	conn, err := listen(config.Listen)
	if err != nil {
		return nil, err
	}
	s := &Server{
		config: config, secret: rand.Text(), local: addrPort(conn.LocalAddr()),
		targets:   targets{relay: config.Relay, own: config.Own, allowed: config.Allowed},
		byAddress: limits.NewQuota[netip.Addr](maxAllocations, perAddress),
		byMember:  limits.NewQuota[string](maxAllocations, perMember),
		traffic:   limits.NewThrottle[string](4*config.BytesPerSecond, float64(config.BytesPerSecond)),
		byPort:    map[uint16]*allocation{}, byClient: map[client]*allocation{},
	}
	if s.bound = s.local.Addr(); s.bound.IsUnspecified() && slices.Contains(config.Own, config.Relay) {
		s.bound = config.Relay // So that their packets leave from it too.
	}
	s.pion, err = pion.NewServer(pion.ServerConfig{
		Realm:       realm,
		AuthHandler: s.authenticate,
		// Anyone can make pion log, with one stray packet.
		LoggerFactory: &logging.DefaultLoggerFactory{Writer: io.Discard},
		PacketConnConfigs: []pion.PacketConnConfig{
			{PacketConn: conn, RelayAddressGenerator: allocator{s}, PermissionHandler: s.permit},
		},
	})
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return s, nil
}

// Port returns the port that clients talk to.
func (s *Server) Port() uint16 { return s.local.Port() }

// Credentials returns credentials for this server.
func (s *Server) Credentials(member string, expires time.Time) (username, password string) {
	return Credentials(s.secret, member, expires)
}

func (s *Server) authenticate(username, _ string, from net.Addr) (key []byte, ok bool) {
	member, expires, ok := parseUsername(username)
	s.asking = client{from: addrPort(from), username: username, member: member}
	if !ok || !s.admits(time.Now(), s.asking, expires) {
		return nil, false
	}
	return pion.GenerateAuthKey(username, realm, sign(s.secret, username)), true
}

// admits lets an allocation outlive its credentials, as a match may.
func (s *Server) admits(now time.Time, c client, expires time.Time) bool {
	s.mu.Lock()
	holds := s.byClient[c] != nil
	s.mu.Unlock()
	return (holds || now.Before(expires)) && s.config.IsMember(c.member)
}

// permit only bounds how many permissions a member piles up. Targets are checked
// packet by packet instead, because a permission has no port.
func (s *Server) permit(net.Addr, net.IP) bool {
	const permissionsPerSecond = 250
	return s.traffic.Allow(time.Now(), s.asking.member, s.config.BytesPerSecond/permissionsPerSecond)
}

// Sweep ends the allocations of those who are no longer members. Call it every
// few seconds.
func (s *Server) Sweep(now time.Time) {
	s.traffic.Sweep(now)
	for _, a := range s.allocations() {
		if !s.config.IsMember(a.owner.member) {
			_ = a.Close() // pion forgets an allocation whose socket fails.
		}
	}
}

func (s *Server) allocations() []*allocation {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.byPort))
}

// Allocations returns how many there are.
func (s *Server) Allocations() int { return s.byMember.Held() }

// RelayedBytes returns how much has been relayed, in both directions.
func (s *Server) RelayedBytes() uint64 { return s.relayed.Load() }

// Close stops the server. Its allocations end soon after.
func (s *Server) Close() error { return s.pion.Close() }

func addrPort(addr net.Addr) netip.AddrPort {
	udp, _ := addr.(*net.UDPAddr)
	return netip.AddrPortFrom(udp.AddrPort().Addr().Unmap(), udp.AddrPort().Port())
}
