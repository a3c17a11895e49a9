package room

import (
	"fmt"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

const (
	// patience is how long a match waits for its players before it is given up.
	patience = time.Minute
	// seatKept is how long the lobby keeps the seat of a player who may be reloading.
	seatKept = 6 * time.Second
	// rebidAfter keeps two leaders from outbidding each other as fast as they can.
	rebidAfter = 100 * time.Millisecond
	// newsTime is how long a new term may take to reach everyone.
	newsTime = 1500 * time.Millisecond
)

// wish is a change of mode that the admin wants from the next ballot.
type wish struct {
	mode   mode
	reason string
	match  *matchInfo
}

func (c *core) wishFor(m mode, reason string, args ...any) {
	c.election.wish = &wish{mode: m, reason: fmt.Sprintf(reason, args...), match: c.term.Match}
}

// alive reports whether a player of this term can play in the next.
func (c *core) alive(p *peer) bool {
	if p == c.self {
		return true
	}
	b := c.beaconOf(p)
	stoodAside := !b.seated && b.promised.Compare(c.term.Stamp) < 0 && b.at > c.termSince+newsTime
	movedOn := p.rumour != nil && p.rumour.slotOf(c.self.Peer) < 0 && b.term.Compare(c.term.Stamp) > 0
	return c.heard(p) && !stoodAside && !movedOn
}

// leader returns who should run ballots: the admin, or else the lowest seat alive.
func (c *core) leader() *peer {
	if admin := c.admin(); c.alive(admin) {
		return admin
	}
	for _, p := range c.players {
		if c.alive(p) {
			return p
		}
	}
	return c.self
}

// govern starts a ballot whenever this member leads and the term is not as it should be.
func (c *core) govern() {
	e := &c.election
	if c.leader() != c.self {
		e.ballot, e.wish = nil, nil
		return
	}
	if c.term.Match != nil && c.waited() >= patience && (e.wish == nil || e.wish.mode != inLobby) {
		c.wishFor(inLobby, "The match was given up: its other players did not come back.")
	}
	c.mendPairs()
	seats := c.draftSeats()
	switch b := e.ballot; {
	case b != nil && b.wish == e.wish && slices.Equal(seats, b.next.Seats) && !c.outbid(b):
		c.count(b)
	case b != nil || e.held || e.wish != nil || !slices.Equal(seats, c.term.Seats) || c.someoneHeld() || c.mustOutbidServer():
		c.propose(c.draft(seats))
	}
}

// waited returns for how long the match has lacked the players to go on.
func (c *core) waited() time.Duration {
	switch {
	case c.term.lonely() && c.match.lonelySince >= 0:
		return c.now - c.match.lonelySince
	case c.election.held:
		return c.now - c.election.since
	default:
		return 0
	}
}

// outbid reports whether someone whom the ballot needs has gone over to a higher one.
// A higher round is not one to bid against: word of its term is on the way.
func (c *core) outbid(b *ballot) bool {
	beats := func(s proto.Stamp) bool { return s.Round == b.next.Round && s.Compare(b.next.Stamp) > 0 }
	return c.now-b.opened > rebidAfter && (beats(c.server.room.Term.Stamp) || slices.ContainsFunc(b.next.Seats, func(s seat) bool {
		return s.present() && beats(c.beaconOf(c.peer(s.Peer)).promised)
	}))
}

// mustOutbidServer reports whether the match needs a number above the server's lobby.
func (c *core) mustOutbidServer() bool {
	return c.server.online && c.defies() && c.server.room.Term.Compare(c.term.Stamp) > 0
}

// someoneHeld reports whether a player waits for an install that is not on its way.
func (c *core) someoneHeld() bool {
	for _, p := range c.players {
		if b := c.beaconOf(p); b.held && (b.term == c.term.Stamp && b.at > c.termSince+newsTime || b.promised.Compare(c.term.Stamp) > 0) {
			return true
		}
	}
	return false
}

// draftSeats returns who should play next. The slice is valid until the next call.
func (c *core) draftSeats() []seat {
	e := &c.election
	e.seats = append(e.seats[:0], c.term.Seats...)
	seats := e.seats
	for slot, p := range c.players {
		if !c.alive(p) || c.now < p.expelled {
			seats[slot].Life = 0
		}
	}
	if c.term.Mode == inLobby {
		seats = slices.DeleteFunc(seats, func(s seat) bool { return !s.present() && c.vacated(s.ID) })
	}
	for _, p := range c.peers {
		if !c.readyToSit(p) {
			continue
		}
		if slot := slices.IndexFunc(seats, func(s seat) bool { return s.ID == p.ID }); slot >= 0 {
			if !seats[slot].present() {
				seats[slot].Life = p.Life
				if c.term.Mode == inLobby && p.listed.ID != 0 { // It may have logged in meanwhile.
					seats[slot].Name, seats[slot].Account = p.listed.Name, p.listed.Account
				}
			}
		} else if c.term.Mode == inLobby && p.listed.ID != 0 && c.hasRoom(len(seats)) {
			seats = append(seats, seatFor(p.listed))
		}
	}
	e.seats = seats
	return seats
}

func seatFor(m proto.Member) seat { return seat{Peer: m.Peer, Name: m.Name, Account: m.Account} }

// hasRoom reports whether a lobby with so many people has a seat for one more.
func (c *core) hasRoom(people int) bool { return people+c.computers() < c.game.maxPlayers }

// vacated reports whether the lobby should stop keeping an absent member's seat.
func (c *core) vacated(id proto.ID) bool {
	if wasAway := !c.term.Seats[c.term.slotOfID(id)].present(); wasAway && c.now-c.termSince > seatKept {
		return true
	}
	listed := slices.ContainsFunc(c.server.room.Members, func(m proto.Member) bool { return m.ID == id })
	return !listed || slices.ContainsFunc(c.peers, func(p *peer) bool { return p.ID == id && p.left })
}

// readyToSit reports whether a peer has been following this admin, and asks for a seat.
func (c *core) readyToSit(p *peer) bool {
	if !p.viewer.attached || c.term.slotOf(p.Peer) >= 0 || !c.heard(p) || c.now < p.expelled {
		return false
	}
	b := c.beaconOf(p)
	return b.aspires && b.term.Round == c.term.Round && b.term.Admin == c.self.ID
}

func (c *core) draft(seats []seat) *term {
	next := *c.term
	next.Admin, next.Seats, next.Countdown = c.self.ID, slices.Clone(seats), false
	if w := c.election.wish; w != nil {
		next.Mode, next.Reason, next.Match = w.mode, w.reason, w.match
		next.Countdown = w.mode == playing
	}
	if next.Mode == inLobby {
		next.Match = nil
	}
	return &next
}
