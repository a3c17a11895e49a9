package web

import (
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/hindsight-netplay/hindsight/internal/platform/domain"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// Config says where a site is and who may embed it. The zero value works.
type Config struct {
	// PublicURL is the base of invites. The default is the page's own URL.
	PublicURL string
	// LANURL is the base of invites for a page that was opened on localhost,
	// which no friend could open. PublicURL takes precedence.
	LANURL string
	// Server is the URL of a signalling server elsewhere. The default is the
	// page's own URL.
	Server string
	// Embedders are the origins that may put the page in a frame, such as
	// "https://example.com" or "https://*.example.com". The default is any.
	Embedders []string
	// Watch makes open pages reload after each [Site.Publish], and show the text
	// of each [Site.Fail]. It also serves /dev. It is for development.
	Watch bool
	// OwnOrigin says that a static site shares its origin with nobody else's pages, so that it
	// may keep logins and the server's secret in the browser. A [Site] always does.
	OwnOrigin bool

	// page is "index.html" if PublicURL was given with that. Some static hosts need it.
	page string
}

// policyHost matches the hosts that a Content-Security-Policy can name.
var policyHost = regexp.MustCompile(`^(\*\.)?[a-z0-9_.-]+(:\d+)?$|^\[[0-9a-f:.]+\](:\d+)?$`)

// cleaned returns the config with its URLs in canonical form.
func (c Config) cleaned() (Config, error) {
	if u, err := parseURL(c.PublicURL); err == nil && strings.HasSuffix(u.Path, "/index.html") {
		c.page = "index.html"
	}
	for _, text := range []*string{&c.PublicURL, &c.LANURL, &c.Server} {
		if *text == "" {
			continue
		}
		u, err := parseURL(*text)
		if err != nil {
			return c, err
		}
		folder := strings.TrimSuffix(u.EscapedPath(), "/index.html")
		*text = origin(u) + strings.TrimSuffix(folder, "/") + "/"
	}
	var origins []string
	for _, text := range c.Embedders {
		u, err := parseURL(text)
		if err != nil {
			return c, err
		}
		origins = append(origins, origin(u))
	}
	c.Embedders = origins
	return c, nil
}

func parseURL(text string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	if err == nil && (u.Scheme == "http" || u.Scheme == "https") {
		if u.Host = domain.ASCII(u.Host); policyHost.MatchString(u.Host) && domain.SoundPort(u.Host) {
			return u, nil
		}
	}
	return nil, fmt.Errorf("%q is not a web address: write it like https://example.com", text)
}

func origin(u *url.URL) string { return u.Scheme + "://" + u.Host }

// siteFile returns the contents of [proto.SiteFile].
func (c Config) siteFile() []byte {
	return must(json.Marshal(proto.Site{Version: proto.SiteVersion, Server: c.Server, PublicURL: c.PublicURL + c.page, LANURL: c.LANURL}))
}

// policy returns the Content-Security-Policy for a page at the given host,
// without frame-ancestors, which only a header can carry.
func (c Config) policy(host string) string {
	// Some browsers don't take 'self' to cover WebSockets.
	sockets := ""
	if u, err := parseURL(c.Server); err == nil {
		sockets = " " + socketSource(u.Scheme, u.Host) + " " + hostSource(u.Scheme, u.Host) // The second is for replays.
	} else if policyHost.MatchString(host) && !strings.HasPrefix(host, "[") {
		sockets = " " + socketSource("http", host)
	}
	// ebiten/audio loads its mixer from a blob, which only a script that already runs can make.
	return "default-src 'none'; script-src 'self' 'wasm-unsafe-eval' blob:; style-src 'self'; font-src 'self'; img-src 'self' data:; " +
		"connect-src 'self'" + sockets + "; base-uri 'none'; form-action 'none'"
}

func socketSource(scheme, host string) string {
	return hostSource(strings.Replace(scheme, "http", "ws", 1), host)
}

func hostSource(scheme, host string) string {
	if strings.HasPrefix(host, "[") {
		return scheme + ":" // a policy has no way to name an IPv6 address
	}
	return scheme + "://" + host
}
