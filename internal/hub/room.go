// Package hub is the server's logic for one room: who is in it, which term is
// the newest, and what may pass between its members.
//
// It has no goroutine, socket or clock, so the simulator runs the same code as
// the server. It knows no game. Players choose seats and admins among
// themselves; the hub records what they report, and breaks ties.
package hub

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/proto"
)

const (
	// MaxMembers bounds players and spectators together.
	MaxMembers = 64
	// MemberGrace is how long an offline member without a seat is remembered.
	MemberGrace = 2 * time.Minute
	// RoomGrace is how long a room lasts with nobody online.
	RoomGrace = 15 * time.Minute

	minTokenBytes = 16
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

	members []*member // in order of ID
	lastID  proto.ID
	locked  bool
	kicked  []string // hashes of tokens

	term     proto.Term
	snapshot []byte
	probe    probe
	// departed has the latest lives that were seen to end, with their sides.
	departed []departure

	unsaved bool
}

type member struct {
	proto.Member
	tokenHash string
	// reported is the term that this life last said it plays in.
	reported *proto.Term
	// side is that of the last report to have one.
	side         []proto.ID
	offlineSince time.Duration
}

// User is who a socket is logged in as.
type User struct {
	Name    string
	Account bool
}

// New returns an empty room for players whose proto.Join.Game equals game.
func New(code, game string, sockets Sockets) *Room {
	return &Room{code: code, game: game, sockets: sockets}
}

// Join admits a socket, or gives the reason not to. If the member has an older
// socket, Join closes it. The caller then binds the new socket to the returned
// peer and calls Welcome.
func (r *Room) Join(user User, join proto.Join) (proto.Peer, *proto.Error) {
	if len(join.Token) < minTokenBytes || join.Life == 0 {
		return proto.Peer{}, errMalformed
	}
	if join.Game != r.game {
		return proto.Peer{}, errOtherGame
	}
	m, refusal := r.admit(hashToken(join.Token), join)
	if refusal != nil {
		return proto.Peer{}, refusal
	}
	if m.Online {
		r.sockets.Close(m.Peer, errReplaced)
	}
	if m.Life != join.Life {
		m.Life, m.Holds, m.reported, m.side = join.Life, false, nil, nil
	}
	r.departed = slices.DeleteFunc(r.departed, func(d departure) bool { return d.Peer == m.Peer })
	if !join.Again {
		m.Name, m.Account = user.Name, user.Account
	}
	m.Online = true
	r.unsaved = true
	return m.Peer, nil
}

func (r *Room) admit(tokenHash string, join proto.Join) (*member, *proto.Error) {
	if m := r.byToken(tokenHash); m != nil {
		if join.Again && m.Life != join.Life {
			return nil, errReplaced
		}
		return m, nil
	}
	switch {
	case slices.Contains(r.kicked, tokenHash):
		return nil, errKicked
	case join.Again:
		return nil, errStale
	case r.locked:
		return nil, errLocked
	}
	if len(r.members) >= MaxMembers {
		r.members = slices.DeleteFunc(r.members, r.dispensable)
	}
	if len(r.members) >= MaxMembers {
		return nil, errFull
	}
	r.lastID++
	m := &member{tokenHash: tokenHash}
	m.ID = r.lastID
	r.members = append(r.members, m)
	return m, nil
}

// Welcome completes a Join.
func (r *Room) Welcome(p proto.Peer) {
	r.sockets.Send(p, proto.Live{Joined: &proto.Joined{Code: r.code, ID: p.ID}})
	r.publish()
}

// Disconnect records the end of a member's current socket. hungUp is set if the
// client closed it, as a closing tab or a dying process does, and not if it timed
// out or the server closed it.
func (r *Room) Disconnect(now time.Duration, p proto.Peer, hungUp bool) {
	m := r.online(p)
	if m == nil {
		return
	}
	m.Online, m.offlineSince = false, now
	if hungUp { // If it lives on, it reports again when it reconnects.
		m.Holds, m.reported = false, nil
		r.depart(m)
	}
	r.adoptReports()
	r.publish()
}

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
		return errMalformed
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

// Kick removes a member, whose token then no longer works.
func (r *Room) Kick(id proto.ID, reason *proto.Error) {
	if m := r.byID(id); m != nil {
		r.kicked = append(r.kicked[max(0, len(r.kicked)-MaxMembers):], m.tokenHash)
		r.remove(m, reason)
	}
}

func (r *Room) remove(m *member, reason *proto.Error) {
	if m.Online {
		r.sockets.Close(m.Peer, reason)
		r.depart(m)
	}
	r.members = slices.DeleteFunc(r.members, func(other *member) bool { return other == m })
	// A lock is meant to keep strangers from the people inside.
	r.locked = r.locked && len(r.members) > 0
	r.unsaved = true
	r.adoptReports()
	r.publish()
}

// Expire forgets members who have been offline for long. Call it every few
// seconds. It reports whether anyone is online; the caller deletes a room in
// which nobody has been for RoomGrace.
func (r *Room) Expire(now time.Duration) (occupied bool) {
	before := len(r.members)
	r.members = slices.DeleteFunc(r.members, func(m *member) bool {
		return r.dispensable(m) && now-m.offlineSince > MemberGrace
	})
	if len(r.members) < before {
		r.unsaved = true
		r.publish()
	}
	return slices.ContainsFunc(r.members, func(m *member) bool { return m.Online })
}

// dispensable reports whether forgetting a member would cost nobody a seat.
func (r *Room) dispensable(m *member) bool {
	return !m.Online && !slices.ContainsFunc(r.term.Seats, func(p proto.Peer) bool { return p.ID == m.ID })
}

// Game returns what a proto.Join.Game must be.
func (r *Room) Game() string { return r.game }

// Picture returns the room as its members see it.
func (r *Room) Picture() *proto.Room {
	picture := &proto.Room{Term: r.term, Locked: r.locked, Members: make([]proto.Member, len(r.members))}
	for i, m := range r.members {
		picture.Members[i] = m.Member
	}
	return picture
}

// WantsOpponent reports whether one member is waiting alone in an open lobby.
func (r *Room) WantsOpponent() bool {
	online := 0
	for _, m := range r.members {
		if m.Online {
			online++
		}
	}
	return online == 1 && !r.locked && !r.term.Playing
}

// SnapshotBytes returns the size of the snapshot that the room holds.
func (r *Room) SnapshotBytes() int { return len(r.snapshot) }

// DropSnapshot frees the snapshot. The match loses only its way back from every
// player reloading at once.
func (r *Room) DropSnapshot() { r.snapshot = nil }

func (r *Room) publish() { r.broadcast(proto.Live{Room: r.Picture()}) }

func (r *Room) broadcast(msg proto.Live) {
	for _, m := range r.members {
		if m.Online {
			r.sockets.Send(m.Peer, msg)
		}
	}
}

func (r *Room) byID(id proto.ID) *member {
	for _, m := range r.members {
		if m.ID == id {
			return m
		}
	}
	return nil
}

func (r *Room) online(p proto.Peer) *member {
	if m := r.byID(p.ID); m != nil && m.Online && m.Life == p.Life {
		return m
	}
	return nil
}

// Knows reports whether a token is that of a member.
func (r *Room) Knows(token string) bool { return r.byToken(hashToken(token)) != nil }

func (r *Room) byToken(hash string) *member {
	for _, m := range r.members {
		if m.tokenHash == hash {
			return m
		}
	}
	return nil
}

func hashToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}
