package signal

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/hindsight-netplay/hindsight/internal/proto"
)

// origins are the sites whose pages may connect. If empty, any may: the socket
// uses no cookies, so a foreign page can act as nobody but itself.
type origins []*url.URL

func parseOrigins(texts []string) (origins, error) {
	var all origins
	for _, text := range texts {
		if strings.TrimSpace(text) == "*" {
			return nil, nil
		}
		u := parseOrigin(text)
		if u == nil {
			return nil, fmt.Errorf("%q is not an origin: write it like https://example.com", text)
		}
		all = append(all, u)
	}
	return all, nil
}

func parseOrigin(text string) *url.URL {
	u, err := url.Parse(strings.ToLower(strings.TrimSpace(text)))
	if err != nil || u.Host == "" {
		return nil
	}
	if defaultPort, ok := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]; ok {
		u.Host = strings.TrimSuffix(u.Host, defaultPort)
	}
	return u
}

// allow reports whether a page from origin may connect to the server at host.
// Programs other than browsers send no origin.
func (o origins) allow(origin, host string) bool {
	if len(o) == 0 || origin == "" {
		return true
	}
	u := parseOrigin(origin)
	return u != nil && (strings.EqualFold(u.Host, host) || slices.ContainsFunc(o, func(allowed *url.URL) bool {
		wild := strings.HasPrefix(allowed.Host, "*.") && strings.HasSuffix(u.Host, allowed.Host[1:])
		return u.Scheme == allowed.Scheme && (u.Host == allowed.Host || wild)
	}))
}

func (s *Server) checkOrigin(r *http.Request) *proto.Error {
	origin := r.Header.Get("Origin")
	if s.origins.allow(origin, r.Host) {
		return nil
	}
	s.advise("refused a page from another origin: add it to --allow-origin if it is yours", "origin", origin[:min(len(origin), 200)])
	return errOrigin
}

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
