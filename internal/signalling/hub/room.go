// Package hub is the server's logic for one room: who is in it, which term is
// the newest, and what may pass between its members.
//
// It has no goroutine, socket or clock, so the simulator runs the same code as
// the server. It knows no game. Players choose seats and admins among
// themselves; the hub records what they report, and breaks ties.
package hub

import (
	"cmp"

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
	// reserved is a site's name for the room, if it is only for those whose token has that.
	reserved string
	*crowd
	strangers strangers
	arbiter   arbiter
	archive   archive

	lastID  proto.ID
	locked  bool
	kicked  []string // hashes of tokens, and marks
	removed []proto.ID

	unsaved bool
}

// New returns an empty room for players whose proto.Join.Game equals game.
func New(code, game string, sockets Sockets) *Room {
	c := &crowd{sockets: sockets}
	return &Room{code: code, game: game, crowd: c, arbiter: arbiter{crowd: c}, archive: archive{crowd: c}}
}

// Reserve is for a new room.
func (r *Room) Reserve(name string) { r.reserved = name }

// Name returns what results call the room.
func (r *Room) Name() string { return cmp.Or(r.reserved, r.code) }

// Game returns what a proto.Join.Game must be.
func (r *Room) Game() string { return r.game }

// Picture returns the room as its members see it.
func (r *Room) Picture() *proto.Room {
	picture := &proto.Room{Term: r.arbiter.term, Locked: r.locked, Public: r.strangers.public(), Removed: r.removed, Members: make([]proto.Member, len(r.members))}
	for i, m := range r.members {
		picture.Members[i] = m.Member
	}
	return picture
}

// publishChanges tells everyone what the arbiter has changed, and of any new watchers.
func (r *Room) publishChanges() {
	if r.arbiter.changed || r.pickWatchers() {
		r.publish()
	}
}

func (r *Room) publish() {
	r.unsaved, r.arbiter.changed = r.unsaved || r.arbiter.changed, false
	r.archive.follow(&r.arbiter.term)
	r.pickWatchers()
	r.broadcast(proto.Live{Room: r.Picture()})
	// A new admin may have missed a watcher's lines, which only the server and the last admin had.
	if admin := r.arbiter.activeAdmin(); admin != nil && admin.Peer != r.archive.admin {
		r.archive.admin = admin.Peer
		r.archive.sendChat(admin, r.archive.chat)
	}
}
