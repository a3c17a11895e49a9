package e2e

import (
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

// The proxy has TLS, a port of its own and a sub-path, and rewrites Host. The
// server restricts origins, and forbids direct links.
func TestPagesPlayThroughAProxyAndTURN(t *testing.T) {
	needChromium(t)
	listener, err := net.Listen("tcp", testenv.Address+":0")
	testenv.Check(t, err)
	public := "https://" + listener.Addr().String() + "/games/play/"
	s := serve(t, "--public-url", public, "--allow-origin", "https://example.com", "--relay-only")
	behind, err := url.Parse(s.localURL)
	testenv.Check(t, err)
	forward := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(behind) }}
	proxy := &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.StripPrefix("/games/play", forward)}}
	proxy.Config.ErrorLog = log.New(io.Discard, "", 0) // Chromium balks at the certificate before it is told not to.
	proxy.StartTLS()
	t.Cleanup(proxy.Close)

	visit := func(link string) page {
		person := newPerson(t)
		person.call("Security.setIgnoreCertificateErrors", object{"ignore": true}, nil)
		person.visit(link)
		return person.page
	}
	admin := visit(public)
	invite := admin.createRoom()
	if !strings.HasPrefix(invite, public+"#") {
		t.Fatalf("the invite is %s", invite)
	}
	guest := visit(invite)
	settle(2, admin, guest)
	startMatch(admin, guest)
	for _, p := range []page{admin, guest} {
		p.until(`s.peers[0].route === "turn"`)
	}
	agree(admin, guest)
}
