package peer

import (
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/signalling/signalclient"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rtc"
)

// network is the room's way out. The peer's lock guards it.
type network struct {
	server     *signalclient.Client // nil while offline
	mesh       *rtc.Mesh
	relayOnly  bool
	impairment impairment
}

func (p *Peer[S, I]) startNetwork(self proto.Peer, opts Options) {
	n := p.network
	n.relayOnly, n.impairment.now = opts.RelayOnly, p.clock.now
	n.mesh = rtc.NewMesh(rtc.Config{
		Self: self, Receive: p.fromPeer, Route: p.routeChanged,
		Signal: func(to proto.Peer, data string) {
			p.enter(func(time.Duration) { n.send(proto.Live{Signal: &proto.Signal{Peer: to, Data: data}}) })
		},
	})
	if opts.NoWebRTC {
		n.mesh.Close() // It then builds no link, and answers no offer.
	}
}

// ToPeer implements room.Network.
func (n *network) ToPeer(to proto.Peer, data []byte, reliable bool) {
	if n.impairment.active() {
		n.impairment.hold(data, func(_ time.Duration, data []byte) { n.mesh.Send(to, data, reliable) })
		return
	}
	n.mesh.Send(to, data, reliable)
}

// Queued implements room.Network.
func (n *network) Queued(to proto.Peer) int { return n.mesh.Queued(to) }

// ToServer implements room.Network.
func (n *network) ToServer(msg proto.Live) {
	if msg.Relay == nil || !n.impairment.active() {
		n.send(msg)
		return
	}
	to := msg.Relay.Peer
	n.impairment.hold(msg.Relay.Data, func(_ time.Duration, data []byte) {
		n.send(proto.Live{Relay: &proto.Relay{Peer: to, Data: data}})
	})
}

func (n *network) send(msg proto.Live) {
	if n.server != nil {
		n.server.Send(msg)
	}
}

// checkServer has the socket prove that it is alive, or be replaced.
func (n *network) checkServer() {
	if n.server != nil {
		n.server.Check()
	}
}

// setServer takes a new connection, or nil for the loss of one.
func (n *network) setServer(server *signalclient.Client, ice *proto.ICE) {
	if n.server = server; server != nil {
		n.setICE(ice)
	}
	n.mesh.SetOnline(server != nil)
}

func (n *network) setICE(ice *proto.ICE) {
	n.mesh.SetNetwork(rtc.Network{Servers: ice.Servers, RelayOnly: n.relayOnly || n.server.Policy().RelayOnly})
}

// take handles a message that is about links, and reports whether it was one.
func (n *network) take(msg proto.Live) bool {
	switch {
	case msg.ICE != nil:
		n.setICE(msg.ICE)
	case msg.Signal != nil:
		n.mesh.Signalled(msg.Signal.Peer, msg.Signal.Data)
	default:
		return false
	}
	return true
}
