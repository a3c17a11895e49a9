package turn

import (
	"errors"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/hindsight-netplay/hindsight/signal/internal/limits"
)

var (
	errQuota   = errors.New("allocation quota reached")
	errNoPort  = errors.New("no free port in the range")
	errOnlyUDP = errors.New("only UDP is relayed")
)

// allocator is the server in its role of pion's RelayAddressGenerator.
type allocator struct{ *Server }

func (allocator) Validate() error { return nil }

func (allocator) AllocateConn(string, int) (net.Conn, net.Addr, error) { return nil, nil, errOnlyUDP }

// AllocatePacketConn ignores a wish for an even port, which WebRTC never has.
func (s allocator) AllocatePacketConn(string, int) (net.PacketConn, net.Addr, error) {
	a := &allocation{server: s.Server, owner: s.asking}
	if s.byMember.Take(a.owner.member, 1) != limits.Granted {
		return nil, nil, errQuota
	}
	if s.byAddress.Take(a.owner.from.Addr(), 1) != limits.Granted {
		s.byMember.Add(a.owner.member, -1)
		return nil, nil, errQuota
	}
	if a.UDPConn, a.port = s.bind(); a.UDPConn == nil {
		a.release()
		return nil, nil, errNoPort
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.byPort[a.port], s.byClient[a.owner] = a, a
	return a, net.UDPAddrFromAddrPort(netip.AddrPortFrom(s.config.Relay, a.port)), nil
}

// bind opens a free port of the range, searching from a random one.
func (s *Server) bind() (*net.UDPConn, uint16) {
	const maxFailures = 64
	size := int(s.config.MaxPort-s.config.MinPort) + 1
	start, failures := rand.IntN(size), 0
	for i := 0; i < size && failures < maxFailures; i++ {
		port := s.config.MinPort + uint16((start+i)%size)
		if s.allocated(port) {
			continue
		}
		if conn, err := net.ListenUDP("udp4", net.UDPAddrFromAddrPort(netip.AddrPortFrom(s.bound, port))); err == nil {
			return conn, port
		}
		failures++
	}
	return nil, 0
}

func (s *Server) allocated(port uint16) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.byPort[port] != nil
}

// inside returns the address at which allocations reach each other. The relay
// address would not do: in a container or behind a router it is not the
// machine's own, and packets sent to it may never come back.
func (s *Server) inside() netip.Addr {
	if s.bound.IsUnspecified() {
		return netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	return s.bound
}

// allocation is a relay port. It silently drops what it must not carry, as a
// firewall would.
type allocation struct {
	*net.UDPConn
	server  *Server
	owner   client
	port    uint16
	closing sync.Once
}

func (a *allocation) WriteTo(p []byte, addr net.Addr) (int, error) {
	to := addrPort(addr)
	route := a.server.targets.route(to, a.server.allocated)
	if route == refused || !a.carry(len(p)) {
		return len(p), nil
	}
	if route == sibling {
		to = netip.AddrPortFrom(a.server.inside(), to.Port())
	}
	return a.WriteToUDPAddrPort(p, to)
}

func (a *allocation) ReadFrom(p []byte) (int, net.Addr, error) {
	for {
		n, from, err := a.ReadFromUDPAddrPort(p)
		if oversized(err) {
			continue
		}
		if err != nil {
			return 0, nil, err
		}
		if from.Addr().Unmap() == a.server.inside() && a.server.allocated(from.Port()) {
			from = netip.AddrPortFrom(a.server.config.Relay, from.Port())
		}
		if a.carry(n) {
			return n, net.UDPAddrFromAddrPort(from), nil
		}
	}
}

// carry reports whether the owner may have n more bytes relayed.
func (a *allocation) carry(n int) bool {
	if !a.server.traffic.Allow(time.Now(), a.owner.member, n) {
		return false
	}
	a.server.relayed.Add(uint64(n))
	return true
}

func (a *allocation) Close() (err error) {
	a.closing.Do(func() {
		a.server.mu.Lock()
		delete(a.server.byPort, a.port)
		delete(a.server.byClient, a.owner)
		a.server.mu.Unlock()
		a.release()
		err = a.UDPConn.Close()
	})
	return err
}

func (a *allocation) release() {
	a.server.byMember.Add(a.owner.member, -1)
	a.server.byAddress.Add(a.owner.from.Addr(), -1)
}
