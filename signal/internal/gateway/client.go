package gateway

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
	"github.com/hindsight-netplay/hindsight/signal/internal/accounts"
	"github.com/hindsight-netplay/hindsight/signal/internal/limits"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
	"github.com/hindsight-netplay/hindsight/signal/internal/results"
	"github.com/hindsight-netplay/hindsight/signal/internal/rooms"
	"github.com/hindsight-netplay/hindsight/signal/internal/socket"
)

// client is one connection. It is welcomed, then logs in, and is then live. Its reader, the
// goroutine in run, owns every field that changes and is not atomic.
type client struct {
	env     *env
	session *accounts.Session
	socket  *socket.Socket
	// network is what address counts as against limits.
	address, network netip.Addr
	// host is from the socket's URL.
	host   string
	opened time.Time

	welcomed atomic.Bool
	// expelled is set if the end also costs the client its place in its room.
	ended, expelled atomic.Bool
	// heard and pinged are each a time.Duration since opened.
	heard, pinged atomic.Int64

	salt []byte // of its challenge
	// rtt is how long it took to answer that. Until then it is when that was sent, since opened.
	rtt    time.Duration
	place  rooms.Place // nil until it joins a room
	caller results.Caller

	// picture is the latest of its room, if that found the backlog too long.
	pictureMu sync.Mutex
	picture   []byte

	intake, texts *rate.Limiter
}

func newClient(e *env, sock *socket.Socket, r *http.Request) *client {
	address, forwarded := clientAddress(r, e.TrustedProxies)
	if !forwarded && r.Header.Get(forwardedFor) != "" && (address.IsLoopback() || address.IsPrivate()) {
		e.Monitor.Advise("all players behind this proxy share one address's limits: name it in --trusted-proxy", "proxy", address)
	}
	// Enough for the most that a member may relay, and the largest snapshots too.
	intake := 2*e.RelayBytesPerSecond + proto.MaxSnapshotBytes
	host := (&url.URL{Host: r.Host}).Hostname()
	c := &client{
		env: e, socket: sock, address: address, network: lan.Network(address),
		host:   strings.Clone(host[:min(len(host), 255)]), // A copy, so that the request's own text can be freed.
		opened: time.Now(),
		intake: rate.NewLimiter(rate.Limit(intake), limits.BurstSeconds*intake),
		texts:  rate.NewLimiter(textPerSecond, TextBurst),
	}
	c.session = e.Accounts.Open(address, c.End)
	return c
}

func (c *client) close() {
	c.socket.Close()
	c.session.Close()
}

func (c *client) run() {
	var err error
	for err == nil {
		err = c.readMessage()
	}
	reason, _ := errors.AsType[*proto.Error](err)
	c.End(reason)
	how, presence := rooms.CutOff, docket.CutOff
	switch {
	case c.expelled.Load():
		how, presence = rooms.Expelled, docket.HungUp
	case errors.Is(err, socket.ErrHungUp) && !c.env.vigil.stumbled(): // After a freeze, it may be a proxy that gave up.
		how, presence = rooms.HungUp, docket.HungUp
	}
	if c.env.Results.Disconnect(&c.caller, presence); c.place != nil {
		c.place.Disconnect(how)
	}
	c.close()
}

func (c *client) readMessage() error {
	limit := MaxEarlyMessageBytes
	if c.session.LoggedIn() {
		limit = proto.MaxMessageBytes
	}
	data, isBinary, err := c.socket.Read(limit)
	if errors.Is(err, socket.ErrTooLarge) {
		return refuse.ErrTooLarge
	}
	if err != nil {
		return err
	}
	now := time.Now()
	c.heard.Store(int64(now.Sub(c.opened)))
	// A flood is slowed down by reading it no faster than this.
	time.Sleep(c.intake.ReserveN(now, max(len(data), limits.MessageCost)).DelayFrom(now))
	if !isBinary && !c.texts.AllowN(now, 1+len(data)/textBytes) {
		return refuse.ErrTooFast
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
	return c.env.Monitor.Guard(func() *proto.Error { return c.dispatch(now, data, isBinary) })
}

func (c *client) dispatch(now time.Time, data []byte, isBinary bool) *proto.Error {
	m, err := proto.Decode(data, isBinary)
	switch {
	case !c.welcomed.Load():
		return c.handleConnecting(now, &m)
	case err != nil:
		return refuse.ErrMalformed
	case m.Ping:
		c.send(&proto.Message{Pong: true})
		return nil
	case m.Pong:
		return nil
	case m.Request != nil:
		return c.answer(now, m.Request)
	case !c.session.LoggedIn():
		return refuse.ErrMalformed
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

// Deliver is send for what its room has for it.
func (c *client) Deliver(p rooms.Parcel) {
	c.pictureMu.Lock()
	defer c.pictureMu.Unlock()
	switch backlog := c.socket.Backlog(); {
	case c.ended.Load():
	case p.Kind == rooms.RelayParcel && backlog > relayBacklog, p.Kind == rooms.SignalParcel && backlog > signalBacklog:
		c.env.Monitor.Shed.Inc()
	case p.Kind == rooms.PictureParcel:
		if c.picture = p.Data; backlog <= signalBacklog {
			c.sendPicture()
		}
	default:
		c.sendPicture()
		c.socket.Write(p.Data, p.Kind.IsBinary())
	}
}

// sendPicture needs pictureMu.
func (c *client) sendPicture() {
	if c.picture != nil {
		c.socket.Write(c.picture, false)
		c.picture = nil
	}
}

// End sends the reason, if there is one, and has the reader close the socket.
// Only the first call counts. It does not block, and is safe from any goroutine.
func (c *client) End(reason *proto.Error) {
	if c.ended.Swap(true) {
		return
	}
	if reason != nil {
		c.expelled.Store(reason.Expels)
		c.env.Monitor.Refused(c.address, reason)
		c.socket.Write((&proto.Message{Live: proto.Live{Error: reason}}).Append(nil))
	}
	c.socket.Interrupt()
}

// sweep sends heartbeats and enforces timeouts.
func (c *client) sweep(now time.Time) {
	age := now.Sub(c.opened)
	if c.pictureMu.Lock(); c.socket.Backlog() <= signalBacklog && !c.ended.Load() {
		c.sendPicture()
	}
	c.pictureMu.Unlock()
	switch {
	case !c.welcomed.Load():
		if age > c.env.ChallengeTimeout {
			c.End(refuse.ErrNoAnswer)
		}
	case !c.session.LoggedIn() && age > c.env.LoginTimeout:
		c.End(refuse.ErrNoLogin)
	case age-time.Duration(c.heard.Load()) > c.env.SilenceTimeout:
		c.End(refuse.ErrSilent)
	case age-time.Duration(c.pinged.Load()) > c.env.Ping*9/10: // The next sweep is a tenth away.
		c.pinged.Store(int64(age))
		c.send(&proto.Message{Ping: true})
	}
}
