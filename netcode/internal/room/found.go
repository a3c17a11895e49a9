package room

import (
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// How long a member waits for those who had a room before it takes the room over.
const (
	// eldersWait lets whoever joined first, such as the room's creator, go first.
	eldersWait = time.Second
	// lobbyOwnersWait lets members reconnect after a restart of the server.
	lobbyOwnersWait = 4 * time.Second
	// playersWait lets the players of a match reload.
	playersWait = 15 * time.Second
)

// founding is a claim to a room in which nobody is in office: a new room, or one
// whose players have all gone or reloaded.
type founding struct {
	fetching, fetched bool
	// snapshot is the server's copy of the match, if it has one.
	snapshot *snapshot
	// term is the one claimed.
	term *term
}

func (c *core) tryFounding() {
	f, last := &c.following.founding, &c.server.room.Term
	members := c.server.room.Members
	if !c.server.online || !c.wantsSeat || c.departure.leaving ||
		slices.ContainsFunc(members, func(m proto.Member) bool { return m.Online && m.Holds }) {
		*f = founding{}
		return
	}
	hadSeat := slices.ContainsFunc(last.Seats, func(p proto.Peer) bool { return p.ID == c.self.ID })
	if last.Playing && hadSeat && !f.fetched {
		if !f.fetching {
			f.fetching = true
			c.network.ToServer(proto.Live{Fetch: true})
		}
		return
	}
	waited := c.now - c.server.termSince
	if waited < eldersWait && slices.ContainsFunc(members, func(m proto.Member) bool { return m.Online && m.ID < c.self.ID }) {
		return
	}
	switch {
	case c.mayContinue(f.snapshot) && waited < patience:
		f.term = c.soleHeir(f.snapshot.Term)
	case waited >= c.foundingWait(hadSeat):
		f.snapshot, f.term = nil, &term{Seats: []seat{seatFor(c.self.listed)}}
	default:
		return
	}
	f.term.Stamp = proto.Stamp{Round: last.Round, Number: last.Number + 1, Admin: c.self.ID}
	c.claim(f.term, nil)
}

// mayContinue reports whether a snapshot is of the server's match, with a seat for this member.
func (c *core) mayContinue(snap *snapshot) bool {
	last := &c.server.room.Term
	return snap != nil && last.Playing && snap.Term.Round == last.Round &&
		snap.Term.slotOfID(c.self.ID) >= 0 && snap.Term.Match.Seed != c.server.unusable
}

// foundingWait returns how long to wait before opening a new lobby.
func (c *core) foundingWait(hadSeat bool) time.Duration {
	last, members := &c.server.room.Term, c.server.room.Members
	// A member that still holds a term may be playing on out of the server's hearing.
	mayPlayOn := slices.ContainsFunc(members, func(m proto.Member) bool { return m.Holds })
	mayReload := slices.ContainsFunc(members, func(m proto.Member) bool {
		return slices.ContainsFunc(last.Seats, func(p proto.Peer) bool { return p.ID == m.ID })
	})
	switch {
	case mayPlayOn && last.Playing:
		return patience
	case mayPlayOn:
		return lobbyOwnersWait
	case mayReload && last.Playing && !hadSeat:
		return playersWait
	default:
		return 0
	}
}

// soleHeir returns a match's term with nobody present but this member.
func (c *core) soleHeir(saved *term) *term {
	t := *saved
	t.Seats, t.Countdown = slices.Clone(t.Seats), false
	for slot := range t.Seats {
		t.Seats[slot].Life = 0
	}
	t.Seats[t.slotOfID(c.self.ID)].Life = c.self.Life
	if t.Mode == resyncing {
		t.Mode = paused
	}
	return &t
}

// found takes office in the term that the server has granted.
func (c *core) found() {
	f := c.following.founding
	order := installation{Term: f.term}
	if f.snapshot != nil {
		order.From = f.snapshot.Frame
		if err := c.restore(f.snapshot); err != nil {
			c.notify("The server's copy of the match is unusable: %v.", err)
			c.following.founding, c.server.unusable = founding{}, f.snapshot.Term.Match.Seed
			return
		}
	}
	c.install(&order, nil)
}
