package hub

import (
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

const (
	// probeWait is how long an admin who seems online has to answer before
	// another member may replace it.
	probeWait = 400 * time.Millisecond
	// suspendedAfter is how long the players of a lobby have to answer before a newcomer
	// may open it without them.
	suspendedAfter = 2 * time.Second
	// maxElectorates is the number of subsets of eight seats.
	maxElectorates = 1 << proto.MaxSeats
)

// probe is an unanswered question to a member. A socket can look open long after its client
// has gone, or been suspended.
type probe struct {
	open bool
	sent time.Duration
}

// arbiter keeps the newest term that members have reported, and grants one where they can't agree by themselves.
type arbiter struct {
	*crowd
	term proto.Term
	// departed has the latest lives that were seen to end, with their sides.
	departed []departure
	// changed is set when the term or who holds it has, for the room to take.
	changed bool
}

func (a *arbiter) isAdmin(m *member) bool {
	return m.ID == a.term.Admin && slices.Contains(a.term.Seats, m.Peer)
}

// activeAdmin returns the admin if it is online and has not stepped down.
func (a *arbiter) activeAdmin() *member {
	if m := a.byID(a.term.Admin); m != nil && m.Online && m.Holds && a.isAdmin(m) {
		return m
	}
	return nil
}

// departure is a life that is known to have ended, and who it was with at the end.
type departure struct {
	proto.Peer
	side []proto.ID
}

func (a *arbiter) depart(m *member) {
	a.departed = append(a.departed[max(0, len(a.departed)-proto.MaxMembers):], departure{m.Peer, m.side})
}

func (a *arbiter) report(m *member, report *proto.Report) *proto.Error {
	term := report.Term
	if term != nil && !validTerm(term, m.Peer) || len(report.Side) > proto.MaxSeats {
		return ErrMalformed
	}
	if report.Side != nil {
		m.side = report.Side
	}
	held := m.Holds
	m.Holds, m.reported, m.backs, m.visitor, m.spectates = term != nil, term, report.Backs, report.Visitor, report.Spectates
	a.changed = a.changed || held != m.Holds
	a.adoptReports()
	return nil
}

func validTerm(term *proto.Term, by proto.Peer) bool {
	return term.Valid() && len(term.Seats) <= proto.MaxSeats && slices.Contains(term.Seats, by)
}

// adoptReports moves on to a newer term that members have made among themselves.
// While the admin is there, one other member's word is not enough.
func (a *arbiter) adoptReports() {
	for _, m := range a.members {
		if m.reported == nil || m.reported.Compare(a.term.Stamp) <= 0 {
			continue
		}
		if admin := a.activeAdmin(); admin == nil && a.maySucceed(m) || admin == m || a.outnumbered(m.reported.Stamp) {
			a.setTerm(*m.reported)
		}
	}
}

// maySucceed reports whether a member has a seat, or no player who is there
// takes it for an outsider.
func (a *arbiter) maySucceed(m *member) bool {
	return slices.Contains(a.term.Seats, m.Peer) || !slices.ContainsFunc(a.term.Seats, func(p proto.Peer) bool {
		player := a.online(p)
		return player != nil && player.reported != nil && !slices.Contains(player.reported.Seats, m.Peer)
	})
}

// outnumbered reports whether most of the members who hold a term hold this one.
func (a *arbiter) outnumbered(stamp proto.Stamp) bool {
	lead := 0
	for _, m := range a.members {
		switch {
		case m.reported != nil && m.reported.Stamp == stamp:
			lead++
		case m.Holds:
			lead--
		}
	}
	return lead > 0
}

func (a *arbiter) setTerm(term proto.Term) {
	if admin := a.byID(term.Admin); admin != nil {
		admin.Hosted = true
	}
	a.term, a.changed = term, true
}

// claim grants a term to players who could not outvote the rest, if all of these hold:
//
//  1. The claimant may succeed the admin, and is seated in the known term or has a base no older.
//  2. The claimed term is newer than the known one. If it is the same, the grant is repeated.
//  3. For a match, those left out of the known term and of each electorate can't be playing on by themselves.
//  4. Any admin online who holds a term is the claimant, backs it, or has left a probe unanswered.
func (a *arbiter) claim(now time.Duration, m *member, c *proto.Claim) *proto.Error {
	if !validTerm(&c.Term, m.Peer) || c.Term.Admin != m.ID || len(c.Electorates) > maxElectorates {
		return ErrMalformed
	}
	if c.Term.Stamp != a.term.Stamp { // otherwise the claimant missed the grant
		if !a.term.Playing && !slices.Contains(a.term.Seats, m.Peer) {
			a.dropSuspended(now)
		}
		if a.isAdmin(m) && !a.unrivalled(c) {
			a.adoptRival(m)
			return nil
		}
		informed := c.Base.Compare(a.term.Stamp) >= 0 || slices.Contains(a.term.Seats, m.Peer)
		if !informed || !a.maySucceed(m) || c.Term.Compare(a.term.Stamp) < 0 || !a.unrivalled(c) || !a.adminYields(now, c) {
			return nil
		}
		m.Holds = true
		a.setTerm(c.Term)
	}
	a.sockets.Send(m.Peer, proto.Live{Grant: &c.Term.Stamp})
	return nil
}

// adoptRival is for an admin who is too alone to go on. One other player's word is then enough: the
// rest of those who went on without the admin may have left before they said so.
func (a *arbiter) adoptRival(admin *member) {
	for _, m := range a.members {
		t := m.reported
		if t != nil && m.Online && slices.Contains(a.term.Seats, m.Peer) && t.Compare(a.term.Stamp) > 0 && !slices.Contains(t.Seats, admin.Peer) {
			a.setTerm(*t)
		}
	}
}

// unrivalled reports whether the players that a claim leaves out are too few to
// be playing the match on by themselves, out of the server's hearing. Two
// lobbies do no harm, so a claim for a lobby has no rivals.
func (a *arbiter) unrivalled(c *proto.Claim) bool {
	if !c.Term.Playing {
		return true
	}
	for _, electorate := range append([][]proto.Peer{a.term.Seats}, c.Electorates...) {
		var with, running, ended int
		for _, p := range electorate {
			m, left := a.byID(p.ID), slices.IndexFunc(a.departed, func(d departure) bool { return d.Peer == p })
			switch {
			case p.Life == 0:
			case slices.Contains(c.Term.Seats, p):
				with++
			case left >= 0 && slices.Contains(a.departed[left].side, c.Term.Admin): // it helped no other side
			case left >= 0 || m == nil || m.Life != p.Life || m.Online && !m.Holds:
				ended++ // out now, but it may have helped a rival side to form
			default:
				running++
			}
		}
		if running > 0 && running+ended > with {
			return false
		}
	}
	return true
}

// adminYields reports whether the admin is the claimant, is handing over to it, or is out of the way.
func (a *arbiter) adminYields(now time.Duration, c *proto.Claim) bool {
	admin := a.activeAdmin()
	return admin == nil || admin.ID == c.Term.Admin || admin.backs == c.Term.Admin || a.silence(now, admin) >= probeWait
}

// dropSuspended stops counting as players those who don't answer. One that wakes reports again.
func (a *arbiter) dropSuspended(now time.Duration) {
	for _, m := range a.members {
		if m.Online && m.Holds && a.silence(now, m) >= suspendedAfter {
			m.Holds, m.reported, a.changed = false, nil, true
		}
	}
}

// silence asks a member for a sign of life, and returns for how long it has owed one.
func (a *arbiter) silence(now time.Duration, m *member) time.Duration {
	if !m.probe.open {
		m.probe = probe{open: true, sent: now}
		a.sockets.Send(m.Peer, proto.Live{Probe: true})
	}
	return now - m.probe.sent
}

func (a *arbiter) seats(m *member) bool {
	return slices.ContainsFunc(a.term.Seats, func(p proto.Peer) bool { return p.ID == m.ID })
}

// competes reports whether a member has a stake in the running match. An admin who could kick
// them would win by that. Their own word counts first, since the admin could say that it is over.
func (a *arbiter) competes(m *member, dropIn bool) bool {
	if m.reported != nil {
		return m.reported.Playing && !m.visitor
	}
	return a.term.Playing && a.seats(m) && !dropIn
}
