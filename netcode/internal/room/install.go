package room

import (
	"fmt"
	"math/bits"
	"slices"
	"time"
)

const (
	// tellAfter gives an install time to arrive before a player is told of its term.
	tellAfter = 500 * time.Millisecond
	// yieldAfter is how long this member may differ from the server before it yields.
	yieldAfter = 2 * time.Second
)

// install takes office in a term.
func (c *core) install(order *installation, rows []byte) {
	t, base := order.Term, c.term
	current := base != nil && base.Match != nil && c.match != nil && c.match.current(base)
	if c.seated {
		for _, p := range c.players {
			p.expelled = 0
		}
	}
	c.election = election{promised: t.Stamp, wish: c.election.wish}
	if base == nil || t.Admin != c.self.ID || t.Round != base.Round || t.Mode == inLobby {
		c.election.wish = nil
	}
	if !c.enter(t, true) {
		return
	}
	if t.Match != nil && !c.beginTerm(order, rows, current) {
		c.standAside() // The others go on without it, and it comes back as a follower.
		return
	}
	if t.Match == nil {
		c.beginLobby()
	}
	c.gatherAudience()
}

// enter makes a term the one that this member knows, with or without a seat.
func (c *core) enter(t *term, seated bool) (ok bool) {
	c.endLobby()
	old := c.term
	c.term, c.termSince, c.seated = t, c.now, seated
	c.election.ballot = nil
	for _, p := range t.present() {
		c.peer(p)
	}
	if seated {
		c.following = following{}
	}
	c.showResults = c.showResults && t.Outcome != nil
	if t.Match != nil {
		c.showResults, c.lobby.readying, c.lobby.edits = false, false, nil
		c.lobby.memory.remember(t.Seats, t.Match.Data)
		if seated && (c.match == nil || c.match.seed != t.Match.Seed) {
			m, err := c.newMatch(t)
			if err != nil {
				c.fail("start-failed", fmt.Sprintf("The match could not start: %v. Reload to get the current version.", err))
				return false
			}
			c.match = m
		}
		if c.hasMatch() {
			c.match.resyncs = t.Match.Resyncs
		}
	}
	if old != nil {
		c.leaveBehind(old)
	}
	return true
}

// leaveBehind winds up what belonged to the term before the current one.
func (c *core) leaveBehind(old *term) {
	t := c.term
	if old.Admin != t.Admin {
		c.chat.via = nil
	}
	c.announce(old, t)
	finished := old.Match != nil && t.Match == nil && t.Outcome != nil && t.Outcome.Match == int(old.Round)
	if finished && c.match != nil && c.match.seed == old.Match.Seed {
		c.showResults = true
		c.match.finish()
	}
}

// standAside gives up this member's seat in its term, and its promises.
func (c *core) standAside() {
	c.keepOwnData()
	c.chat.via = nil
	c.endLobby()
	c.seated, c.election, c.following = false, election{}, following{}
	if c.match != nil {
		c.match.stale = true
	}
	c.gatherAudience()
}

func (c *core) onTell(in incoming, t *term) error {
	if err := c.checkTerm(t); err != nil {
		return err
	}
	c.hear(in.from, t)
	return nil
}

// hear takes word of a term that was not installed here.
func (c *core) hear(from *peer, t *term) {
	switch promised := t.slotOf(c.self.Peer) >= 0 && t.Stamp == c.election.promised; {
	case promised && c.term != nil && t.Compare(c.term.Stamp) > 0:
		c.adopt(t)
	case c.following.welcomed && from == c.following.host && t.Admin == from.ID:
		c.followTerm(t)
	case c.seated && t.Compare(c.term.Stamp) > 0:
		from.rumour = t
		c.weigh(from)
	}
}

// adopt moves on to a term that went ahead without this member's install. If it has
// a seat there, it waits for the next ballot to learn where the term's input starts.
func (c *core) adopt(t *term) {
	if t.slotOf(c.self.Peer) < 0 {
		c.standAside()
		c.enter(t, false)
		return
	}
	c.hold()
	if c.enter(t, true) {
		c.election.wish = nil
		c.hold()
		c.gatherAudience()
	}
}

// weighRumours spreads this member's term to those who are behind, and acts on word
// of newer ones.
func (c *core) weighRumours() {
	for _, p := range c.peers {
		c.weigh(p)
		if !c.seated || p.told == c.term.Stamp || !p.link.Active() || !c.heard(p) {
			continue
		}
		b := c.beaconOf(p)
		behind := (b.seated || b.held) && b.term.Compare(c.term.Stamp) < 0
		if behind && (c.term.slotOf(p.Peer) < 0 || c.now-c.termSince > tellAfter) {
			c.tell(p)
		}
	}
	if !c.seated || !c.outranked() {
		c.server.unopposed = c.now
	} else if c.now-c.server.unopposed > yieldAfter {
		c.standAside()
	}
}

func (c *core) tell(p *peer) {
	p.told = c.term.Stamp
	c.send(p, kindTell, c.term, nil)
}

// weigh believes a peer's word of a newer term if something bears it out. Otherwise
// any player could depose the admin.
func (c *core) weigh(from *peer) {
	t := from.rumour
	if t == nil {
		return
	}
	if !c.seated || t.Compare(c.term.Stamp) <= 0 {
		from.rumour = nil
		return
	}
	lead := 0
	for _, p := range c.players {
		if c.beaconOf(p).term.Compare(t.Stamp) >= 0 {
			lead++
		} else {
			lead--
		}
	}
	admin := c.admin()
	if from == admin || !c.alive(admin) || c.serverAgrees(t.Stamp) && !c.defies() || lead > 0 {
		from.rumour = nil
		c.adopt(t)
	}
}

// defies reports whether this member's match is going on with more players than a
// lobby that the server granted to others who took it for dead.
func (c *core) defies() bool {
	theirs := &c.server.room.Term
	if theirs.Playing || theirs.Round != c.term.Round || c.term.Match == nil || c.waited() > yieldAfter {
		return false
	}
	lead := bits.OnesCount8(c.term.presence())
	for _, p := range theirs.Seats {
		if p.Life != 0 && c.term.slotOf(p) >= 0 {
			return false
		} else if p.Life != 0 {
			lead--
		}
	}
	return lead > 0
}

// outranked reports whether the server stands by a term that this member's can't
// become. Yielding to that is how two sides of a partition become one room again.
func (c *core) outranked() bool {
	theirs, admin := &c.server.room.Term, c.serverAdmin()
	switch order := theirs.Compare(c.term.Stamp); {
	case !c.server.online || order == 0 || c.defies():
		return false
	case order > 0:
		ended := theirs.Round > c.term.Round || !theirs.Playing && c.term.Match != nil && theirs.Admin != c.self.ID
		return ended || admin != nil && !slices.Contains(theirs.Seats, c.self.Peer)
	case admin == nil || admin == c.self:
		return false
	default: // The server may be behind, or just out of reach. Only a working rival counts.
		b := c.beaconOf(admin)
		return b.seated && !b.held && b.term == theirs.Stamp && c.now-b.at < interruptedAfter
	}
}
