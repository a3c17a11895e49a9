package hub

import "github.com/hindsight-netplay/hindsight/internal/signalling/proto"

// crowd is the members of a room, and the way to reach them. Every part of a room has it.
type crowd struct {
	sockets Sockets
	members []*member // in order of ID
}

func (c *crowd) byID(id proto.ID) *member {
	for _, m := range c.members {
		if m.ID == id {
			return m
		}
	}
	return nil
}

func (c *crowd) online(p proto.Peer) *member {
	if m := c.byID(p.ID); m != nil && m.Online && m.Life == p.Life {
		return m
	}
	return nil
}

func (c *crowd) byToken(hash string) *member {
	for _, m := range c.members {
		if m.tokenHash == hash {
			return m
		}
	}
	return nil
}

func (c *crowd) broadcast(msg proto.Live) {
	for _, m := range c.members {
		if m.Online {
			c.sockets.Send(m.Peer, msg)
		}
	}
}

// watchers yields those who are online.
func (c *crowd) watchers(yield func(*member) bool) {
	for _, m := range c.members {
		if m.Watches && m.Online && !yield(m) {
			return
		}
	}
}
