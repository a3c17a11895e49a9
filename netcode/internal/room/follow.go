package room

import (
	"cmp"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

const (
	// hostLost is how long a follower stays with a silent admin.
	hostLost = 3 * time.Second
	// helloAgain is how long a follower may be out of step before it starts over.
	helloAgain = 3 * time.Second
	// strayFrames is how long a follower's checksums may differ from the admin's.
	// For less than that, the admin may be the one in need of repair.
	strayFrames = 120
)

// following is the state of a member without a seat: a newcomer, a spectator, or a
// player on the way back in.
type following struct {
	// host is the admin that this member has said hello to. welcomed is set once
	// the host has answered, and so serves it. Mere word of a term does not show that.
	host     *peer
	welcomed bool
	// greeted is when this member said hello, and inStep when it last had the host's term.
	greeted, inStep time.Duration
	founding        founding
}

// seeks reports whether a member without a seat needs the link to a peer.
func (c *core) seeks(p *peer, hasSeat bool) bool {
	if f := &c.following; f.host != nil {
		return p == f.host || hasSeat && c.aspires()
	}
	return hasSeat || p.listed.Online && p.listed.Holds
}

// aspires reports whether this member is ready to be given a seat, and one is free.
func (c *core) aspires() bool {
	if c.seated || !c.wantsSeat || !c.following.welcomed || c.departure.leaving {
		return false
	}
	return c.seatAwaits() && (c.term.Match == nil || c.hasMatch() && c.unheard() == 0)
}

// seatAwaits reports whether the term has a seat that this member could take.
func (c *core) seatAwaits() bool {
	return c.term.slotOfID(c.self.ID) >= 0 || c.term.Mode == inLobby && c.hasRoom(len(c.term.Seats))
}

// hasMatch reports whether the session is of the term's match, and keeps up with it.
func (c *core) hasMatch() bool {
	return c.term != nil && c.term.Match != nil && c.match != nil && c.match.seed == c.term.Match.Seed && !c.match.stale
}

// follow finds the admin and keeps in step with it, or else takes its place.
func (c *core) follow() {
	f := &c.following
	if admin := cmp.Or(f.host, c.serverAdmin()); admin != nil && admin != c.self {
		if reason, closed := admin.link.Closed(); closed {
			c.fail("link-closed", "The link to the room's admin was closed ("+reason+"). Reload to join again.")
			return
		}
	}
	if f.welcomed && c.beaconOf(f.host).term == c.term.Stamp {
		f.inStep = c.now
	}
	switch host := c.bestHost(); {
	case host == nil && f.host == nil:
		c.tryFounding()
	case host == nil && c.election.held && c.now-c.election.since < helloAgain:
		// The host may have installed this member before it went. Its successor knows.
	case host != f.host || c.now-f.inStep > helloAgain || c.strayed() && c.now-f.greeted > helloAgain:
		c.standAside()
		if host != nil {
			c.following = following{host: host, greeted: c.now, inStep: c.now}
			c.send(host, kindHello, nil, nil)
		}
	}
}

// bestHost returns the admin to follow: the server's, or else that of the newest term.
func (c *core) bestHost() (best *peer) {
	if admin := c.serverAdmin(); admin != nil && admin != c.self && c.leads(admin) &&
		(!c.beaconOf(admin).held || admin == c.following.host && c.aspires()) {
		return admin
	}
	for _, p := range c.peers {
		b := c.beaconOf(p)
		staying := p == c.following.host && !p.gone && !p.left && p.link.Silence() < hostLost && b.seated && b.term.Admin == p.ID
		if (staying || p.link.Active() && c.leads(p)) && (best == nil || b.term.Compare(c.beaconOf(best).term) > 0) {
			best = p
		}
	}
	return best
}

// strayed reports whether this follower's match has long differed from the host's.
func (c *core) strayed() bool {
	if !c.hasMatch() {
		return false
	}
	s := c.match.session
	return s.Confirmed()-s.Base().Frame > strayFrames
}

// followTerm takes the host's word of its term.
func (c *core) followTerm(t *term) {
	if f := &c.following; !f.welcomed || t.Compare(c.term.Stamp) > 0 {
		f.welcomed = true
		c.enter(t, false)
	}
	// A term past the ballot that this member promised in means that it was left out.
	if e := &c.election; e.held && c.term.Compare(e.promised) > 0 {
		*e = election{}
	}
}

func (c *core) onWelcome(in incoming, t *term) error {
	if err := c.checkTerm(t); err != nil {
		return err
	}
	if in.from == c.following.host && t.Admin == in.from.ID {
		c.followTerm(t)
	}
	return nil
}

func (c *core) onDismissed(in incoming) error {
	if !c.seated && in.from == c.following.host {
		c.standAside()
	}
	return nil
}

func (c *core) onSnapshot(in incoming) error {
	if c.seated || in.from != c.following.host {
		return nil
	}
	snap, err := c.parseSnapshot(in.blob)
	if err == nil && snap.Term.Admin == in.from.ID {
		// A member that has promised keeps the session that its promise spoke of.
		if c.followTerm(snap.Term); c.term.Match == nil || c.term.Match.Seed != snap.Term.Match.Seed || c.election.held {
			return nil
		}
		err = c.restore(snap)
	}
	if err != nil {
		c.notify("The admin's copy of the match is unusable: %v.", err)
		c.following.welcomed = false // It tries again in a while.
	}
	return nil
}

// restore replaces the match with one that starts at a snapshot. On an error it
// changes nothing.
func (c *core) restore(snap *snapshot) error {
	m, err := c.newMatch(snap.Term)
	if err != nil {
		return err
	}
	if old := c.match; old != nil && old.seed == m.seed {
		m.inherit(old, snap.Frame)
	}
	if err := m.session.Enter(snap.Saved); err != nil {
		return err
	}
	m.feeder = snap.Term.slotOfID(snap.Term.Admin)
	m.session.Begin(rollback.Term{From: snap.Frame, Local: rollback.Follower, Players: 1 << m.feeder})
	c.match = m
	return nil
}

// feed carries confirmed rows to a follower, and the admin's latest checksum.
type feed struct {
	Seed     uint64     `json:"seed"`
	SumFrame wire.Frame `json:"sumFrame"`
	Sum      uint32     `json:"sum"`
}

func (c *core) onFeed(in incoming, f *feed) error {
	m := c.match
	if in.from != c.admin() || m == nil || m.stale || m.seed != f.Seed || m.feeder < 0 {
		return nil
	}
	if err := m.session.Supply(in.blob, false); err != nil {
		c.following.inStep, m.stale = c.now-helloAgain, true
		c.following.welcomed = false
		return nil //nolint:nilerr // The follower starts over.
	}
	m.session.Witness(m.feeder, f.SumFrame, f.Sum)
	switch {
	case c.term.Match == nil || !c.term.running():
		m.session.CatchUp(0)
	case m.session.Known()-m.session.Frame() > 3*rollback.FollowerLag:
		m.session.CatchUp(rollback.FollowerLag)
	}
	return nil
}
