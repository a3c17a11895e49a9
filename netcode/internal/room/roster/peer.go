package roster

import (
	"maps"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/link"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// Peer is another life in the room, or with no link this member itself.
type Peer struct {
	proto.Peer
	Link   *link.Link
	webRTC ui.Route
	// traced is the way that the trace last named.
	traced string

	// listed is the peer's entry in the server's latest list. gone is set once the
	// list has lost it, left once it has said goodbye, and forgotten once the roster
	// has dropped it.
	listed                proto.Member
	gone, left, forgotten bool

	service Service
	beacon  parsedBeacon
}

// Listed returns the peer's entry in the server's latest list, which is zero if it has none.
func (p *Peer) Listed() proto.Member { return p.listed }

// IsListed reports whether it has one.
func (p *Peer) IsListed() bool { return p.listed.ID != 0 }

// HoldsOnline reports whether the server hears the peer, and knows it as a player.
func (p *Peer) HoldsOnline() bool { return p.listed.Online && p.listed.Holds }

// hungUp reports whether the server has seen the peer close its socket.
func (p *Peer) hungUp() bool { return p.IsListed() && !p.listed.Online && !p.listed.Holds }

// Left reports whether the peer has said goodbye.
func (p *Peer) Left() bool { return p.left }

// SetLeft records that it has.
func (p *Peer) SetLeft() { p.left = true }

// Departed reports whether this life is over: by a goodbye, or by the server's list.
func (p *Peer) Departed() bool { return p.gone || p.left }

// Forgotten reports whether the roster has dropped the peer.
func (p *Peer) Forgotten() bool { return p.forgotten }

// Linked reports whether either end needs the link, and the server has not lost the peer.
func (p *Peer) Linked() bool { return !p.gone && p.Link.Active() }

// Route returns the way that packets take to the peer.
func (p *Peer) Route() ui.Route {
	if p.Link.Direct() {
		return p.webRTC
	}
	return ui.Relay
}

// way names that route for the trace, more exactly. It is empty for a link that is not in use.
func (p *Peer) way() string {
	switch {
	case !p.Linked():
		return ""
	case p.Link.Direct():
		return string(p.webRTC)
	default:
		return p.Link.Way()
	}
}

// Service is what an admin does for a member. Package feed sets it, and the parts below
// that read it.
type Service uint8

// The services.
const (
	Unserved Service = iota
	// AsPlayer is the chat, the table and the lobby's board.
	AsPlayer
	// AsFollower is those, and the term and the match too.
	AsFollower
)

// Serve sets the peer's service.
func (p *Peer) Serve(s Service) { p.service = s }

// Served reports whether this member serves the peer at all.
func (p *Peer) Served() bool { return p.service != Unserved }

// ServedAsPlayer reports whether it does so as for one with a seat.
func (p *Peer) ServedAsPlayer() bool { return p.service == AsPlayer }

// Notes is what one part of a room remembers of each peer. The zero value is empty.
type Notes[T any] struct{ of map[*Peer]*T }

// Of returns the note on a peer, which starts as zero. Those on forgotten peers go.
func (n *Notes[T]) Of(p *Peer) *T {
	note := n.of[p]
	if note == nil {
		if n.of == nil {
			n.of = map[*Peer]*T{}
		}
		maps.DeleteFunc(n.of, func(p *Peer, _ *T) bool { return p.forgotten })
		note = new(T)
		n.of[p] = note
	}
	return note
}

// Allowance counts what someone does within ten seconds.
type Allowance struct {
	since time.Duration
	spent int
}

// Spend counts one more, and returns how many that makes.
func (a *Allowance) Spend(now time.Duration) int {
	const period = 10 * time.Second
	if now-a.since > period {
		*a = Allowance{since: now}
	}
	a.spent++
	return a.spent
}

// Spent returns what Spend last did.
func (a *Allowance) Spent() int { return a.spent }
