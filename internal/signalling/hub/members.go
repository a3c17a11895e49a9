package hub

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

const (
	// RoomGrace is how long a room lasts with nobody online.
	RoomGrace = 15 * time.Minute
	// MemberGrace is how long an offline member without a seat is remembered.
	MemberGrace = RoomGrace

	minTokenBytes = 16
)

type member struct {
	proto.Member
	tokenHash string
	// alias is the code that it knows the room by, unless that is the room's own.
	alias string
	// marks tell the person again when they come with another token.
	marks []string
	// reported is the term that this life last said it plays in.
	reported *proto.Term
	// visitor is set if it has dropped into that term's match.
	visitor bool
	// side is that of the last report to have one.
	side []proto.ID
	// backs is the leader of the open ballot that it has promised in, or 0.
	backs              proto.ID
	offlineSince       time.Duration
	probe              probe
	seeking, spectates bool
	// idle is its latest word on that, and rtt that of its User.
	idle bool
	rtt  time.Duration
	// informed is set if its life has been sent the chat before.
	informed bool
	// pass is that of its latest socket.
	pass proto.Pass
	// expected is set from a quick match until the admin's count of free seats includes the member.
	expected bool
}

// User is who a socket is logged in as.
type User struct {
	Name    string
	Account bool
	// AccountID is never that of another account, even one of the same name.
	AccountID int64
	// These are from a site's token. Room, if set, is the only one for them.
	Subject, Room string
	Spectator     bool
	// Rating is 0 if they have none. RTT is the round trip to their socket.
	Rating int
	RTT    time.Duration
	// Avoids names those whom they have muted, or who have muted them. It is set for a quick match.
	Avoids []string
}

// Join admits a socket, or gives the reason not to. If the member has an older
// socket, Join closes it. The caller then binds the new socket to the returned
// peer and calls Welcome.
func (r *Room) Join(user User, join proto.Join) (proto.Peer, *proto.Error) {
	if len(join.Token) < minTokenBytes || join.Life == 0 || len(join.Build) > proto.MaxBuildBytes {
		return proto.Peer{}, ErrMalformed
	}
	if user.Room != r.reserved {
		return proto.Peer{}, errReserved
	}
	if join.Game != r.game && !r.upgrade(join) {
		return proto.Peer{}, errOtherGame
	}
	marks := r.marksOf(user, join)
	m, refusal := r.admit(hashToken(join.Token), marks, join)
	if refusal != nil {
		return proto.Peer{}, refusal
	}
	if m.Online {
		r.sockets.Close(m.Peer, errReplaced)
	}
	before := *m
	if m.Life != join.Life {
		m.Life, m.Holds, m.reported, m.side = join.Life, false, nil, nil
	}
	m.Build, m.Direct, m.informed = join.Build, join.Direct, join.Again
	m.Spectator, m.spectates = user.Spectator, user.Spectator || join.Spectates
	r.arbiter.departed = slices.DeleteFunc(r.arbiter.departed, func(d departure) bool { return d.Peer == m.Peer })
	// A guest who gave no name is given a new one at each reconnection.
	if sameGuest := join.Again && !m.Account && !user.Account; !sameGuest || join.Rename {
		m.Name, m.Account = r.nameFor(m, user), user.Account
	}
	m.Online, m.probe, m.seeking, m.idle, m.rtt, m.marks = true, probe{}, false, false, user.RTT, marks
	if before.Online = true; before.Member != m.Member || !slices.Equal(before.marks, marks) { // A mere reconnection needs no saving.
		r.unsaved = true
	}
	return m.Peer, nil
}

// upgrade lets the last member of a lobby to reload take the room to a new build of its game.
func (r *Room) upgrade(join proto.Join) bool {
	m := r.byToken(hashToken(join.Token))
	inUse := slices.ContainsFunc(r.members, func(other *member) bool { return other != m && other.Online })
	if m == nil && r.reserved == "" || join.Again || inUse || r.arbiter.term.Playing || r.strangers.quick || proto.GameID(join.Game) != proto.GameID(r.game) {
		return false
	}
	r.game, r.unsaved = join.Game, true
	return true
}

func (r *Room) admit(tokenHash string, marks []string, join proto.Join) (*member, *proto.Error) {
	if m := r.byToken(tokenHash); m != nil {
		if join.Again && m.Life != join.Life {
			return nil, errReplaced
		}
		return m, nil
	}
	by, open := r.entranceOf(join)
	switch {
	case !open:
		return nil, ErrNoRoom
	case slices.Contains(r.kicked, tokenHash) || r.keepsOut(marks):
		return nil, errKicked
	case join.Again:
		return nil, errStale
	case r.locked:
		return nil, errLocked
	}
	if len(r.members) >= proto.MaxMembers {
		r.forget(r.dispensable)
	}
	if len(r.members) >= proto.MaxMembers {
		return nil, errFull
	}
	if r.lastID == 0 {
		r.strangers.quick, r.strangers.needs = join.Quick, min(join.Needs, proto.MaxSeats)
	}
	r.lastID++
	m := &member{tokenHash: tokenHash, expected: join.Quick}
	m.ID = r.lastID
	r.enter(m, by)
	r.members = append(r.members, m)
	return m, nil
}

// Welcome completes a Join, with the member's key and ticket.
func (r *Room) Welcome(p proto.Peer, key, ticket []byte) {
	m := r.byID(p.ID)
	m.pass = proto.Pass{ID: p.ID, Key: key, Ticket: ticket}
	r.sockets.Send(p, proto.Live{Joined: &proto.Joined{Code: cmp.Or(m.alias, r.code), ID: p.ID, Reserved: r.reserved != "", Ticket: ticket}})
	if r.publish(); !m.informed {
		r.archive.sendChat(m, r.archive.chat)
	}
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
		m.Holds, m.reported, r.unsaved = false, nil, true
		r.arbiter.depart(m)
	}
	r.arbiter.adoptReports()
	r.publish()
}

func (r *Room) remove(m *member, reason *proto.Error) {
	if m.Online {
		r.sockets.Close(m.Peer, reason)
		r.arbiter.depart(m)
	}
	r.forget(func(other *member) bool { return other == m })
	r.arbiter.adoptReports()
	r.publish()
}

// forget drops the members that match, and reports whether there were any.
func (r *Room) forget(match func(*member) bool) bool {
	before := len(r.members)
	if r.members = slices.DeleteFunc(r.members, match); len(r.members) == before {
		return false
	}
	// A lock is meant to keep strangers from the people inside, and their lobby was their own.
	if len(r.members) == 0 {
		r.locked, r.strangers.listed = false, ""
		r.DropSnapshot()
	}
	r.unsaved = true
	return true
}

// Expire forgets members who have been offline for long, and has the copy stored when that is due. Call it every few
// seconds. It reports whether anyone is online; the caller deletes a room in
// which nobody has been for RoomGrace.
func (r *Room) Expire(now time.Duration) (occupied bool) {
	if r.forget(func(m *member) bool { return r.dispensable(m) && now-m.offlineSince > MemberGrace }) {
		r.publish()
	}
	occupied = slices.ContainsFunc(r.members, func(m *member) bool { return m.Online })
	if r.archive.storing.pace(now, occupied) {
		r.Flush()
	}
	return occupied
}

// dispensable reports whether forgetting a member would cost nobody a seat.
func (r *Room) dispensable(m *member) bool {
	return !m.Online && !r.arbiter.seats(m)
}

// Knows reports whether a token is that of a member.
func (r *Room) Knows(token string) bool { return r.byToken(hashToken(token)) != nil }

func hashToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}
