package roster

import (
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/link"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
)

// Server is what a member knows of the signalling server.
type Server struct {
	common  *Common
	network link.Network
	code    string
	// online is set from the first picture of the room on a socket until its end.
	online                         bool
	room                           proto.Room
	onlineSince, termSince, lostAt time.Duration
	// seeking is set while this member wants to meet a stranger, and requeue once the server has found one.
	seeking, requeue bool
	// idle is set while its player is elsewhere.
	idle                 bool
	listsRooms, reserved bool
	advertised           advert
}

// advert is what an admin has told the server of its seats, in which term and on which socket.
type advert struct {
	proto.Seating
	term   proto.Stamp
	socket time.Duration
}

// SetPicture takes the server's latest picture of the room.
func (r *Roster) SetPicture(room *proto.Room) {
	if !r.Server.online {
		r.Trace.Addf("server: online as member %d", r.Self.ID)
	}
	r.Server.setPicture(room)
	for _, p := range r.peers {
		p.gone, p.listed = p.gone || p.IsListed(), proto.Member{}
	}
	for _, m := range room.Members {
		if m.ID != r.Self.ID || m.Life == r.Self.Life {
			p := r.Peer(m.Peer)
			p.gone, p.listed = false, m
		}
	}
}

func (s *Server) setPicture(room *proto.Room) {
	if !s.online {
		s.onlineSince = s.common.now
		if s.seeking {
			s.Send(proto.Live{Seek: new(true)})
		}
		if s.idle {
			s.Send(proto.Live{Idle: new(true)})
		}
	}
	if !s.online || room.Term.Stamp != s.room.Term.Stamp {
		s.termSince = s.common.now
	}
	if s.room.Members != nil {
		s.noticeDoors(room)
	}
	s.online, s.room = true, *room
}

// noticeDoors tells the player who can get in from now on.
func (s *Server) noticeDoors(room *proto.Room) {
	note := func(was, is bool, on, off notice.Kind) {
		if was != is {
			s.common.Notices.Add(notice.Notice{Kind: map[bool]notice.Kind{true: on, false: off}[is]})
		}
	}
	note(s.room.Public, room.Public, notice.Public, notice.Private)
	note(s.room.Locked, room.Locked, notice.Locked, notice.Unlocked)
}

// SetLost says that the socket has ended. The last picture stays.
func (s *Server) SetLost() {
	s.common.Trace.Addf("server: lost")
	s.online, s.lostAt = false, s.common.now
}

// Send sends a message, if there is a socket.
func (s *Server) Send(msg proto.Live) { s.network.ToServer(msg) }

// Seek tells the server whether this member would drop what it is doing to meet a stranger.
func (s *Server) Seek(seeking bool) {
	if seeking != s.seeking {
		s.seeking, s.requeue = seeking, false
		s.Send(proto.Live{Seek: &seeking})
	}
}

// SetIdle tells the server whether this member's player is elsewhere.
func (s *Server) SetIdle(idle bool) {
	if idle != s.idle {
		s.idle = idle
		s.Send(proto.Live{Idle: &idle})
	}
}

// Idle reports whether they are.
func (s *Server) Idle() bool { return s.idle }

// Advertise tells the server how full this admin's room is, unless it knows.
func (s *Server) Advertise(t proto.Stamp, seating proto.Seating) {
	if now := (advert{seating, t, s.onlineSince}); now != s.advertised && s.Agrees(t) {
		s.advertised = now
		s.Send(proto.Live{Seating: new(seating)})
	}
}

// SetJoined takes the server's word on what kind of room this is.
func (s *Server) SetJoined(j *proto.Joined) { s.listsRooms, s.reserved = j.Lists, j.Reserved }

// Reserved reports whether it is a site's.
func (s *Server) Reserved() bool { return s.reserved }

// ListsRooms reports whether it can be made public.
func (s *Server) ListsRooms() bool { return s.listsRooms }

// Public reports whether this room is one.
func (s *Server) Public() bool { return s.room.Public && s.listsRooms }

// SetRequeue takes the server's word that one waits in another room.
func (s *Server) SetRequeue() { s.requeue = s.seeking }

// Requeue reports whether that has come.
func (s *Server) Requeue() bool { return s.requeue }

// Code returns the room's.
func (s *Server) Code() string { return s.code }

// OfflineFor returns for how long there has been no socket.
func (s *Server) OfflineFor() time.Duration {
	if s.online {
		return 0
	}
	return s.common.Since(s.lostAt)
}

// Online reports whether the picture is current.
func (s *Server) Online() bool { return s.online }

// OnlineSince returns when the socket that it came by was opened.
func (s *Server) OnlineSince() time.Duration { return s.onlineSince }

// Locked reports whether the room admits nobody new.
func (s *Server) Locked() bool { return s.room.Locked }

// Members returns the server's list.
func (s *Server) Members() []proto.Member { return s.room.Members }

// Lists reports whether any member on that list matches.
func (s *Server) Lists(match func(proto.Member) bool) bool {
	return slices.ContainsFunc(s.room.Members, match)
}

// Watched reports whether anyone follows the room through the server.
func (s *Server) Watched() bool {
	return s.Lists(func(m proto.Member) bool { return m.Watches && m.Online })
}

// Knows reports whether a member is on that list.
func (s *Server) Knows(id proto.ID) bool {
	return s.Lists(func(m proto.Member) bool { return m.ID == id })
}

// Removed reports whether a member has lately been kicked or banned.
func (s *Server) Removed(id proto.ID) bool { return slices.Contains(s.room.Removed, id) }

// Term returns the newest that the server has heard of or granted.
func (s *Server) Term() *proto.Term { return &s.room.Term }

// TermSince returns when that last changed, or this member came online.
func (s *Server) TermSince() time.Duration { return s.termSince }

// Agrees reports whether the server knows a term as the current one.
func (s *Server) Agrees(stamp proto.Stamp) bool { return s.online && s.room.Term.Stamp == stamp }

// ServersAdmin returns the admin of the server's term, if it is online and still a player.
func (r *Roster) ServersAdmin() *Peer {
	if !r.Server.online {
		return nil
	}
	for _, seat := range r.Server.room.Term.Seats {
		if seat.ID != r.Server.room.Term.Admin {
			continue
		}
		if p := r.Find(seat); p != nil && p.HoldsOnline() {
			return p
		}
	}
	return nil
}

// OtherAdmin is ServersAdmin, unless that is this member.
func (r *Roster) OtherAdmin() *Peer {
	if p := r.ServersAdmin(); p != r.Self {
		return p
	}
	return nil
}
