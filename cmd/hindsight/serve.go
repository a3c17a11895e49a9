package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"os"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/hindsight-netplay/hindsight/internal/platform/lan"
	"github.com/hindsight-netplay/hindsight/signal"
	"github.com/hindsight-netplay/hindsight/web"
)

func (c *serveCmd) Run(ctx context.Context, parsed *kong.Context) (err error) {
	if err := c.check(); err != nil {
		return err
	}
	log := c.logger()
	warnOfVariables(parsed.Model, os.Environ(), log)
	secure, err := c.tlsConfig(c.PublicURL, c.Data, log)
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
	var private net.Listener
	if c.MetricsListen != "" {
		if private, err = listen("--metrics-listen", c.MetricsListen); err != nil {
			return err
		}
		defer private.Close()
	}
	var links links
	if !c.AutoTLS { // Its certificate serves only the public name.
		links = linksTo(listener.Addr().(*net.TCPAddr).AddrPort(), secure != nil, lan.Address())
	}

	config, err := c.signalConfig()
	if err != nil {
		return err
	}
	config.Logger = log
	config.PublicURL = cmp.Or(c.PublicURL.String(), links.lan, links.local)
	if _, named := config.ReplayPages[""]; !named && !c.NoPage && config.PublicURL != "" {
		config.ReplayPages[""] = config.PublicURL
	}
	referee := newLatestReferee()
	if c.Game != "" {
		config.Referees = append(config.Referees, referee.await)
	}
	if config.Page, err = c.page(ctx, links.lan, referee, log); err != nil {
		return err
	}
	server, err := signal.New(config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()

	failed := make(chan error, 2)
	if private != nil {
		defer serveHTTP(newHTTPServer(server.MetricsHandler(), nil, log), private, failed)()
		log.Info("serving metrics", "url", "http://"+private.Addr().String()+"/metrics")
	}
	public := newHTTPServer(underPath(c.PublicURL.Path, server), secure, log)
	// A browser opens up to six connections to load a page.
	public.ConnState = limitHTTP(max(1024, 4*config.Limits.ConnectionsPerAddress), config.TrustedProxies)
	defer serveHTTP(public, listener, failed)()
	log.Info("who may play", "needsSecret", strings.TrimSpace(c.Secret) != "", "guests", !c.NoGuests && !c.MembersOnly, "registration", !c.NoRegistration && !c.MembersOnly)
	links.print(c.PublicURL.String(), c.Game != "" && !c.NoPage)

	select {
	case <-ctx.Done():
		log.Info("shutting down")
		return nil
	case err := <-failed:
		return err
	}
}

func (c *serveCmd) page(ctx context.Context, lanURL string, referee *latestReferee, log *slog.Logger) (http.Handler, error) {
	if c.NoPage {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "This Hindsight server has no page. It connects the players of games that are hosted elsewhere.", http.StatusNotFound)
		}), nil
	}
	site, err := web.New(web.Config{PublicURL: c.PublicURL.String(), LANURL: lanURL, Embedders: c.AllowEmbed, Watch: c.Game != ""})
	if err != nil {
		return nil, err
	}
	return site, publishGame(ctx, site, c.Game, c.Source, referee, log)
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

func (l links) print(public string, developing bool) {
	fmt.Println("Hindsight is serving.")
	dev := ""
	if developing && l.local != "" {
		dev = l.local + "dev"
	}
	for _, line := range [][2]string{{"Local", l.local}, {"LAN", l.lan}, {"Public", public}, {"Dev", dev}} {
		if line[1] != "" {
			fmt.Printf("  %-7s %s\n", line[0]+":", line[1])
		}
	}
}
