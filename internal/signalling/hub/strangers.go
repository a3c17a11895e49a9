package hub

import (
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// strangers is how a room is open to people who have no invite.
type strangers struct {
	// quick is set if a quick match opened it, for a game that needs so many people.
	quick bool
	needs int
	// mixed is set once a quick match has told a stranger the room's own code.
	mixed bool
	// listed is the code that a public room is listed under.
	listed string
	// seating is the admin's latest word, or nil.
	seating *proto.Seating
}

func (s *strangers) public() bool { return s.listed != "" }

func (s *strangers) dropIn() bool { return s.seating != nil && s.seating.DropIn }

func (s *strangers) setPublic(public bool) {
	if !public {
		s.listed = ""
	} else if !s.public() {
		s.listed = proto.NewCode()
	}
}

// Quick reports whether the room's first member asked for a quick match, and so
// whether strangers may be sent to it.
func (r *Room) Quick() bool { return r.strangers.quick }

// Waiting reports whether the people online are too few to play, and free to meet a stranger.
// seeker is their only one if it would also come to another room, or else 0.
func (r *Room) Waiting() (waiting bool, seeker proto.ID) {
	online := 0
	for _, m := range r.members {
		if !m.Online {
			continue
		}
		if online++; m.idle {
			return false, 0
		} else if m.seeking {
			seeker = m.ID
		}
	}
	if online > 1 {
		seeker = 0
	}
	full := r.strangers.seating != nil && r.strangers.seating.Free == 0
	busy := (r.arbiter.term.Playing || full) && seeker == 0
	if r.locked || busy || online == 0 || online >= max(r.strangers.needs, 2) {
		return false, 0
	}
	return true, seeker
}

func (r *Room) setSeating(s *proto.Seating) {
	r.strangers.seating = s
	for _, m := range r.members {
		m.expected = m.expected && !r.arbiter.seats(m)
	}
	r.publishChanges()
}

// HasOpening reports whether a quick match can send a stranger here, to a game with drop-in.
// A public room takes them only into its matches.
func (r *Room) HasOpening() bool {
	s := r.strangers
	welcome := s.quick || s.public() && r.arbiter.term.Playing
	if !welcome || !s.dropIn() || r.locked || r.host() == nil {
		return false
	}
	free := s.seating.Free
	for _, m := range r.members {
		if m.Online && m.expected {
			free--
		}
	}
	return free > 0
}

// host returns the admin, unless it is offline or nobody who is online is awake.
func (r *Room) host() *member {
	admin := r.arbiter.activeAdmin()
	if admin != nil && admin.idle && !slices.ContainsFunc(r.members, func(m *member) bool { return m.Online && m.Holds && !m.idle }) {
		return nil
	}
	return admin
}

// Listing returns the room as strangers see it, unless it is private or has no host.
func (r *Room) Listing() (_ proto.Listing, listed bool) {
	if !r.strangers.public() || r.strangers.seating == nil {
		return proto.Listing{}, false
	}
	admin := r.host()
	if admin == nil {
		return proto.Listing{}, false
	}
	l := proto.Listing{Code: r.strangers.listed, Admin: admin.Name, Seating: *r.strangers.seating, Playing: r.arbiter.term.Playing, PingMs: int(admin.rtt.Milliseconds())}
	l.CanWatch = !r.locked && (len(r.members) < proto.MaxMembers || slices.ContainsFunc(r.members, r.dispensable))
	l.CanJoin = l.CanWatch && (!l.Playing || l.DropIn) && l.Free > 0
	return l, true
}
