// Package link connects one member of a room to the others, whatever the network
// does underneath.
//
// A packet can take three routes: the pair's own WebRTC link, the server's relay,
// or a third player. The package uses the best that works, measures it, and keeps
// reliable messages whole and in order across changes of route. It is pure.
package link

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// Network carries packets. It may drop any of them, and copies those that it keeps.
type Network interface {
	ToPeer(to proto.Peer, data []byte, reliable bool)
	// Queued returns how many bytes wait in the unreliable channel to a peer, and have not
	// yet left this machine.
	Queued(to proto.Peer) int
	ToServer(proto.Live)
}

// Handler takes what arrives. It may send, but must not keep a datagram.
type Handler interface {
	// Datagram returns an error for a malformed one, which is then counted.
	Datagram(from *Link, data []byte) error
	// Message returns an error for a malformed one, which closes the link.
	Message(from *Link, data []byte) error
}

const (
	// frozenAfter is a gap between calls that shows that this member was not running.
	frozenAfter = 400 * time.Millisecond
	// excuseTime lets the peers hear this member again after that, and say so.
	excuseTime = time.Second
)

// Mesh is one member's links.
type Mesh struct {
	self    proto.Peer
	secret  uint64
	network Network
	handler Handler

	links  []*Link
	beacon []byte

	// excused is until when the peers' reports of silence are put down to a freeze.
	now, excused time.Duration
	malformed    int
	// packet and envelope are scratch space.
	packet, envelope []byte
}

// NewMesh returns a mesh with no links. Nobody else may know the secret.
func NewMesh(self proto.Peer, secret uint64, network Network, handler Handler) *Mesh {
	return &Mesh{self: self, secret: secret, network: network, handler: handler}
}

// SetTime must precede other calls whenever time has passed.
func (m *Mesh) SetTime(now time.Duration) {
	if frozen := now - m.now; frozen > frozenAfter { // The silence was this member's own.
		m.excused = now + excuseTime
		for _, l := range m.links {
			l.heard += frozen
		}
	}
	m.now = now
}

// Malformed counts the packets that were dropped as such.
func (m *Mesh) Malformed() int { return m.malformed }

// Find returns the link to a peer, or nil.
func (m *Mesh) Find(p proto.Peer) *Link {
	for _, l := range m.links {
		if l.Peer == p {
			return l
		}
	}
	return nil
}

// Link returns the link to a peer, making it if need be.
func (m *Mesh) Link(p proto.Peer) *Link {
	if l := m.Find(p); l != nil {
		return l
	}
	key := sha256.Sum256(appendPeer(binary.LittleEndian.AppendUint64(nil, m.secret), p))
	l := &Link{Peer: p, mesh: m, arrivals: ^uint64(0), heard: m.now}
	l.key = [keyBytes]byte(key[:])
	l.heardOn = [routes]time.Duration{longAgo, longAgo, longAgo}
	l.pinged, l.askedAt, l.sentAt = longAgo, longAgo, longAgo
	m.links = append(m.links, l)
	return l
}

func appendPeer(buf []byte, p proto.Peer) []byte {
	return binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(buf, uint32(p.ID)), uint32(p.Life))
}

// Prune forgets links. Their peers must be gone for good, since a new link would
// number its messages from the start.
func (m *Mesh) Prune(gone func(proto.Peer) bool) {
	m.links = slices.DeleteFunc(m.links, func(l *Link) bool { return gone(l.Peer) })
}

// SetBeacon sets a few bytes that ride on every ping. A change goes out at once.
func (m *Mesh) SetBeacon(beacon []byte) {
	if !bytes.Equal(beacon, m.beacon) {
		m.beacon = append(m.beacon[:0], beacon...)
		for _, l := range m.links {
			l.hurry()
		}
	}
}

// Tick sends the pings and the repeats that are due.
func (m *Mesh) Tick() {
	for _, l := range m.links {
		l.tick()
	}
}

// FromLink takes a packet that came over WebRTC.
func (m *Mesh) FromLink(from proto.Peer, data []byte) {
	if l := m.Find(from); l != nil {
		l.receive(direct, data)
	}
}

// FromRelay takes a packet that came through the server.
func (m *Mesh) FromRelay(from proto.ID, data []byte) {
	for _, l := range m.links {
		if l.Peer.ID == from && l.Relayed {
			l.receive(relay, data)
			return
		}
	}
}
