package link

import (
	"encoding/binary"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// The time between pings.
const (
	// idlePing keeps a route within routeExpiry even if one ping is lost.
	idlePing = 200 * time.Millisecond
	// busyPing is for when datagrams, at most busyGap apart, keep the best route fresh.
	busyPing, busyGap = 500 * time.Millisecond, 250 * time.Millisecond
	// searchPing is for when a route has just failed, and lostPing for when the
	// peer has been silent for searchTime.
	searchPing = 80 * time.Millisecond
	lostPing   = 400 * time.Millisecond
	searchTime = 3 * time.Second

	// answerTime is how long a link goes on pinging after the peer last asked for it.
	answerTime = 3 * time.Second

	maxBeaconBytes = 64
)

// The flags of a ping.
const (
	pingAsks = 1 << iota
	pingHasEcho
	pingHasKey
	pingKnowsKey
)

type pinging struct {
	wanted bool
	// askedAt is when the peer last said that it wants the link.
	askedAt time.Duration
	// pinged and sentAt are when a ping and a datagram last went.
	pinged, sentAt time.Duration
	// urgent counts the pings that must follow each other closely.
	urgent int

	// stamp is the peer's clock in its newest ping, which came at stampAt.
	stamp        uint32
	stampAt      time.Duration
	everPinged   bool
	theirSilence time.Duration
	beacon       []byte

	rtt, latestRTT, leastRTT time.Duration
	// leastBy is the routes, out and back, that leastRTT was measured on.
	leastBy    [2]route
	rttSamples int
}

// Want says whether this end needs the link. It is kept alive while either does.
func (l *Link) Want(wanted bool) {
	if wanted && !l.Active() {
		l.heard, l.theirSilence = l.mesh.now, 0 // Nobody was expected to speak.
	}
	l.wanted = wanted
}

// Active reports whether either end needs the link.
func (l *Link) Active() bool { return l.wanted || l.mesh.now-l.askedAt < answerTime }

// RTT returns the mean round trip, or 0 before the first.
func (l *Link) RTT() time.Duration { return l.rtt }

// LeastRTT returns the shortest round trip that the routes in use have had, or 0.
func (l *Link) LeastRTT() time.Duration { return l.leastRTT }

// queueing returns by how much the latest round trip was longer than that.
func (l *Link) queueing() time.Duration { return l.latestRTT - l.leastRTT }

// Beacon returns the peer's latest beacon, and when it came.
func (l *Link) Beacon() ([]byte, time.Duration) { return l.beacon, l.stampAt }

// hurry sends a ping at the next tick, and another soon after in case of loss.
func (l *Link) hurry() { l.pinged, l.urgent = longAgo, 2 }

func (l *Link) pingDue() bool {
	now, interval := l.mesh.now, idlePing
	switch best := l.best(); {
	case !l.Active():
		return false
	case l.urgent > 0 || best == routes && l.Silence() < searchTime:
		// A route may have failed for an overfull uplink, which a search must not add to.
		interval = min(max(searchPing, l.queueing()), lostPing)
	case best == routes:
		interval = lostPing
	case best == direct && now-l.sentAt < busyGap:
		interval = busyPing
	}
	return now-l.pinged >= interval
}

// ping goes by the best route and every better one, to find when those recover.
func (l *Link) ping() {
	l.pinged, l.urgent = l.mesh.now, max(l.urgent-1, 0)
	l.sent++
	for r := range min(l.best()+1, routes) {
		switch {
		case !l.usable(r):
		case r != third:
			l.sendBy(r, nil, l.pingPacket(true), false)
		default:
			if l.through != nil {
				l.sendBy(r, l.through, l.pingPacket(false), false)
			}
			if other := l.nextThird(); other != l.through {
				l.sendBy(r, other, l.pingPacket(false), false)
			}
		}
	}
}

// pingPacket returns a ping, or a NAK if the link is closed.
//
//	flags    byte
//	stamp    uint32, the sender's clock in milliseconds
//	echo     uint32, the newest stamp received plus the time since
//	silence  uvarint, milliseconds since the sender heard the addressee
//	key      16 bytes, if flagged
//	beacon   the rest
func (l *Link) pingPacket(private bool) []byte {
	if l.closed {
		return append(l.header(kindNak), l.reason...)
	}
	now := l.mesh.now
	var flags byte
	if l.wanted {
		flags |= pingAsks
	}
	if l.everPinged {
		flags |= pingHasEcho
	}
	if private = private && !l.keyDelivered; private {
		flags |= pingHasKey
	}
	if l.keyKnown {
		flags |= pingKnowsKey
	}
	buf := binary.LittleEndian.AppendUint32(append(l.header(kindPing), flags), millis(now))
	buf = binary.LittleEndian.AppendUint32(buf, l.stamp+millis(now-l.stampAt))
	buf = wire.AppendCount(buf, millis(min(now-l.heard, time.Hour)))
	if private {
		buf = append(buf, l.key[:]...)
	}
	buf = append(buf, l.mesh.beacon...)
	l.mesh.packet = buf
	return buf
}

func millis(d time.Duration) uint32 { return uint32(d / time.Millisecond) }

func (l *Link) receivePing(by route, r *wire.Reader) error {
	now := l.mesh.now
	flags, stamp, echo := r.Byte(), r.Uint32(), r.Uint32()
	silence := time.Duration(r.Count(int(millis(time.Hour)))) * time.Millisecond
	var key []byte
	if flags&pingHasKey != 0 {
		key = r.Bytes(keyBytes)
	}
	if r.Err() != nil || r.Len() > maxBeaconBytes {
		return wire.ErrMalformed
	}
	if key != nil && by != third {
		l.theirKey, l.keyKnown = [keyBytes]byte(key), true
	}
	if l.everPinged && int32(stamp-l.stamp) < 0 {
		return nil // overtaken
	}
	if !l.everPinged || !l.Active() || now-l.stampAt > searchTime {
		l.hurry()
	}
	if l.keyDelivered = flags&pingKnowsKey != 0; flags&pingAsks != 0 {
		l.askedAt = now
	}
	if flags&pingHasEcho != 0 && stamp != l.stamp && silence < routeExpiry {
		sample := time.Duration(max(int32(millis(now)-echo), 0)) * time.Millisecond
		if way := [2]route{l.best(), by}; l.rttSamples == 0 || way != l.leastBy || sample < l.leastRTT {
			l.leastRTT, l.leastBy = sample, way
		}
		l.latestRTT, l.rttSamples = sample, min(l.rttSamples+1, 6)
		l.rtt += (min(sample, searchTime) - l.rtt) / time.Duration(l.rttSamples)
	}
	l.stamp, l.stampAt, l.everPinged, l.theirSilence = stamp, now, true, silence
	l.beacon = append(l.beacon[:0], r.Rest()...)
	return nil
}
