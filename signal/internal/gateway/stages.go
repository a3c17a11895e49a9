package gateway

import (
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
)

// handleConnecting takes a Hello, and then the Answer to its challenge.
func (c *client) handleConnecting(now time.Time, m *proto.Message) *proto.Error {
	switch challenged := c.salt != nil; {
	case !challenged && (m.Hello == nil || m.Hello.App != proto.App):
		return refuse.ErrOtherApp
	case !challenged && m.Hello.Version < proto.Version:
		return refuse.ErrOldClient
	case !challenged && m.Hello.Version > proto.Version:
		return refuse.ErrOldServer
	case !challenged:
		challenge := &proto.Challenge{HeartbeatMS: int(c.env.Ping.Milliseconds())}
		challenge.Salt, challenge.Policy = c.session.Challenge()
		c.salt, challenge.Policy.RelayOnly = challenge.Salt, c.env.RelayOnly
		c.rtt = now.Sub(c.opened)
		c.send(&proto.Message{Challenge: challenge})
		return nil
	case m.Answer == nil:
		return refuse.ErrMalformed
	}
	if err := c.session.Prove(now, c.salt, m.Answer); err != nil {
		return c.env.Monitor.Explain(err)
	}
	c.rtt = now.Sub(c.opened) - c.rtt
	c.welcomed.Store(true)
	c.send(&proto.Message{Welcome: true})
	return nil
}

// handleLive takes filings, one Join, and then whatever a room does.
func (c *client) handleLive(now time.Time, m *proto.Message) *proto.Error {
	switch {
	case m.Filing != nil:
		c.file(now, m.Filing)
		return nil
	case m.Shown != nil:
	case c.place != nil:
		return c.place.Handle(now, m)
	case m.Join != nil:
		return c.join(now, *m.Join)
	}
	return refuse.ErrMalformed
}

// file drops what is over a limit. The client repeats it.
func (c *client) file(now time.Time, f *proto.Filing) {
	if c.env.filings.Allow(now, c.network, 1) {
		mayOpen := func() bool { return c.env.results.Allow(now, c.network, 1) }
		shown := c.env.Results.File(&c.caller, f, mayOpen, func(r proto.Receipt) { c.send(&proto.Message{Live: proto.Live{Receipt: &r}}) })
		if shown != nil && c.place != nil {
			_ = c.place.Handle(now, &proto.Message{Live: proto.Live{Shown: shown}}) // None is refused.
		}
	}
}
