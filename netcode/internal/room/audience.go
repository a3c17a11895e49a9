package room

import (
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/internal/link"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

const (
	// viewerLost is how long the admin serves a silent follower.
	viewerLost = 8 * time.Second
	// feedFrames is the size of a batch of rows.
	feedFrames = 6
	// maxFeedBacklog is in chunks, and has room for the largest snapshot. A follower
	// that is further behind gets nothing until it has caught up.
	maxFeedBacklog = 400
	// sendingBytes is how much may be on its way to followers before another spectator
	// gets a snapshot. The players' inputs share the admin's uplink.
	sendingBytes = 256 << 10
	// greetingsAllowed is how often a follower may say hello in ten seconds.
	greetingsAllowed = 10
)

// viewer is the admin's record of a member that it serves: with the chat, the table
// and the lobby's board, and if it has no seat with the term and the match too.
type viewer struct {
	attached, plays bool
	// fed counts the frames that it has been sent, if it has had a snapshot of the
	// match with the given seed.
	seed uint64
	fed  wire.Frame
}

// audience yields the members that the admin serves, itself first.
func (c *core) audience(yield func(*peer) bool) {
	if c.self.viewer.attached && !yield(c.self) {
		return
	}
	for _, p := range c.peers {
		if p.viewer.attached && !yield(p) {
			return
		}
	}
}

// gatherAudience makes the audience fit a new term.
func (c *core) gatherAudience() {
	if !c.isAdmin() {
		for p := range c.audience {
			p.viewer = viewer{}
		}
		c.lobby.authority = nil
		return
	}
	for p := range c.audience {
		switch {
		case c.term.slotOf(p.Peer) >= 0:
		case p.viewer.plays:
			c.dismiss(p) // It has lost its seat, and must say hello.
		default:
			c.tell(p)
		}
	}
	for _, p := range c.players {
		if !p.viewer.plays {
			c.attach(p)
			p.viewer.plays = true
		}
	}
	c.lobby.board = board{}
}

func (c *core) attach(p *peer) {
	p.viewer = viewer{attached: true}
	c.sendChat(p, chatBatch{Log: true, Lines: c.chat.lines})
	c.attachTable(p)
	c.lobby.board = board{}
}

func (c *core) dismiss(p *peer) {
	if p.viewer.attached && c.lobby.authority != nil && !c.hasOtherViewer(p) {
		c.lobby.authority.Detach(p.ID)
	}
	p.viewer = viewer{}
}

// hasOtherViewer reports whether a newer life of the peer is being served.
func (c *core) hasOtherViewer(p *peer) bool {
	for other := range c.audience {
		if other != p && other.ID == p.ID {
			return true
		}
	}
	return false
}

func (c *core) onHello(in incoming) error {
	in.from.rumour = nil // It has given that term up.
	switch {
	case !c.isAdmin() || !in.from.greetings.spend(c.now, greetingsAllowed):
	case in.slot >= 0: // It has lost its place, and says hello again once it is out.
		c.expel(in.from)
	default:
		in.from.told = c.term.Stamp
		c.send(in.from, kindWelcome, c.term, nil)
		c.attach(in.from)
	}
	return nil
}

// serveAudience keeps followers up with the match.
func (c *core) serveAudience() {
	if !c.isAdmin() {
		return
	}
	for p := range c.audience {
		switch {
		case c.term.slotOf(p.Peer) >= 0:
		case p.gone || p.left || p.link.Silence() > viewerLost:
			c.dismiss(p)
			c.send(p, kindDismissed, nil, nil)
		case c.term.Match != nil:
			c.feed(p, !c.term.running())
		}
	}
	if c.term.Match != nil {
		c.storeSnapshot()
	}
}

// feed sends a follower the frames that it lacks: in batches, or all if flush is set.
func (c *core) feed(p *peer, flush bool) {
	m, v, backlog := c.match, &p.viewer, p.link.Backlog(link.Bulk)
	if v.seed != m.seed || v.fed < m.session.Oldest() {
		if backlog > 0 || c.term.slotOfID(p.ID) < 0 && c.sending() > sendingBytes {
			return
		}
		frame, data := c.agreedSnapshot()
		v.seed, v.fed = m.seed, frame
		c.post(p, data)
	}
	if end := m.session.Confirmed(); backlog < maxFeedBacklog && (end-v.fed >= feedFrames || flush && end > v.fed) {
		body := feed{Seed: m.seed}
		body.SumFrame, body.Sum = m.session.Checkpoint()
		c.send(p, kindFeed, body, m.session.AppendRows(nil, v.fed, end))
		v.fed = end
	}
}

// sending returns the bytes on their way to followers.
func (c *core) sending() (bytes int) {
	for p := range c.audience {
		if !p.viewer.plays {
			bytes += p.link.QueuedBytes(link.Bulk)
		}
	}
	return bytes
}

// refeed gives every follower a new snapshot, after the admin's state was replaced.
func (c *core) refeed() {
	c.match.cached = cachedSnapshot{}
	for p := range c.audience {
		p.viewer.seed = 0
	}
}
