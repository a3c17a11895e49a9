package hub

import (
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// Handle acts on a message from a member's current socket. It returns an error
// for a message that no client should send; the caller then closes the socket
// and calls Disconnect. The room keeps the data of a Snapshot or a Journal.
func (r *Room) Handle(now time.Duration, from proto.Peer, msg proto.Live) *proto.Error {
	m := r.online(from)
	if m == nil {
		return nil
	}
	m.probe = probe{}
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
		defer r.publishChanges()
		return r.arbiter.report(m, msg.Report)
	case msg.Claim != nil:
		defer r.publishChanges()
		return r.arbiter.claim(now, m, msg.Claim)
	case msg.Fetch:
		r.sockets.Send(m.Peer, proto.Live{Snapshot: &proto.Snapshot{Data: r.archive.saved.whole()}})
	case msg.Watch:
		r.archive.sendChat(m, r.archive.chat)
		r.archive.show(m)
	case msg.Chat != nil && !validChat(msg.Chat):
		return ErrMalformed
	case msg.Chat != nil && msg.Chat.Offer:
		r.offerChat(m, msg.Chat.Lines)
	case msg.Seek != nil:
		m.seeking = *msg.Seek
	case msg.Idle != nil:
		m.idle = *msg.Idle
	case msg.Roll != nil:
		r.sockets.Send(m.Peer, proto.Live{Roll: r.roll(msg.Roll.Refereed)})
	case msg.Shown != nil:
		r.passOn(m, *msg.Shown)
	case msg.Leave:
		r.remove(m, nil)
	case !isCommand(msg), msg.Seating != nil && !msg.Seating.Valid():
		return ErrMalformed
	case r.arbiter.isAdmin(m): // From anyone else these are ignored: a deposed admin learns of it late.
		r.command(m, msg)
	}
	return nil
}

func isCommand(msg proto.Live) bool {
	saves := msg.Snapshot != nil || msg.Journal != nil || msg.Chat != nil
	forStrangers := msg.Public != nil || msg.Seating != nil
	return saves || forStrangers || msg.Lock != nil || msg.Kick != 0
}

func (r *Room) command(admin *member, msg proto.Live) {
	switch {
	case msg.Snapshot != nil:
		r.archive.takeSnapshot(admin, msg.Snapshot)
	case msg.Journal != nil:
		r.archive.takeEntry(msg.Journal)
	case msg.Chat != nil:
		r.archive.keepChat(msg.Chat.Lines)
	case r.reserved != "" && msg.Seating == nil: // The site says who is in it.
	case msg.Lock != nil:
		r.locked, r.unsaved = *msg.Lock, true
		r.publish()
	case msg.Public != nil:
		r.strangers.setPublic(*msg.Public)
		r.unsaved = true
		r.publish()
	case msg.Seating != nil:
		r.setSeating(msg.Seating)
	default:
		if m := r.byID(msg.Kick); m != nil && m != admin && !r.arbiter.competes(m, r.strangers.dropIn()) && !m.Outranks(admin.ID) {
			r.Kick(m.ID, errKicked)
		}
	}
}
