package turn

import (
	"net/netip"
	"slices"
)

// notPublic lists the IPv4 ranges, other than those that netip knows, which lead
// into a provider's or an operator's own network.
var notPublic = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),
	netip.MustParsePrefix("100.64.0.0/10"),
	netip.MustParsePrefix("168.63.129.16/32"), // Azure's host services
	netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("198.18.0.0/15"),
	netip.MustParsePrefix("240.0.0.0/4"),
}

// targets decides where relayed packets may go. Without it, any player could
// reach whatever the server's machine can.
type targets struct {
	// relay is the address that allocations have, and own the machine's others.
	relay netip.Addr
	own   []netip.Addr
	// allowed are the host's exceptions.
	allowed []netip.Prefix
}

type route int

const (
	refused route = iota
	outward
	// sibling leads to another allocation on this server.
	sibling
)

func (t targets) route(to netip.AddrPort, allocated func(port uint16) bool) route {
	addr := to.Addr().Unmap()
	within := func(p netip.Prefix) bool { return p.Contains(addr) }
	switch {
	case addr == t.relay && allocated(to.Port()):
		return sibling
	case !addr.Is4() || to.Port() == 0:
		return refused
	case slices.ContainsFunc(t.allowed, within):
		return outward
	case addr == t.relay, slices.Contains(t.own, addr),
		!addr.IsGlobalUnicast(), addr.IsPrivate(), slices.ContainsFunc(notPublic, within):
		return refused
	}
	return outward
}
