// Package hub is the server's logic for one room: who is in it, which term is
// the newest, and what may pass between its members.
//
// It has no goroutine, socket or clock, so the simulator runs the same code as
// the server. It knows no game. Players choose seats and admins among
// themselves; the hub records what they report, and breaks ties.
package hub

import (
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// Sockets is the way out of a room. Its methods must not block or call back
// into the room, and must not change the messages, which recipients share.
type Sockets interface {
	// Send queues a message for an online member.
	Send(to proto.Peer, msg proto.Live)
	// Close ends a member's socket, after sending the reason if there is one.
	// The room counts that socket as gone, and needs no Disconnect for it.
	Close(to proto.Peer, reason *proto.Error)
}

// Room is one room. It is not safe for concurrent use. Every now is a reading of
// the same monotonic clock.
type Room struct {
	code, game string
	sockets    Sockets
	strangers  strangers

	members []*member // in order of ID
	lastID  proto.ID
	locked  bool
	kicked  []string // hashes of tokens, and marks
	removed []proto.ID

	term    proto.Term
	saved   saved
	chat    []proto.ChatLine
	storing storing
	// departed has the latest lives that were seen to end, with their sides.
	departed []departure

	unsaved bool
}

// New returns an empty room for players whose proto.Join.Game equals game.
func New(code, game string, sockets Sockets) *Room {
	return &Room{code: code, game: game, sockets: sockets}
}

// Game returns what a proto.Join.Game must be.
func (r *Room) Game() string { return r.game }

// Picture returns the room as its members see it.
func (r *Room) Picture() *proto.Room {
	picture := &proto.Room{Term: r.term, Locked: r.locked, Public: r.strangers.public(), Removed: r.removed, Members: make([]proto.Member, len(r.members))}
	for i, m := range r.members {
		picture.Members[i] = m.Member
	}
	return picture
}

func (r *Room) publish() {
	r.pickWatchers()
	r.broadcast(proto.Live{Room: r.Picture()})
}

func (r *Room) broadcast(msg proto.Live) {
	for _, m := range r.members {
		if m.Online {
			r.sockets.Send(m.Peer, msg)
		}
	}
}
