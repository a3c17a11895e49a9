// Package lan finds this machine's own addresses, and tells kinds of address
// apart. It sends nothing.
package lan

import (
	"net"
	"net/netip"
	"slices"
	"strings"
)

// All returns the address of every interface.
func All() []netip.Addr {
	var all []netip.Addr
	found, _ := net.InterfaceAddrs() // Some sandboxes forbid this, and have none to show.
	for _, addr := range found {
		if prefix, err := netip.ParsePrefix(addr.String()); err == nil {
			all = append(all, prefix.Addr())
		}
	}
	return all
}

// Address returns the IPv4 address at which others are most likely to reach this
// machine, or the zero Addr if it has none.
func Address() netip.Addr {
	// Connecting a UDP socket only asks the kernel for the route. The far address
	// is one that is set aside for documentation.
	if conn, err := net.DialUDP("udp4", nil, &net.UDPAddr{IP: net.IPv4(192, 0, 2, 1), Port: 9}); err == nil {
		defer conn.Close()
		if addr := conn.LocalAddr().(*net.UDPAddr).AddrPort().Addr().Unmap(); reachable(addr) {
			return addr
		}
	}
	all := All() // A LAN with no way out has no default route.
	if i := slices.IndexFunc(all, reachable); i >= 0 {
		return all[i]
	}
	return netip.Addr{}
}

func reachable(addr netip.Addr) bool { return addr.Is4() && addr.IsGlobalUnicast() }

// IsLoopback reports whether a host name or address means this machine only to
// this machine.
func IsLoopback(host string) bool {
	addr, _ := netip.ParseAddr(host)
	return addr.IsLoopback() || addr.IsUnspecified() || strings.HasSuffix("."+strings.ToLower(host), ".localhost")
}

// Network returns what limits count an address as. One IPv6 customer has a whole /64.
func Network(addr netip.Addr) netip.Addr {
	if addr.Is6() {
		return netip.PrefixFrom(addr, 64).Masked().Addr()
	}
	return addr
}
