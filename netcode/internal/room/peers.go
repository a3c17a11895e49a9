package room

import (
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/link"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// How long a silence must last to count.
const (
	// interruptedAfter shows a player as interrupted. It also gives one up if the
	// server has seen their socket close.
	interruptedAfter = 600 * time.Millisecond
	// lostInMatch leaves time for a ballot within a freeze of two seconds.
	lostInMatch = 1400 * time.Millisecond
	// lostInLobby is longer, because nobody is kept waiting.
	lostInLobby = 4 * time.Second
)

// peer is another life in the room, or with no link this member itself.
type peer struct {
	proto.Peer
	link  *link.Link
	route ui.Route

	// listed is the peer's entry in the server's latest list. gone is set once the
	// list has lost it, and left once it has said goodbye. abstains is set if
	// it was on this member's side then.
	listed               proto.Member
	gone, left, abstains bool

	// rumour is a newer term that the peer has told of, and proposal its ballot.
	// Both wait until this member has reason to accept them.
	rumour   *term
	proposal *proposal
	// told is the last term that this member told the peer of.
	told proto.Stamp
	// expelled is until when ballots leave the peer out, although it is heard.
	expelled time.Duration
	// greetings and lines limit what the peer can make the admin send.
	greetings, lines allowance

	viewer  viewer
	pointer pointer
}

// peer returns the record of a life, making it if need be.
func (c *core) peer(id proto.Peer) *peer {
	if p := c.find(id); p != nil {
		return p
	}
	p := &peer{Peer: id, link: c.mesh.Link(id), route: ui.Relay}
	c.peers = append(c.peers, p)
	return p
}

func (c *core) find(id proto.Peer) *peer {
	if id == c.self.Peer {
		return c.self
	}
	for _, p := range c.peers {
		if p.Peer == id {
			return p
		}
	}
	return nil
}

// players yields the slot and the peer of everyone present in the term.
func (c *core) players(yield func(int, *peer) bool) {
	for slot, s := range c.term.Seats {
		if s.present() && !yield(slot, c.peer(s.Peer)) {
			return
		}
	}
}

// heard reports whether a peer is there to talk to.
func (c *core) heard(p *peer) bool {
	if p == c.self {
		return true
	}
	limit := lostInLobby
	switch {
	case p.gone || p.left:
		return false
	case c.server.online && p.listed.ID != 0 && !p.listed.Online && !p.listed.Holds:
		limit = interruptedAfter
	case c.term != nil && c.term.Match != nil:
		limit = lostInMatch
	}
	return p.link.Silence() < limit
}

// SetRoute says how the WebRTC link to a peer runs, or with ui.Relay that it is down.
func (c *core) SetRoute(to proto.Peer, route ui.Route) {
	if p := c.find(to); p != nil && p != c.self {
		p.route, p.link.Open = route, route != ui.Relay
	}
}

// Links returns the peers to hold WebRTC links to.
func (c *core) Links() []proto.Peer {
	var links []proto.Peer
	for _, p := range c.peers {
		if !p.gone && p.link.Active() {
			links = append(links, p.Peer)
		}
	}
	return links
}

// keepLinks decides which links this member needs. Players keep those to everyone
// with a seat, even an absent one: without the server, a link can't be made again.
func (c *core) keepLinks() {
	hasSeat := c.term != nil && c.term.slotOfID(c.self.ID) >= 0
	serverAdmin := c.serverAdmin()
	for _, p := range c.peers {
		theirSeat := c.term != nil && c.term.slotOfID(p.ID) >= 0
		p.link.Player = hasSeat && theirSeat
		p.link.Relayed = c.server.online && p.listed.Online
		p.link.Want(!p.gone && !p.left && (p.link.Player || p == serverAdmin || !c.seated && c.seeks(p, theirSeat)))
	}
}

// forgetPeers drops the lives that can never matter again.
func (c *core) forgetPeers() {
	c.peers = slices.DeleteFunc(c.peers, func(p *peer) bool {
		needed := p.listed.ID != 0 || !p.gone && p.link.Active() || p == c.following.host ||
			c.term != nil && c.term.slotOf(p.Peer) >= 0 || c.election.involves(p.Peer)
		if !needed {
			c.dismiss(p)
		}
		return !needed
	})
	c.mesh.Prune(func(id proto.Peer) bool { return c.find(id) == nil })
}

// beacon is where a member stands. It rides on every ping.
type beacon struct {
	term, promised proto.Stamp
	// aspires is set on a follower that is ready to be given a seat.
	seated, held, aspires bool
	// unheard has the slots of a match that the member has long failed to hear.
	unheard uint8
	// at is when it arrived, or negative if none has.
	at time.Duration
}

func (c *core) beacon() beacon {
	b := beacon{promised: c.election.promised, seated: c.seated, held: c.election.held, aspires: c.aspires(), unheard: c.unheard()}
	if c.term != nil {
		b.term = c.term.Stamp
	}
	return b
}

func (b beacon) append(buf []byte) []byte {
	var flags byte
	for i, set := range [...]bool{b.seated, b.held, b.aspires} {
		if set {
			flags |= 1 << i
		}
	}
	return appendStamp(appendStamp(append(buf, flags, b.unheard), b.term), b.promised)
}

func (c *core) beaconOf(p *peer) beacon {
	if p == c.self {
		return c.beacon()
	}
	data, at := p.link.Beacon()
	r := wire.NewReader(data)
	flags, unheard := r.Byte(), r.Byte()
	b := beacon{term: takeStamp(&r), promised: takeStamp(&r), seated: flags&1 != 0, held: flags&2 != 0, aspires: flags&4 != 0, unheard: unheard, at: at}
	if r.Close() != nil {
		return beacon{at: -1}
	}
	return b
}

// leads reports whether a peer says that it is an admin.
func (c *core) leads(p *peer) bool {
	b := c.beaconOf(p)
	return b.seated && b.term.Admin == p.ID && c.heard(p)
}

// counterparts returns the slots that this player negotiates with.
func (c *core) counterparts() (slots []int) {
	for slot, p := range c.players {
		if p != c.self && (c.isAdmin() || p == c.admin()) {
			slots = append(slots, slot)
		}
	}
	return slots
}
