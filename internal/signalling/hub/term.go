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

func (r *Room) isAdmin(m *member) bool {
	return m.ID == r.term.Admin && slices.Contains(r.term.Seats, m.Peer)
}

// activeAdmin returns the admin if it is online and has not stepped down.
func (r *Room) activeAdmin() *member {
	if m := r.byID(r.term.Admin); m != nil && m.Online && m.Holds && r.isAdmin(m) {
		return m
	}
	return nil
}

// departure is a life that is known to have ended, and who it was with at the end.
type departure struct {
	proto.Peer
	side []proto.ID
}

func (r *Room) depart(m *member) {
	r.departed = append(r.departed[max(0, len(r.departed)-MaxMembers):], departure{m.Peer, m.side})
}

func (r *Room) report(m *member, report *proto.Report) *proto.Error {
	term := report.Term
	if term != nil && !validTerm(term, m.Peer) || len(report.Side) > proto.MaxSeats {
		return ErrMalformed
	}
	if report.Side != nil {
		m.side = report.Side
	}
	held := m.Holds
	m.Holds, m.reported, m.backs, m.visitor, m.spectates = term != nil, term, report.Backs, report.Visitor, report.Spectates
	if r.adoptReports() || held != m.Holds {
		r.unsaved = true
		r.publish()
	} else if r.pickWatchers() {
		r.publish()
	}
	return nil
}

func validTerm(term *proto.Term, by proto.Peer) bool {
	return term.Valid() && len(term.Seats) <= proto.MaxSeats && slices.Contains(term.Seats, by)
}

// adoptReports moves on to a newer term that members have made among themselves.
// While the admin is there, one other member's word is not enough.
func (r *Room) adoptReports() (adopted bool) {
	for _, m := range r.members {
		if m.reported == nil || m.reported.Compare(r.term.Stamp) <= 0 {
			continue
		}
		if admin := r.activeAdmin(); admin == nil && r.maySucceed(m) || admin == m || r.outnumbered(m.reported.Stamp) {
			r.setTerm(*m.reported)
			adopted = true
		}
	}
	return adopted
}

// maySucceed reports whether a member has a seat, or no player who is there
// takes it for an outsider.
func (r *Room) maySucceed(m *member) bool {
	return slices.Contains(r.term.Seats, m.Peer) || !slices.ContainsFunc(r.term.Seats, func(p proto.Peer) bool {
		player := r.online(p)
		return player != nil && player.reported != nil && !slices.Contains(player.reported.Seats, m.Peer)
	})
}

// outnumbered reports whether most of the members who hold a term hold this one.
func (r *Room) outnumbered(stamp proto.Stamp) bool {
	lead := 0
	for _, m := range r.members {
		switch {
		case m.reported != nil && m.reported.Stamp == stamp:
			lead++
		case m.Holds:
			lead--
		}
	}
	return lead > 0
}

func (r *Room) setTerm(term proto.Term) {
	if term.Playing != r.term.Playing || term.Round != r.term.Round {
		r.saved = saved{}
	}
	if admin := r.byID(term.Admin); admin != nil {
		admin.Hosted = true
	}
	r.term, r.unsaved = term, true
}

// claim grants a term to players who could not outvote the rest.
func (r *Room) claim(now time.Duration, m *member, c *proto.Claim) *proto.Error {
	if !validTerm(&c.Term, m.Peer) || c.Term.Admin != m.ID || len(c.Electorates) > maxElectorates {
		return ErrMalformed
	}
	if c.Term.Stamp != r.term.Stamp { // otherwise the claimant missed the grant
		if !r.term.Playing && !slices.Contains(r.term.Seats, m.Peer) {
			r.dropSuspended(now)
		}
		informed := c.Base.Compare(r.term.Stamp) >= 0 || slices.Contains(r.term.Seats, m.Peer)
		if !informed || !r.maySucceed(m) || c.Term.Compare(r.term.Stamp) < 0 || !r.unrivalled(c) || !r.adminYields(now, c) {
			return nil
		}
		m.Holds = true
		r.setTerm(c.Term)
		defer r.publish()
	}
	r.sockets.Send(m.Peer, proto.Live{Grant: &c.Term.Stamp})
	return nil
}

// unrivalled reports whether the players that a claim leaves out are too few to
// be playing the match on by themselves, out of the server's hearing. Two
// lobbies do no harm, so a claim for a lobby has no rivals.
func (r *Room) unrivalled(c *proto.Claim) bool {
	if !c.Term.Playing {
		return true
	}
	for _, electorate := range append([][]proto.Peer{r.term.Seats}, c.Electorates...) {
		var with, running, ended int
		for _, p := range electorate {
			m, left := r.byID(p.ID), slices.IndexFunc(r.departed, func(d departure) bool { return d.Peer == p })
			switch {
			case p.Life == 0:
			case slices.Contains(c.Term.Seats, p):
				with++
			case left >= 0 && slices.Contains(r.departed[left].side, c.Term.Admin): // it helped no other side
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
func (r *Room) adminYields(now time.Duration, c *proto.Claim) bool {
	admin := r.activeAdmin()
	return admin == nil || admin.ID == c.Term.Admin || admin.backs == c.Term.Admin || r.silence(now, admin) >= probeWait
}

// dropSuspended stops counting as players those who don't answer. One that wakes reports again.
func (r *Room) dropSuspended(now time.Duration) {
	for _, m := range r.members {
		if m.Online && m.Holds && r.silence(now, m) >= suspendedAfter {
			m.Holds, m.reported, r.unsaved = false, nil, true
			r.publish()
		}
	}
}

// silence asks a member for a sign of life, and returns for how long it has owed one.
func (r *Room) silence(now time.Duration, m *member) time.Duration {
	if !m.probe.open {
		m.probe = probe{open: true, sent: now}
		r.sockets.Send(m.Peer, proto.Live{Probe: true})
	}
	return now - m.probe.sent
}
