package web

import (
	"cmp"
	"encoding/json"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// Site serves the page for one game. It is safe for concurrent use.
type Site struct {
	config Config
	shell  *shell

	mu      sync.Mutex
	current edition
}

// An edition is what a site serves between two calls of Publish or Fail.
type edition struct {
	boot    boot
	files   map[string]*asset
	failure string
}

// New returns a site with no game yet. Until the first [Site.Publish], its pages
// say that the game is being built, and wait for it.
func New(config Config) (*Site, error) {
	config, err := config.cleaned()
	if err != nil {
		return nil, err
	}
	return &Site{config: config, shell: loadShell()}, nil
}

// Publish replaces the game. The site keeps the build's slices, and compresses
// them in the background.
func (s *Site) Publish(build Build) {
	files, start := build.files()
	s.mu.Lock()
	s.current = edition{boot: start, files: files}
	s.mu.Unlock()

	// Browsers take Brotli only on localhost and over TLS.
	wasm := files[start.WASM]
	go func() {
		wasm.brotli()
		wasm.gzip()
	}()
}

// Fail has pages show text, such as a compiler's errors, until the next
// [Site.Publish]. Once there is a game, that needs [Config.Watch].
func (s *Site) Fail(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current.failure = text
}

// ServeHTTP serves /, /embed.js, /embed.d.ts and /hindsight.json. The page uses
// other paths as well, which may change, so give the site all of its folder. Under
// a sub-path, strip the prefix, and have the page's URL end with a slash.
func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "This address can only be read.", http.StatusMethodNotAllowed)
		return
	}
	s.mu.Lock()
	current := s.current
	s.mu.Unlock()

	h := w.Header()
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cache-Control", "no-cache")
	name := strings.TrimPrefix(r.URL.Path, "/")
	file := cmp.Or(current.files[name], s.shell.files[name])
	switch {
	case name == "" || name == "index.html":
		s.serveIndex(w, r, current.boot)
	case name == proto.SiteFile:
		h.Set("Content-Type", "application/json")
		w.Write(s.configFor(r).siteFile())
	case name == "build":
		h.Set("Content-Type", "application/json")
		w.Write(must(json.Marshal(map[string]string{"wasm": current.boot.WASM, "failure": current.failure})))
	case file == nil:
		http.NotFound(w, r)
	default:
		if strings.HasPrefix(name, "assets/") {
			h.Set("Cache-Control", "public, max-age=31536000, immutable")
		} else {
			h.Set("Access-Control-Allow-Origin", "*") // other sites may load embed.js as a module
		}
		file.serve(w, r, name)
	}
}

// configFor returns the config as one visitor may see it.
func (s *Site) configFor(r *http.Request) Config {
	config := s.config
	if !onLoopback(r.Host) {
		config.LANURL = "" // of no use to this visitor, and none of their business
	}
	return config
}

func (s *Site) serveIndex(w http.ResponseWriter, r *http.Request, start boot) {
	config := s.configFor(r)
	policy := config.policy(r.Host)
	if len(config.Embedders) > 0 {
		policy += "; frame-ancestors 'self' " + strings.Join(config.Embedders, " ")
	}
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("Referrer-Policy", "no-referrer")
	newAsset(s.shell.render(start, config)).serve(w, r, "index.html")
}

func onLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	ip := net.ParseIP(name)
	return name == "localhost" || strings.HasSuffix(name, ".localhost") || ip.IsLoopback() || ip.IsUnspecified()
}
