package link

import (
	"crypto/hmac"
	"crypto/sha256"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

type route int

// The routes, best first.
const (
	direct route = iota
	relay
	third
	routes
)

const (
	// routeExpiry is how long a route counts as working after a packet came by it.
	// It is well under the time after which a room gives a silent player up.
	routeExpiry = 550 * time.Millisecond

	keyBytes = 16
	macBytes = 8
)

type routing struct {
	heardOn [routes]time.Duration
	// theyHear has a bit for each route on which the peer hears this end.
	theyHear byte
	// through is the third player who last forwarded a packet of the peer's.
	through *Link
	// tried is the last of the mesh's links that was tried as a third, and turn counts the
	// packets that have gone by one route after another.
	tried, turn int

	// A third player could make up input for either end. So each end tells the
	// other a key, by the other two routes only, and checks forwarded packets
	// against it.
	key, theirKey          [keyBytes]byte
	keyKnown, keyDelivered bool
}

func (l *Link) hearing() (bits byte) {
	for r, at := range l.heardOn {
		if l.mesh.now-at < routeExpiry {
			bits |= 1 << r
		}
	}
	return bits
}

func (l *Link) usable(r route) bool {
	switch r {
	case direct:
		return l.Open
	case relay:
		return l.Relayed
	default:
		return l.Player && l.keyKnown
	}
}

// best returns the best route that is known to reach the peer, or routes.
func (l *Link) best() route {
	if l.mesh.now-l.heard < routeExpiry {
		for r := range routes {
			if l.theyHear>>r&1 != 0 && l.usable(r) {
				return r
			}
		}
	}
	return routes
}

// Direct reports whether packets go over the pair's own WebRTC link.
func (l *Link) Direct() bool { return l.best() == direct }

// Way names the route that packets take, or says that there is none.
func (l *Link) Way() string {
	if l.closed {
		return "closed"
	}
	return [...]string{direct: "WebRTC", relay: "through the server", third: "through a player", routes: "unknown"}[l.best()]
}

// send uses the best route, or every route while none is known to work.
func (l *Link) send(packet []byte, reliable bool) {
	l.mesh.packet = packet
	if best := l.best(); best != routes {
		l.sendBy(best, l.through, packet, reliable)
		return
	}
	for r := range routes {
		// The search adds nothing to a channel that is backed up. Pings go on trying that.
		backedUp := r == direct && !reliable && l.mesh.network.Queued(l.Peer) > 0
		if l.usable(r) && !backedUp {
			l.sendBy(r, l.through, packet, reliable)
		}
	}
}

// nextRoute returns the usable routes in turn, or routes if there is none.
func (l *Link) nextRoute(skipDirect bool) route {
	for range routes {
		l.turn++
		if r := route(l.turn) % routes; l.usable(r) && (r != direct || !skipDirect) {
			return r
		}
	}
	return routes
}

// nextThird returns the other players in turn, as ways to the peer. It is nil if there is none.
func (l *Link) nextThird() *Link {
	for range l.mesh.links {
		l.tried = (l.tried + 1) % len(l.mesh.links)
		if other := l.mesh.links[l.tried]; other != l && other.Player && other.best() < third {
			return other
		}
	}
	return nil
}

func (l *Link) sendBy(r route, through *Link, packet []byte, reliable bool) {
	switch m := l.mesh; {
	case r == direct:
		if m.network.ToPeer(l.Peer, packet, reliable); !reliable {
			l.sinceLatest += len(packet)
		}
	case r == relay:
		m.network.ToServer(proto.Live{Relay: &proto.Relay{Peer: l.Peer.ID, Data: packet}})
	case through != nil:
		through.sendEnvelope(kindForward, l.Peer, mac(l.theirKey, packet), packet)
	}
}

func mac(key [keyBytes]byte, packet []byte) []byte {
	h := hmac.New(sha256.New, key[:])
	h.Write(packet)
	return h.Sum(nil)[:macBytes]
}

func (l *Link) sendEnvelope(k kind, other proto.Peer, mac, packet []byte) {
	m := l.mesh
	m.envelope = append(append(appendPeer(l.appendHeader(m.envelope[:0], k), other), mac...), packet...)
	if leg := l.best(); leg < third {
		l.sendBy(leg, nil, m.envelope, len(packet) > controlChunk)
	}
}

func (l *Link) receiveEnvelope(k kind, by route, r *wire.Reader) error {
	other := l.mesh.Find(proto.Peer{ID: proto.ID(r.Uint32()), Life: proto.Life(r.Uint32())})
	proof, packet := r.Bytes(macBytes), r.Rest()
	switch {
	case r.Err() != nil || by == third:
		return wire.ErrMalformed
	case other == nil || other == l:
	case k == kindForward:
		if l.Player && other.Player {
			other.sendEnvelope(kindForwarded, l.Peer, proof, packet)
		}
	case !hmac.Equal(proof, mac(other.key, packet)):
		return wire.ErrMalformed
	default:
		other.through = l
		other.receive(third, packet)
	}
	return nil
}
