package link

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// A packet starts with:
//
//	kind    low four bits of a byte
//	hearing high four bits: the routes on which the sender hears the addressee
//	number  byte, counting pings and datagrams, to measure loss
//	lives   uint32, the two ends' lives XORed, so that a reload starts afresh
type kind byte

// The kinds of packet, with their bodies.
const (
	kindDatagram  kind = iota // the handler's bytes
	kindPing                  // see Link.ping
	kindChunk                 // see lane
	kindAck                   // two uvarints for each lane: the chunks received in order, and a bit for each later one held
	kindNak                   // the reason for closing the link
	kindForward               // the addressee as a peer, a MAC, and a packet
	kindForwarded             // the sender as a peer, the MAC, and the packet
)

const (
	longAgo = time.Duration(math.MinInt64 / 2)
	// detourAfter is how long a channel may be backed up before a match would stall.
	detourAfter = 200 * time.Millisecond
	// maxReasonBytes bounds the text of a NAK.
	maxReasonBytes = 200
)

// Link is the way to one peer.
type Link struct {
	Peer proto.Peer
	// Open is set while the pair's WebRTC link is, and Relayed while both ends
	// are connected to the server. Player is set if both ends hold a seat, and so
	// forward for others. The owner keeps all three up to date.
	Open, Relayed, Player bool

	mesh *Mesh
	routing
	pinging
	lanes   [lanes]lane
	inboxes [lanes]inbox
	// sinceLatest counts the bytes given to the unreliable channel after the last Latest.
	// That went at flowedAt.
	sinceLatest int
	flowedAt    time.Duration

	// heard is when a packet last came, by any route.
	heard time.Duration
	// sent numbers packets. arrivals has a bit for each of the latest 64 of the
	// peer's, with that of newest lowest.
	sent, newest byte
	arrivals     uint64

	closed bool
	reason string
}

// Silence returns for how long one end has not heard the other.
func (l *Link) Silence() time.Duration {
	switch {
	case l.closed:
		return math.MaxInt64
	case l.mesh.now < l.mesh.excused:
		return l.mesh.now - l.heard
	default:
		return max(l.mesh.now-l.heard, l.theirSilence)
	}
}

// Loss returns the fraction of the peer's recent packets that did not arrive.
func (l *Link) Loss() float64 {
	const inFlight = 4 // The newest gaps may be packets that were overtaken.
	return float64(bits.OnesCount64(^l.arrivals>>inFlight)) / (64 - inFlight)
}

// Close ends the link for good, and tells the peer why.
func (l *Link) Close(reason string) {
	if !l.closed {
		l.closed, l.reason = true, reason[:min(len(reason), maxReasonBytes)]
		l.lanes, l.inboxes = [lanes]lane{}, [lanes]inbox{}
		l.hurry()
	}
}

// Closed returns the reason, if either end has closed the link.
func (l *Link) Closed() (reason string, closed bool) { return l.reason, l.closed }

// Datagram sends bytes that may be lost, doubled or reordered.
func (l *Link) Datagram(data []byte) {
	if !l.closed {
		l.send(l.datagram(data), false)
	}
}

func (l *Link) datagram(data []byte) []byte {
	l.sent++
	l.sentAt, l.mesh.packet = l.mesh.now, append(l.header(kindDatagram), data...)
	return l.mesh.packet
}

// Latest is Datagram for bytes that make the last such useless. If those still wait in the
// pair's channel, as when loss has shrunk its window, it sends nothing and returns false.
// The caller then offers newer bytes soon, and none ever grows stale in a queue.
//
// A channel that stays backed up may be dead in the other direction, and yet let enough
// through to seem alive. So then, unless the line itself has a queue, the bytes take the
// relay, or else a third player. They take all routes in turn while none is known to work.
func (l *Link) Latest(data []byte) (sent bool) {
	best, now := l.best(), l.mesh.now
	backedUp := l.Open && l.mesh.network.Queued(l.Peer) > l.sinceLatest
	detours := backedUp && now-l.flowedAt >= detourAfter && !l.uplinkQueued()
	switch {
	case l.closed || best == direct && backedUp && !detours:
		return false
	case best == direct && backedUp && l.Relayed: // A third player's channel may be as full.
		best = relay
	case best == routes || best == direct && backedUp:
		best = l.nextRoute(backedUp)
	}
	if best == routes {
		return false
	}
	through := l.through
	if best == third && through == nil {
		through = l.nextThird()
	}
	if l.sendBy(best, through, l.datagram(data), false); best == direct {
		l.sinceLatest, l.flowedAt = 0, now
	}
	return true
}

// uplinkQueued reports whether this end's own line has a queue. That shows on all of its
// links. On one alone it may be that pings have waited in that link's channel.
func (l *Link) uplinkQueued() bool {
	prompt := func(other *Link) bool {
		return other.rttSamples > 0 && other.Silence() < routeExpiry && other.queueing() < detourAfter/2
	}
	return l.queueing() >= detourAfter && !slices.ContainsFunc(l.mesh.links, prompt)
}

// congested reports whether a packet would only wait, in the channel or on the line.
func (l *Link) congested() bool {
	return l.queueing() >= detourAfter || l.Direct() && l.mesh.network.Queued(l.Peer) > 0
}

func (l *Link) header(k kind) []byte { return l.appendHeader(l.mesh.packet[:0], k) }

func (l *Link) appendHeader(buf []byte, k kind) []byte {
	buf = append(buf, byte(k)|l.hearing()<<4, l.sent)
	return binary.LittleEndian.AppendUint32(buf, uint32(l.Peer.Life^l.mesh.self.Life))
}

func (l *Link) tick() {
	if l.pingDue() {
		l.ping()
	}
	for i := range l.lanes {
		l.lanes[i].repeat(l, Lane(i))
	}
}

func (l *Link) receive(by route, data []byte) {
	r := wire.NewReader(data)
	first, number, lives := r.Byte(), r.Byte(), r.Uint32()
	if r.Err() != nil || len(data) > proto.MaxRelayBytes {
		l.mesh.malformed++
		return
	}
	if l.closed || lives != uint32(l.Peer.Life^l.mesh.self.Life) {
		return
	}
	l.heard, l.heardOn[by], l.theyHear = l.mesh.now, l.mesh.now, first>>4
	if l.dispatch(kind(first&15), number, by, &r) != nil {
		l.mesh.malformed++
	}
}

func (l *Link) dispatch(k kind, number byte, by route, r *wire.Reader) error {
	switch k {
	case kindDatagram:
		l.count(number)
		return l.mesh.handler.Datagram(l, r.Rest())
	case kindPing:
		l.count(number)
		return l.receivePing(by, r)
	case kindChunk:
		if err := l.receiveChunk(r); err != nil {
			l.Close(err.Error())
		}
		return nil
	case kindAck:
		return l.receiveAck(r)
	case kindNak:
		l.Close(string(r.Rest()))
		return nil
	case kindForward, kindForwarded:
		return l.receiveEnvelope(k, by, r)
	}
	return wire.ErrMalformed
}

func (l *Link) count(number byte) {
	if ahead := int8(number - l.newest); ahead > 0 {
		l.arrivals, l.newest = l.arrivals<<ahead|1, number
	} else {
		l.arrivals |= 1 << -int(ahead)
	}
}
