package signal

import (
	"net/netip"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/limits"
)

// meters count what outlasts a connection, on this node alone. An address here is a client's network.
type meters struct {
	connections      *limits.Quota[netip.Addr]
	rooms, snapshots *limits.Quota[string] // by a room's owner

	connects, requests, relay, lists, filings, results *limits.Throttle[netip.Addr]

	advice *limits.Throttle[string] // by log message
}

func newMeters(l Limits) *meters {
	relay := l.RelayBytesPerSecond * relayMembersPerAddress
	// These rates grow with the crowd that the host allows behind one address.
	crowd := max(1, l.ConnectionsPerAddress/256)
	return &meters{
		connections: limits.NewQuota[netip.Addr](l.Connections, l.ConnectionsPerAddress),
		rooms:       limits.NewQuota[string](l.Rooms, l.RoomsPerAddress),
		snapshots:   limits.NewSlidingQuota[string](l.SnapshotStorageBytes, snapshotParts),
		connects:    limits.NewThrottle[netip.Addr](crowd*requestBurst, float64(crowd*requestsPerSecond)),
		requests:    limits.NewThrottle[netip.Addr](crowd*requestBurst, float64(crowd*requestsPerSecond)),
		relay:       limits.NewThrottle[netip.Addr](crowd*relay*relayBurstSeconds, float64(crowd*relay)),
		lists:       limits.NewThrottle[netip.Addr](crowd*listBurst, float64(crowd*listsPerSecond)),
		filings:     limits.NewThrottle[netip.Addr](crowd*requestBurst, float64(crowd*requestsPerSecond)),
		results:     limits.NewThrottle[netip.Addr](crowd*resultBurst, float64(crowd*resultsPerSecond)),
		advice:      limits.NewThrottle[string](5, 1.0/60),
	}
}

func (m *meters) connect(network netip.Addr) *proto.Error {
	if !m.connects.Allow(time.Now(), network, 1) {
		return errTooFast
	}
	return refusalFor(m.connections.Take(network, 1), errAddressFull, errServerFull)
}

func refusalFor(verdict limits.Verdict, overShare, overTotal *proto.Error) *proto.Error {
	switch verdict {
	case limits.OverShare:
		return overShare
	case limits.OverTotal:
		return overTotal
	}
	return nil
}

func (m *meters) sweep(now time.Time) {
	for _, t := range []interface{ Sweep(time.Time) }{
		m.connects, m.requests, m.relay, m.lists, m.filings, m.results, m.advice,
	} {
		t.Sweep(now)
	}
}
