package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/platform/lan"
)

func listen(flag, address string) (net.Listener, error) {
	if address = strings.TrimSpace(address); !strings.Contains(address, ":") && strings.Trim(address, "0123456789") == "" {
		address = ":" + address
	}
	listener, err := net.Listen("tcp", address)
	if errors.Is(err, os.ErrPermission) {
		return nil, fmt.Errorf("%w: give %s a port above 1023, or the program the capability CAP_NET_BIND_SERVICE", err, flag)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: give %s another address or port", err, flag)
	}
	return listener, nil
}

// newHTTPServer returns a server that waits for no client forever.
func newHTTPServer(h http.Handler, secure *tls.Config, log *slog.Logger) *http.Server {
	return &http.Server{
		Handler: h, TLSConfig: secure, MaxHeaderBytes: 64 << 10,
		ReadTimeout: 20 * time.Second, WriteTimeout: 15 * time.Minute, IdleTimeout: time.Minute,
		// Mostly scanners that fail the TLS handshake.
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelDebug),
	}
}

// serveHTTP serves until stop is called, which gives downloads a moment to finish.
func serveHTTP(server *http.Server, l net.Listener, failed chan<- error) (stop func()) {
	go func() {
		if server.TLSConfig != nil {
			failed <- server.ServeTLS(l, "", "")
		} else {
			failed <- server.Serve(l)
		}
	}()
	return func() {
		ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
		defer cancel()
		if server.Shutdown(ctx) != nil {
			_ = server.Close() // Its only error is the listener's, which is closed already.
		}
	}
}

// limitHTTP returns a ConnState hook that bounds each address's connections
// before they become sockets, from when package signal counts them. A proxy's
// are not bounded.
func limitHTTP(each int, proxies []netip.Prefix) func(net.Conn, http.ConnState) {
	var mu sync.Mutex
	open := map[netip.Addr]int{}
	return func(conn net.Conn, state http.ConnState) {
		addr := conn.RemoteAddr().(*net.TCPAddr).AddrPort().Addr().Unmap()
		if slices.ContainsFunc(proxies, func(p netip.Prefix) bool { return p.Contains(addr) }) {
			return
		}
		network := lan.Network(addr)
		mu.Lock()
		defer mu.Unlock()
		switch state {
		case http.StateNew:
			if open[network]++; open[network] > each {
				_ = conn.Close() // StateClosed follows.
			}
		case http.StateHijacked, http.StateClosed:
			if open[network]--; open[network] == 0 {
				delete(open, network)
			}
		}
	}
}

// underPath serves h both below the folder and at the root, so that a proxy may
// strip the folder or pass it on.
func underPath(folder string, h http.Handler) http.Handler {
	prefix := strings.TrimSuffix(folder, "/")
	if prefix == "" {
		return h
	}
	stripped := http.StripPrefix(prefix, h)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == prefix:
			http.Redirect(w, r, folder, http.StatusFound)
		case strings.HasPrefix(r.URL.Path, folder):
			stripped.ServeHTTP(w, r)
		default:
			h.ServeHTTP(w, r)
		}
	})
}
