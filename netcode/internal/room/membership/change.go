package membership

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

// A member's term changes in four ways, and each ends in one call of Room.Changed:
//
//	install    it plays in a term that it voted for, or was granted
//	adopt      it had a seat, and believes word of a term that went ahead without it
//	Follow     it has no seat, and takes the word of the admin that it follows, or is Shown it
//	StartOver  it gives up its place, and keeps the term only as the last that it knew

func (m *Membership) install(order *installation) {
	me, t := m.me, order.term
	if me.Seated() {
		for _, p := range me.Players {
			delete(m.seating.expelled, p)
		}
	}
	m.voter.reset(t.Stamp)
	me.become(installs)
	if !m.enter(t, &order.Start) {
		return
	}
	if !t.TooFew() {
		me.aloneSince = -1
	} else if me.aloneSince < 0 {
		me.aloneSince = m.roster.Now()
	}
}

// adopt moves on to a term that went ahead without this member's install. If it has
// a seat there, it waits for the next ballot to learn where the term's input starts.
func (m *Membership) adopt(t *term.Term) {
	if !t.Includes(m.roster.Self.Peer) {
		m.StartOver()
		m.enter(t, nil)
		return
	}
	m.me.hold()
	m.me.become(missesInstall)
	if m.enter(t, nil) {
		m.me.hold() // The term may have brought a new match.
	}
}

// Follow takes a term from the admin that this member follows, which shows that it has
// been welcomed. Anyone else's is ignored.
func (m *Membership) Follow(from *roster.Peer, t *term.Term) {
	me := m.me
	if from != me.followed || t.Admin != from.ID {
		return
	}
	if !me.welcomed || t.Compare(me.term.Stamp) > 0 {
		me.welcomed = true
		m.enter(t, nil)
	}
	// A term past the ballot that this member promised in means that it was left out.
	if me.role == Candidate && me.term.Compare(me.promised) > 0 {
		me.become(dropsOut)
		m.voter.reset(proto.Stamp{})
	}
}

// Greet starts over, as the follower of an admin.
func (m *Membership) Greet(admin *roster.Peer) {
	m.StartOver()
	m.roster.Trace.Addf("member %d: following it", admin.ID)
	m.me.followed = admin
	m.me.Send(admin, message.Hello, nil, nil)
}

// Watch starts over, as one who follows the room through the server.
func (m *Membership) Watch() {
	m.StartOver()
	m.roster.Trace.Addf("server: watching through it")
	m.me.watching = true
}

// Shown is Follow for such a member.
func (m *Membership) Shown(t *term.Term) {
	if m.me.welcomed = true; t.Stamp != m.me.stamp() {
		m.enter(t, nil)
	}
}

// LoseStep notes that this follower could not use what its admin sent.
func (m *Membership) LoseStep() { m.me.welcomed = false }

// StartOver gives up this member's seat, its promises and the admin that it follows.
// That is always safe: the others count it out only by a ballot.
func (m *Membership) StartOver() {
	me := m.me
	me.become(dropsOut)
	me.followed, me.servedBy, me.welcomed, me.watching, me.aloneSince = nil, nil, false, false, -1
	m.voter.reset(proto.Stamp{})
	m.leader.ballot, m.leader.wanted, m.founder.attempt = nil, nil, attempt{}
	me.room.Changed(Change{Old: me.term, StartOver: true})
}

// enter makes a term the one that this member knows, in the role that it has by now.
func (m *Membership) enter(t *term.Term, start *Start) (ok bool) {
	old := m.me.term
	m.me.enter(t)
	m.news.slowest = nil
	if m.leader.ballot, m.leader.wanted = nil, nil; m.me.Seated() {
		m.founder.attempt = attempt{}
	}
	if start != nil { // If it has ended for this member, it has not for another.
		m.founder.ended = slices.DeleteFunc(m.founder.ended, func(id proto.MatchID) bool { return id == t.MatchID() })
	}
	if !m.me.IsAdmin() || !t.DropIn() {
		clear(m.seating.silentSince)
	}
	m.traceTerm(start)
	if ok = m.me.room.Changed(Change{Old: old, Start: start}); !ok {
		m.roster.Trace.Addf("term %s: can't take part", stampText(t.Stamp))
		m.StartOver() // The others go on without it, and it comes back as a follower.
	}
	return ok
}

func (m *Membership) onTell(in Incoming, t *term.Term) error {
	if err := m.me.Check(t); err != nil {
		return err
	}
	m.hear(in.From, t)
	return nil
}

func (m *Membership) onPropose(in Incoming, p *message.ProposeBody) error {
	if err := m.voter.checkProposal(in.From, p); err != nil {
		return err
	}
	m.voter.waiting[in.From] = p
	m.hear(in.From, p.Base)
	return nil
}

func (m *Membership) onInstall(in Incoming, body *message.InstallBody) error {
	me, t := m.me, body.Term
	if me.Check(t) != nil || t.Admin != in.From.ID || !t.Includes(m.roster.Self.Peer) {
		return term.ErrImpossible
	}
	if me.term == nil || t.Compare(me.term.Stamp) < 0 {
		return nil
	}
	// Only its own admin can start a new round without this member's promise.
	fromOwnAdmin := me.Seated() && me.Admin() == in.From
	switch promised := t.Compare(me.promised); {
	case t.Stamp == me.term.Stamp && me.role == Player:
	case promised == 0 || promised > 0 && fromOwnAdmin:
		m.install(&installation{t, Start{From: body.From, Rows: in.Blob, Kept: body.Kept}})
	default: // It has since promised higher, so what it told this leader may no longer hold.
		m.hear(in.From, t)
	}
	return nil
}

// hear takes word of a term that was not installed here.
func (m *Membership) hear(from *roster.Peer, t *term.Term) {
	me := m.me
	newer := me.term != nil && t.Compare(me.term.Stamp) > 0
	switch votedFor := t.Stamp == me.promised && t.Includes(m.roster.Self.Peer); {
	case newer && votedFor:
		m.adopt(t)
	case me.welcomed:
		m.Follow(from, t)
	case newer && me.Seated():
		m.news.peers.Of(from).newer = t
		m.believe(from)
	}
}

func (m *Membership) believe(from *roster.Peer) {
	if t := m.news.takeBelieved(from); t != nil {
		m.adopt(t)
	}
}

func (m *Membership) traceTerm(start *Start) {
	t := m.me.term
	var seats strings.Builder
	for _, s := range t.Seats {
		switch fmt.Fprint(&seats, " ", s.ID); {
		case s.Local > 0:
			fmt.Fprint(&seats, "+", s.Local)
		case s.Slow:
			seats.WriteString("(slow)")
		case s.Away():
			seats.WriteString("(away)")
		}
	}
	how := "heard of"
	if start != nil {
		how = fmt.Sprint("installed at frame ", start.From)
	}
	mode := t.Mode.String()
	if t.Reason.Code != "" {
		mode += " (" + string(t.Reason.Code) + ")"
	}
	m.roster.Trace.Addf("term %s: %s, %s, members%s", stampText(t.Stamp), how, mode, &seats)
}

func stampText(s proto.Stamp) string {
	return fmt.Sprintf("%d.%d of admin %d", s.Round, s.Number, s.Admin)
}
