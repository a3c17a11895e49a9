// Package operator is the operators' page, and what it shows.
//
// The page holds nothing secret, so anyone may load it. It logs in over the
// players' socket, and every action is checked there.
package operator

import (
	"cmp"
	"embed"
	"net/http"
	"regexp"
)

//go:embed page
var files embed.FS

var plainHost = regexp.MustCompile(`^[a-zA-Z0-9.-]+(:\d+)?$`)

// Serve serves one of the page's files. The empty name is the page itself.
func Serve(w http.ResponseWriter, r *http.Request, name string) {
	sockets := "'self'"
	if plainHost.MatchString(r.Host) { // Some browsers don't take 'self' to cover WebSockets.
		sockets += " ws://" + r.Host
	}
	h := w.Header()
	h.Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; "+
		"connect-src "+sockets+"; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "no-referrer")
	h.Set("Cache-Control", "no-cache")
	http.ServeFileFS(w, r, files, "page/"+cmp.Or(name, "index.html"))
}
