package gateway

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/hindsight-netplay/hindsight/internal/platform/domain"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
)

// Origins are the sites whose pages may connect. If empty, any may: the socket
// uses no cookies, so a foreign page can act as nobody but itself.
type Origins []*url.URL

// ParseOrigins reads them as a host writes them.
func ParseOrigins(texts []string) (Origins, error) {
	var all Origins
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
	if err != nil || u.Host == "" || !domain.SoundPort(u.Host) {
		return nil
	}
	u.Host = domain.ASCII(u.Host)
	if defaultPort, ok := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]; ok {
		u.Host = strings.TrimSuffix(u.Host, defaultPort)
	}
	return u
}

// allow reports whether a page from origin may connect to the server at host.
// Programs other than browsers send no origin.
func (o Origins) allow(origin, host string) bool {
	if len(o) == 0 || origin == "" {
		return true
	}
	u := parseOrigin(origin)
	return u != nil && (strings.EqualFold(u.Host, host) || slices.ContainsFunc(o, func(allowed *url.URL) bool {
		wild := strings.HasPrefix(allowed.Host, "*.") && strings.HasSuffix(u.Host, allowed.Host[1:])
		return u.Scheme == allowed.Scheme && (u.Host == allowed.Host || wild)
	}))
}

func (e *env) checkOrigin(r *http.Request) *proto.Error {
	origin := r.Header.Get("Origin")
	if e.Origins.allow(origin, r.Host) {
		return nil
	}
	e.Monitor.Advise("refused a page from another origin: add it to --allow-origin if it is yours", "origin", origin[:min(len(origin), 200)])
	return refuse.ErrOrigin
}
