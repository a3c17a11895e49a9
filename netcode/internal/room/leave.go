package room

import (
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/link"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// lingerTime bounds each of the two waits of a graceful leave.
const lingerTime = time.Second

// departure is a graceful leave. The member first plays on until the others hold its
// input for every frame that it has confirmed, and then says goodbye.
type departure struct {
	leaving, saidBye, done bool
	deadline               time.Duration
	owed                   wire.Frame
}

// Leave starts to leave the room for good. Keep calling Tick until Done.
func (c *core) Leave(now time.Duration) {
	joined := c.setTime(now)
	if c.departure.leaving {
		return
	}
	c.departure = departure{leaving: true, done: !joined, deadline: c.now + lingerTime}
	if c.hasMatch() {
		c.departure.owed = c.match.session.Confirmed()
	}
	if joined {
		c.react()
	}
}

// Done reports whether the member has left.
func (c *core) Done() bool { return c.departure.done }

func (c *core) depart() {
	d := &c.departure
	if !d.leaving || d.done {
		return
	}
	if !d.saidBye {
		if c.seated && c.simulating() && c.match.session.Delivered() < d.owed && c.now < d.deadline {
			return
		}
		d.saidBye, d.deadline = true, c.now+lingerTime
		for _, p := range c.peers {
			if p.link.Active() {
				c.send(p, kindBye, c.side(), nil)
			}
		}
	}
	for _, p := range c.peers {
		if p.link.Backlog(link.Control) > 0 && c.heard(p) && c.now < d.deadline {
			return
		}
	}
	d.done = true
	c.network.ToServer(proto.Live{Leave: true})
}

func (c *core) onBye(in incoming, side *[]proto.ID) error {
	in.from.left, in.from.abstains = true, slices.Contains(*side, c.self.ID)
	return nil
}
