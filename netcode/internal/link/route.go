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

	// A third player could make up input for either end. So each end tells the
	// other a key, by the other two routes only, and checks forwarded packets
	// against it.
	key, theirKey [keyBytes]byte
	keyKnown      bool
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
	best := l.best()
	for r := range routes {
		if r == best || best == routes && l.usable(r) {
			l.sendBy(r, l.through, packet, reliable)
		}
	}
}

func (l *Link) sendBy(r route, through *Link, packet []byte, reliable bool) {
	switch m := l.mesh; {
	case r == direct:
		m.network.ToPeer(l.Peer, packet, reliable)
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
		l.sendBy(leg, nil, m.envelope, len(packet) > smallChunk)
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
