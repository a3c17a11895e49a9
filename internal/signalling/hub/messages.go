package hub

import (
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// Handle acts on a message from a member's current socket. It returns an error
// for a message that no client should send; the caller then closes the socket
// and calls Disconnect. The room keeps the data of a Snapshot.
func (r *Room) Handle(now time.Duration, from proto.Peer, msg proto.Live) *proto.Error {
	m := r.online(from)
	if m == nil {
		return nil
	}
	admin := r.isAdmin(m)
	if admin {
		r.probe = probe{}
	}
	switch {
	case msg.Relay != nil:
		if to := r.byID(msg.Relay.Peer); to != nil && to.Online {
			r.sockets.Send(to.Peer, proto.Live{Relay: &proto.Relay{Peer: m.ID, Data: msg.Relay.Data}})
		}
	case msg.Signal != nil:
		if to := r.online(msg.Signal.Peer); to != nil {
			r.sockets.Send(to.Peer, proto.Live{Signal: &proto.Signal{Peer: m.Peer, Data: msg.Signal.Data}})
		}
	case msg.Report != nil:
		return r.report(m, msg.Report)
	case msg.Claim != nil:
		return r.claim(now, m, msg.Claim)
	case msg.Fetch:
		r.sockets.Send(m.Peer, proto.Live{Snapshot: &proto.Snapshot{Data: r.snapshot}})
	case msg.Leave:
		r.remove(m, nil)
	case msg.Snapshot == nil && msg.Lock == nil && msg.Kick == 0:
		return ErrMalformed
	case admin: // From anyone else these are ignored: a deposed admin learns of it late.
		r.command(m, msg)
	}
	return nil
}

func (r *Room) command(admin *member, msg proto.Live) {
	switch {
	case msg.Snapshot != nil:
		if r.term.Playing {
			r.snapshot = msg.Snapshot.Data
		}
		if msg.Snapshot.Share {
			r.broadcast(msg)
		}
	case msg.Lock != nil:
		r.locked, r.unsaved = *msg.Lock, true
		r.publish()
	case msg.Kick != admin.ID:
		r.Kick(msg.Kick, errKicked)
	}
}

// SnapshotBytes returns the size of the snapshot that the room holds.
func (r *Room) SnapshotBytes() int { return len(r.snapshot) }

// DropSnapshot frees the snapshot. The match loses only its way back from every
// player reloading at once.
func (r *Room) DropSnapshot() { r.snapshot = nil }
