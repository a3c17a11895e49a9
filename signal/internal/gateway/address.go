package gateway

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

const forwardedFor = "X-Forwarded-For"

// clientAddress walks back through the proxies for as long as they are trusted.
// Anything further left in the header is the client's own invention.
func clientAddress(r *http.Request, trusted []netip.Prefix) (addr netip.Addr, forwarded bool) {
	addr = parseAddress(r.RemoteAddr)
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values(forwardedFor), ","), ",")) {
		next := parseAddress(hop)
		if !next.IsValid() || !slices.ContainsFunc(trusted, func(p netip.Prefix) bool { return p.Contains(addr) }) {
			break
		}
		addr, forwarded = next, true
	}
	return addr, forwarded
}

// parseAddress reads an address with or without a port.
func parseAddress(text string) netip.Addr {
	text = strings.TrimSpace(text)
	addr, err := netip.ParseAddr(text)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text)
		addr = withPort.Addr()
	}
	return addr.Unmap().WithZone("")
}
