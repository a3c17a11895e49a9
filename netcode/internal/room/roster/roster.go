// Package roster knows who else is in a room, and who of them is heard. It keeps a record
// and a link for each, and the server's list of them. It decides nothing about seats.
package roster

import (
	"cmp"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/link"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/trace"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// How long a silence must last to count.
const (
	// InterruptedAfter shows a player as interrupted. It also gives one up if the
	// server has seen their socket close.
	InterruptedAfter = 600 * time.Millisecond
	// LostInMatch leaves time for a ballot within a freeze of two seconds.
	LostInMatch = 1400 * time.Millisecond
	// LostInLobby is longer, because nobody is kept waiting.
	LostInLobby = 4 * time.Second
)

// Common is the time, the notices and the trace.
type Common struct {
	Notices notice.List
	Trace   *trace.Log
	now     time.Duration
}

// Now returns the time of the call from outside that is under way.
func (c *Common) Now() time.Duration { return c.now }

// Since returns the time from an earlier reading to Now.
func (c *Common) Since(then time.Duration) time.Duration { return c.now - then }

// Roster is one member's picture of the others. Every part of a room has it, and so it
// also carries what all of them share.
type Roster struct {
	Common
	Self   *Peer
	Server Server
	Roll   Roll
	Health Health

	peers []*Peer
	// mesh is nil until the server has given this member an ID.
	mesh *link.Mesh
	// toSelf holds the messages that this member has sent to itself.
	toSelf    [][]byte
	lostAfter time.Duration
	beacon    []byte
}

// New returns the roster of a member that has yet to join.
func New(life proto.Life, network link.Network) *Roster {
	r := &Roster{Self: &Peer{Peer: proto.Peer{Life: life}}, lostAfter: LostInLobby}
	r.Server, r.Health, r.Trace = Server{common: &r.Common, network: network}, Health{common: &r.Common}, trace.New(r.Now)
	return r
}

// Join makes the member ready to talk. Nobody else may know the secret.
func (r *Roster) Join(joined proto.Joined, secret uint64, handler link.Handler) {
	r.Self.ID, r.Server.code = joined.ID, joined.Code
	r.mesh = link.NewMesh(r.Self.Peer, secret, r.Server.network, handler)
}

// Mesh returns the links, or nil before Join.
func (r *Roster) Mesh() *link.Mesh { return r.mesh }

// SetTime starts every call from outside. It reports whether the member has joined.
func (r *Roster) SetTime(now time.Duration) (joined bool) {
	if r.mesh != nil && now-r.now > stumble {
		r.Health.stumbledAt = now
	}
	r.now = max(r.now, now)
	if r.mesh != nil {
		r.mesh.SetTime(r.now)
	}
	return r.mesh != nil
}

// Tick sends the pings and the repeats that are due, and traces changes of route.
func (r *Roster) Tick() {
	r.mesh.Tick()
	for _, p := range r.peers {
		if way := p.way(); way != p.traced {
			p.traced = way
			r.Trace.Addf("member %d: route %s, round trip %d ms", p.ID, cmp.Or(way, "not needed"), p.Link.RTT().Milliseconds())
		}
	}
}

// Others returns every peer but Self.
func (r *Roster) Others() []*Peer { return r.peers }

// Peer returns the record of a life, making it if need be.
func (r *Roster) Peer(id proto.Peer) *Peer {
	if p := r.Find(id); p != nil {
		return p
	}
	p := &Peer{Peer: id, Link: r.mesh.Link(id), webRTC: ui.Relay}
	r.peers = append(r.peers, p)
	return p
}

// Find returns the record of a life, or nil.
func (r *Roster) Find(id proto.Peer) *Peer {
	if id == r.Self.Peer {
		return r.Self
	}
	for _, p := range r.peers {
		if p.Peer == id {
			return p
		}
	}
	return nil
}

// Forget drops the lives that can never matter again: those that the server does not
// list, no link leads to, and needed rejects. It passes each to last first.
func (r *Roster) Forget(needed func(*Peer) bool, last func(*Peer)) {
	for _, p := range r.peers {
		if p.forgotten = !p.IsListed() && !p.Linked() && !needed(p); p.forgotten {
			last(p)
		}
	}
	r.peers = slices.DeleteFunc(r.peers, func(p *Peer) bool { return p.forgotten })
	r.mesh.Prune(func(id proto.Peer) bool { return r.Find(id) == nil })
}

// SetLostAfter sets how long a peer may be silent and still count as heard.
func (r *Roster) SetLostAfter(silence time.Duration) { r.lostAfter = silence }

// Heard reports whether a peer is there to talk to.
func (r *Roster) Heard(p *Peer) bool {
	switch {
	case p == r.Self:
		return true
	case p.Departed():
		return false
	case r.Server.online && p.hungUp():
		return p.Link.Silence() < InterruptedAfter
	default:
		return p.Link.Silence() < r.lostAfter
	}
}

// SetRoute says how the WebRTC link to a peer runs, or with ui.Relay that it is down.
func (r *Roster) SetRoute(to proto.Peer, route ui.Route) {
	if p := r.Find(to); p != nil && p != r.Self {
		p.webRTC, p.Link.Open = route, route != ui.Relay
	}
}

// Links returns the peers to hold WebRTC links to.
func (r *Roster) Links() []proto.Peer {
	var links []proto.Peer
	for _, p := range r.peers {
		if p.Linked() {
			links = append(links, p.Peer)
		}
	}
	return links
}

// Post sends an encoded message. One to Self waits for TakeOwn, so that the admin hears
// its own orders as anyone else does, and no handler runs inside another.
func (r *Roster) Post(to *Peer, encoded []byte) {
	if to == r.Self {
		r.toSelf = append(r.toSelf, encoded)
	} else {
		to.Link.Send(message.Kind(encoded[0]).Lane(), encoded)
	}
}

// TakeOwn returns the oldest message that this member has sent to itself, or nil.
func (r *Roster) TakeOwn() (encoded []byte) {
	if len(r.toSelf) > 0 {
		encoded, r.toSelf = r.toSelf[0], r.toSelf[1:]
	}
	return encoded
}

// Audience yields the members that this one serves as their admin, itself first.
func (r *Roster) Audience(yield func(*Peer) bool) {
	if r.Self.Served() && !yield(r.Self) {
		return
	}
	for _, p := range r.peers {
		if p.Served() && !yield(p) {
			return
		}
	}
}
