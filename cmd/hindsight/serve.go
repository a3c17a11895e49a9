package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/lan"
	"github.com/hindsight-netplay/hindsight/signal"
	"github.com/hindsight-netplay/hindsight/web"
)

func (c *serveCmd) Run(ctx context.Context) (err error) {
	if c.NoPage && c.Game != "" {
		return errors.New("--game asks for a page and --no-page for none: drop one")
	}
	log := c.logger()
	secure, err := c.tlsConfig(c.PublicURL.Hostname(), c.Data, log)
	if err != nil {
		return err
	}
	if c.AutoTLS {
		c.Listen = cmp.Or(c.Listen, ":443")
	}
	listener, err := listen("--listen", cmp.Or(c.Listen, ":8080"))
	if err != nil {
		return err
	}
	defer listener.Close()
	links := linksTo(listener.Addr().(*net.TCPAddr).AddrPort(), secure != nil, lan.Address())

	config := c.signalConfig()
	config.Logger = log
	if config.Page, err = c.page(ctx, links.lan, log); err != nil {
		return err
	}
	server, err := signal.New(config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()

	failed := make(chan error, 2)
	if c.MetricsListen != "" {
		private, err := listen("--metrics-listen", c.MetricsListen)
		if err != nil {
			return err
		}
		defer serveHTTP(private, server.Metrics(), nil, log, failed)()
		log.Info("serving metrics", "url", "http://"+private.Addr().String()+"/metrics")
	}
	defer serveHTTP(listener, underPath(c.PublicURL.Path, server), secure, log, failed)()
	links.print(c.PublicURL.String())

	select {
	case <-ctx.Done():
		log.Info("shutting down")
		return nil
	case err := <-failed:
		return err
	}
}

func (c *serveCmd) page(ctx context.Context, lanURL string, log *slog.Logger) (http.Handler, error) {
	if c.NoPage {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "This Hindsight server has no page. It connects the players of games that are hosted elsewhere.", http.StatusNotFound)
		}), nil
	}
	site, err := web.New(web.Config{PublicURL: c.PublicURL.String(), LANURL: lanURL, Embedders: c.AllowEmbed, Watch: c.Game != ""})
	if err != nil {
		return nil, err
	}
	return site, publishGame(ctx, site, c.Game, c.Source, log)
}

func listen(flag, address string) (net.Listener, error) {
	if address = strings.TrimSpace(address); !strings.Contains(address, ":") && strings.Trim(address, "0123456789") == "" {
		address = ":" + address
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w: give %s another address, such as :8081", err, flag)
	}
	return listener, nil
}

// serveHTTP serves until stop is called, which gives downloads a moment to finish.
func serveHTTP(l net.Listener, h http.Handler, secure *tls.Config, log *slog.Logger, failed chan<- error) (stop func()) {
	server := &http.Server{
		Handler: h, TLSConfig: secure, MaxHeaderBytes: 64 << 10,
		ReadTimeout: 20 * time.Second, WriteTimeout: 15 * time.Minute, IdleTimeout: time.Minute,
		// Mostly scanners that fail the TLS handshake.
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelDebug),
	}
	go func() {
		if secure != nil {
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

// links are the URLs of a listener. Either may be empty.
type links struct{ local, lan string }

func linksTo(bound netip.AddrPort, secure bool, machine netip.Addr) (l links) {
	scheme := "http"
	if secure {
		scheme = "https"
	}
	at := func(addr netip.Addr) string {
		return scheme + "://" + netip.AddrPortFrom(addr, bound.Port()).String() + "/"
	}
	switch addr := bound.Addr().Unmap(); {
	case addr.IsLoopback():
		l.local = at(addr)
	case !addr.IsUnspecified():
		l.lan = at(addr)
	default:
		l.local = fmt.Sprintf("%s://localhost:%d/", scheme, bound.Port())
		if machine.IsValid() {
			l.lan = at(machine)
		}
	}
	return l
}

func (l links) print(public string) {
	fmt.Println("Hindsight is serving.")
	for _, line := range [][2]string{{"Local", l.local}, {"LAN", l.lan}, {"Public", public}} {
		if line[1] != "" {
			fmt.Printf("  %-7s %s\n", line[0]+":", line[1])
		}
	}
}
