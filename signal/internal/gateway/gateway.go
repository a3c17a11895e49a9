// Package gateway is the players' WebSocket. It takes each connection through its stages, and
// passes what it asks for to the part of the server that answers it.
package gateway

import (
	"maps"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/platform/lan"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/accounts"
	"github.com/hindsight-netplay/hindsight/signal/internal/auth"
	"github.com/hindsight-netplay/hindsight/signal/internal/cluster"
	"github.com/hindsight-netplay/hindsight/signal/internal/limits"
	"github.com/hindsight-netplay/hindsight/signal/internal/monitor"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
	"github.com/hindsight-netplay/hindsight/signal/internal/results"
	"github.com/hindsight-netplay/hindsight/signal/internal/socket"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
	"github.com/hindsight-netplay/hindsight/signal/internal/work"
)

const (
	// Before it has logged in, a client has no use for larger messages than a site's token.
	MaxEarlyMessageBytes = 16 << 10
	// A text message counts once more for each textBytes.
	textBytes    = 2 << 10
	maxGameBytes = 256

	// Text messages. An admin may signal to a room full of spectators at once.
	TextBurst, textPerSecond = 2000, 200
	// Requests and room joins of one address, which reach the database.
	requestBurst, requestsPerSecond = 1000, 50
	// Matches that one address reports on.
	resultBurst, resultsPerSecond = 1000, 5
	ListBurst, listsPerSecond     = 200, 20
)

// Config is what a gateway needs of a server.
type Config struct {
	Accounts *accounts.Accounts
	Service  cluster.Service
	Results  *results.Desk
	Store    *store.Store
	Key      auth.Key
	Monitor  *monitor.Monitor
	Work     *work.Group

	Origins                         Origins
	TrustedProxies                  []netip.Prefix
	RelayOnly, NoRoomList, NoLadder bool
	// These are of signal.Limits. Crowd multiplies the rates of one address.
	Connections, ConnectionsPerAddress, RelayBytesPerSecond, Crowd int
	// Ping is the longest that the server stays silent. The others are how long a client may take, or be silent.
	Ping, ChallengeTimeout, LoginTimeout, SilenceTimeout time.Duration
}

// env is what all clients share.
type env struct {
	Config
	// These are by network.
	requests, lists, filings, results *limits.Throttle[netip.Addr]
	vigil                             vigil
}

// Gateway is safe for concurrent use.
type Gateway struct {
	env         *env
	connects    *limits.Throttle[netip.Addr]
	connections *limits.Quota[netip.Addr]

	mu      sync.Mutex
	clients map[*client]struct{}
}

// New returns one with no connections.
func New(c Config) *Gateway {
	throttle := func(burst, perSecond int) *limits.Throttle[netip.Addr] {
		return limits.NewThrottle[netip.Addr](c.Crowd*burst, float64(c.Crowd*perSecond))
	}
	g := &Gateway{
		env: &env{
			Config: c, requests: throttle(requestBurst, requestsPerSecond), lists: throttle(ListBurst, listsPerSecond),
			filings: throttle(requestBurst, requestsPerSecond), results: throttle(resultBurst, resultsPerSecond), vigil: vigil{started: time.Now()},
		},
		connects: throttle(requestBurst, requestsPerSecond), connections: limits.NewQuota[netip.Addr](c.Connections, c.ConnectionsPerAddress),
		clients: map[*client]struct{}{},
	}
	c.Monitor.Gauge("connections", "Open sockets.", g.Connections)
	c.Monitor.Gauge("longest_backlog_bytes", "The most that waits for any one slow reader.", g.longestBacklog)
	return g
}

// Connections counts those that are open.
func (g *Gateway) Connections() int { return g.connections.Held() }

func (g *Gateway) longestBacklog() (bytes int) {
	for _, c := range g.every() {
		bytes = max(bytes, c.socket.Backlog())
	}
	return bytes
}

// ServeHTTP gives its refusals over the socket, because a browser shows a page
// nothing of a failed handshake.
func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	sock, err := socket.Accept(w, r)
	if err != nil {
		g.env.Monitor.Advise("a request for the socket was not a WebSocket handshake: a proxy must pass on the Upgrade and Connection headers", "error", err)
		return
	}
	c := newClient(g.env, sock, r)
	refusal := g.env.checkOrigin(r)
	if refusal == nil {
		refusal = g.enrol(c)
	}
	if refusal != nil {
		c.End(refusal)
		c.close()
	}
}

func (g *Gateway) enrol(c *client) *proto.Error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.connects.Allow(time.Now(), c.network, 1) {
		return refuse.ErrTooFast
	}
	if refusal := refuse.Over(g.connections.Take(c.network, 1), refuse.ErrAddressFull, refuse.ErrServerFull); refusal != nil {
		return refusal
	}
	if !g.env.Work.Go(func() { c.run(); g.forget(c) }) {
		g.connections.Add(c.network, -1)
		return refuse.ErrRestarting
	}
	g.clients[c] = struct{}{}
	return nil
}

func (g *Gateway) forget(c *client) {
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.clients, c)
	g.connections.Add(c.network, -1)
}

func (g *Gateway) every() []*client {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.AppendSeq(make([]*client, 0, len(g.clients)), maps.Keys(g.clients))
}

// Sweep does all for clients that depends on time, so that none needs a timer. Call it ten times a Ping.
func (g *Gateway) Sweep(now time.Time) {
	e := g.env
	e.vigil.note(now)
	for _, c := range g.every() {
		c.sweep(now)
	}
	for _, t := range []*limits.Throttle[netip.Addr]{g.connects, e.requests, e.lists, e.filings, e.results} {
		t.Sweep(now)
	}
}

// Close tells every client to come back, once the work has been stopped.
func (g *Gateway) Close() error {
	for _, c := range g.every() {
		c.End(refuse.ErrRestarting)
	}
	return nil
}

// MayRead takes the turn of a request for a ladder or a replay.
func (g *Gateway) MayRead(r *http.Request) bool {
	address, _ := clientAddress(r, g.env.TrustedProxies)
	return g.env.lists.Allow(time.Now(), lan.Network(address), 1)
}
