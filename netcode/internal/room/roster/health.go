package roster

import (
	"encoding/binary"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

const (
	// stumble is a gap between calls that is about to stall the other players.
	stumble = 200 * time.Millisecond
	// While there is trouble, the member sends itself an echo through the server every
	// echoEvery. One that takes over slowEcho shows that its own line is at fault.
	echoEvery = 500 * time.Millisecond
	slowEcho  = 400 * time.Millisecond
	// troubleShown is how long either counts.
	troubleShown = 3 * time.Second
)

// Health is what a member can tell of its own machine and line. Between two players a slow
// line looks the same from both ends, so it takes the server as a third point.
type Health struct {
	common *Common
	// Each is 0 until it first happens.
	stumbledAt, slowEchoAt, echoSentAt, echoedAt time.Duration
}

// StumbledAt returns when this member last stood still for long enough to matter.
func (h *Health) StumbledAt() time.Duration { return h.stumbledAt }

// SlowMachine reports whether that was lately.
func (h *Health) SlowMachine() bool { return h.recent(h.stumbledAt) }

// SlowLine reports whether the server has lately been slow to reach, as far as Probe has asked.
func (h *Health) SlowLine() bool { return h.recent(h.slowEchoAt) }

// ReachesServer reports whether one of those probes has lately come back.
func (h *Health) ReachesServer() bool { return h.recent(h.echoedAt) }

func (h *Health) recent(at time.Duration) bool { return at != 0 && h.common.Since(at) < troubleShown }

// Probe sends an echo, if one is due.
func (r *Roster) Probe() {
	if h := &r.Health; r.Server.online && r.Since(h.echoSentAt) >= echoEvery {
		h.echoSentAt = r.now
		r.Server.Send(proto.Live{Relay: &proto.Relay{Peer: r.Self.ID, Data: binary.LittleEndian.AppendUint64(nil, uint64(r.now))}})
	}
}

// FromRelay takes a packet that came through the server.
func (r *Roster) FromRelay(relay *proto.Relay) {
	if relay.Peer != r.Self.ID || len(relay.Data) != 8 {
		r.mesh.FromRelay(relay.Peer, relay.Data)
		return
	}
	sent := time.Duration(binary.LittleEndian.Uint64(relay.Data))
	h := &r.Health
	if h.echoedAt = sent; r.Since(sent) > slowEcho && h.stumbledAt <= sent {
		h.slowEchoAt = r.now
	}
}
