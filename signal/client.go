package signal

import (
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/hindsight-netplay/hindsight/internal/platform/lan"
	"github.com/hindsight-netplay/hindsight/internal/signalling/docket"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/results"
	"github.com/hindsight-netplay/hindsight/signal/internal/socket"
)

// A connection passes through the stages in order. Each has its own handler.
type stage = int32

const (
	connecting stage = iota
	authenticating
	live
)

// client is one connection. Its reader, the goroutine in run, owns every field
// that changes and is not atomic.
type client struct {
	server *Server
	socket *socket.Socket
	// network is what address counts as against limits.
	address, network netip.Addr
	// host is from the socket's URL.
	host   string
	opened time.Time

	stage atomic.Int32
	user  atomic.Pointer[user]
	// expelled is set if the end also costs the client its place in its room.
	ended, expelled atomic.Bool
	// heard and pinged are each a time.Duration since opened.
	heard, pinged atomic.Int64

	pending pending // what the next message may complete
	place   place   // nil until it joins a room
	caller  results.Caller

	// picture is the latest of its room, if that found the backlog too long.
	pictureMu sync.Mutex
	picture   []byte

	intake, texts *rate.Limiter
}

func newClient(s *Server, sock *socket.Socket, r *http.Request) *client {
	address, forwarded := clientAddress(r, s.config.TrustedProxies)
	if !forwarded && r.Header.Get(forwardedFor) != "" && (address.IsLoopback() || address.IsPrivate()) {
		s.advise("all players behind this proxy share one address's limits: name it in --trusted-proxy", "proxy", address)
	}
	// Enough for the most that a member may relay, and the largest snapshots too.
	intake := 2*s.config.Limits.RelayBytesPerSecond + proto.MaxSnapshotBytes
	host := (&url.URL{Host: r.Host}).Hostname()
	return &client{
		server: s, socket: sock, address: address, network: lan.Network(address),
		host:   strings.Clone(host[:min(len(host), 255)]), // A copy, so that the request's own text can be freed.
		opened: time.Now(),
		intake: rate.NewLimiter(rate.Limit(intake), relayBurstSeconds*intake),
		texts:  rate.NewLimiter(textPerSecond, textBurst),
	}
}

func (c *client) run() {
	defer c.server.running.Done()
	var err error
	for err == nil {
		err = c.readMessage()
	}
	reason, _ := errors.AsType[*proto.Error](err)
	c.end(reason)
	how, presence := cutOff, docket.CutOff
	switch {
	case c.expelled.Load():
		how, presence = expelled, docket.HungUp
	case errors.Is(err, socket.ErrHungUp) && !c.server.stumbled(): // After a freeze, it may be a proxy that gave up.
		how, presence = hungUp, docket.HungUp
	}
	if c.server.results.Disconnect(&c.caller, presence); c.place != nil {
		c.place.disconnect(how)
	}
	c.socket.Close()
	c.server.forget(c)
}

func (c *client) readMessage() error {
	limit := maxEarlyMessageBytes
	if c.stage.Load() == live {
		limit = proto.MaxMessageBytes
	}
	data, isBinary, err := c.socket.Read(limit)
	if errors.Is(err, socket.ErrTooLarge) {
		return errTooLarge
	}
	if err != nil {
		return err
	}
	now := time.Now()
	c.heard.Store(int64(now.Sub(c.opened)))
	// A flood is slowed down by reading it no faster than this.
	time.Sleep(c.intake.ReserveN(now, max(len(data), messageCost)).DelayFrom(now))
	if !isBinary && !c.texts.AllowN(now, 1+len(data)/maxEarlyMessageBytes) {
		return errTooFast
	}
	handle := c.handle
	if !isBinary {
		handle = c.handleAside
	}
	if refusal := handle(now, data, isBinary); refusal != nil {
		return refusal
	}
	return nil
}

// handleAside borrows a goroutine for its stack. JSON and the database need a deep
// one, which would be most of what an idle connection costs.
func (c *client) handleAside(now time.Time, data []byte, isBinary bool) *proto.Error {
	done := make(chan *proto.Error)
	go func() { done <- c.handle(now, data, isBinary) }()
	return <-done
}

// handle returns a reason to end the connection, if the message gives one.
func (c *client) handle(now time.Time, data []byte, isBinary bool) *proto.Error {
	return c.server.guard(func() *proto.Error { return c.dispatch(now, data, isBinary) })
}

func (c *client) dispatch(now time.Time, data []byte, isBinary bool) *proto.Error {
	m, err := proto.Decode(data, isBinary)
	switch stage := c.stage.Load(); {
	case stage == connecting:
		return c.handleConnecting(now, &m)
	case err != nil:
		return errMalformed
	case m.Ping:
		c.send(&proto.Message{Pong: true})
		return nil
	case m.Pong:
		return nil
	case stage == authenticating:
		return c.handleAuthenticating(now, &m)
	default:
		return c.handleLive(now, &m)
	}
}

// send queues a message. It does not block, and is safe from any goroutine.
func (c *client) send(m *proto.Message) {
	if !c.ended.Load() {
		c.socket.Write(m.Append(nil))
	}
}

// What others can send a client at will is shed while its backlog is longer than
// this. So however slowly it reads, they can't have it cut off.
const (
	relayBacklog  = socket.MaxBacklog / 2
	signalBacklog = socket.MaxBacklog * 5 / 8
)

// deliver is send for what its room has for it.
func (c *client) deliver(p parcel) {
	c.pictureMu.Lock()
	defer c.pictureMu.Unlock()
	switch backlog := c.socket.Backlog(); {
	case c.ended.Load():
	case p.kind == relayParcel && backlog > relayBacklog, p.kind == signalParcel && backlog > signalBacklog:
		c.server.metrics.shed.Inc()
	case p.kind == pictureParcel:
		if c.picture = p.data; backlog <= signalBacklog {
			c.sendPicture()
		}
	default:
		c.sendPicture()
		c.socket.Write(p.data, p.kind.isBinary())
	}
}

// sendPicture needs pictureMu.
func (c *client) sendPicture() {
	if c.picture != nil {
		c.socket.Write(c.picture, false)
		c.picture = nil
	}
}

// end sends the reason, if there is one, and has the reader close the socket.
// Only the first call counts. It does not block, and is safe from any goroutine.
func (c *client) end(reason *proto.Error) {
	if c.ended.Swap(true) {
		return
	}
	if reason != nil {
		c.expelled.Store(reason.Expels)
		c.server.refused(c.address, reason)
		c.socket.Write((&proto.Message{Live: proto.Live{Error: reason}}).Append(nil))
	}
	c.socket.Interrupt()
}

// sweep sends heartbeats and enforces timeouts.
func (c *client) sweep(now time.Time) {
	tuning, age := c.server.config.tuning, now.Sub(c.opened)
	if c.pictureMu.Lock(); c.socket.Backlog() <= signalBacklog && !c.ended.Load() {
		c.sendPicture()
	}
	c.pictureMu.Unlock()
	switch stage := c.stage.Load(); {
	case stage == connecting:
		if age > tuning.challengeTimeout {
			c.end(errNoAnswer)
		}
	case stage == authenticating && age > tuning.loginTimeout:
		c.end(errNoLogin)
	case age-time.Duration(c.heard.Load()) > tuning.silenceTimeout():
		c.end(errSilent)
	case age-time.Duration(c.pinged.Load()) > c.server.config.ping()*9/10: // The next sweep is a tenth away.
		c.pinged.Store(int64(age))
		c.send(&proto.Message{Ping: true})
	}
}
