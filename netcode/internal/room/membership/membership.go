package membership

import (
	"maps"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

// Membership is one member's part in deciding who plays.
type Membership struct {
	roster   *roster.Roster
	me       *Standing
	news     *news
	voter    *voter
	reporter *reporter
	seating  *seating
	leader   *leader
	founder  *founder
}

// New returns the membership of a Spectator that knows no term.
func New(ro *roster.Roster, room Room) *Membership {
	m := &Membership{roster: ro, me: &Standing{roster: ro, room: room, aloneSince: -1}}
	m.news = &news{me: m.me}
	m.voter = &voter{me: m.me, news: m.news, waiting: map[*roster.Peer]*message.ProposeBody{}}
	m.reporter = &reporter{me: m.me, voter: m.voter}
	m.seating = &seating{me: m.me, news: m.news, expelled: map[*roster.Peer]time.Duration{}, silentSince: map[proto.ID]time.Duration{}}
	m.leader = &leader{me: m.me, news: m.news, reporter: m.reporter, seating: m.seating}
	m.founder = &founder{me: m.me, reporter: m.reporter}
	return m
}

// Standing returns where this member stands, now and from now on.
func (m *Membership) Standing() *Standing { return m.me }

// Sit makes a spectator ask for a seat.
func (m *Membership) Sit() { m.me.become(asksToSit) }

// Recall takes what this member has said of its matches, perhaps in an earlier life. The latest comes last.
func (m *Membership) Recall(said []proto.Statement) {
	m.founder.ended, m.me.finished = nil, nil
	for _, s := range said {
		m.founder.played = min(s.Term.Number, proto.MaxStamp-1)
		if s.Stand != proto.Playing {
			m.founder.ended = append(m.founder.ended, s.MatchID)
		}
		if s.Stand == proto.Finished {
			m.me.finished = append(m.me.finished, s.MatchID)
		}
	}
}

// Withdraw keeps a member that is about to leave from taking a seat.
func (m *Membership) Withdraw() { m.me.leaving = true }

// SayBye tells everyone that this member has left for good.
func (m *Membership) SayBye() {
	m.roster.Trace.Addf("leaving")
	for _, p := range m.roster.Others() {
		if p.Link.Active() {
			m.me.Send(p, message.Bye, m.voter.side(), nil)
		}
	}
}

// Review keeps the right links, spreads this member's term to those who are behind, and
// acts on word of newer ones. It comes first in each round of deciding.
func (m *Membership) Review() {
	if m.me.Seated() && m.me.term.HasForfeited(m.roster.Self.ID) {
		m.resign()
	}
	m.keepLinks()
	m.me.recovery.watch(m.me)
	if m.news.findSlowest(); m.me.troubled {
		m.roster.Probe()
	}
	m.me.setPatience()
	for _, p := range m.roster.Others() {
		if m.believe(p); m.me.Seated() {
			m.news.tellIfBehind(p)
		}
	}
	if m.news.mustYield() {
		m.roster.Trace.Addf("server: overrules this member's term")
		m.StartOver()
	}
}

// resign gives up the seat of a member who has forfeited. Like a goodbye, it lets the others go on without the server.
func (m *Membership) resign() {
	m.roster.Trace.Addf("forfeited")
	for _, p := range m.me.Players {
		if p != m.roster.Self {
			m.me.Send(p, message.Resign, m.voter.side(), nil)
		}
	}
	m.StartOver()
}

// Lead does the part of a seated member that leads, or should.
func (m *Membership) Lead() {
	if order := m.leader.step(); order != nil {
		m.install(order)
	}
}

// Found does the part of a member without a seat that finds no admin to follow.
func (m *Membership) Found() { m.founder.try() }

// Vote answers the ballots that can be answered now.
func (m *Membership) Vote() { m.voter.answerAll() }

// Report keeps the server told where this member stands.
func (m *Membership) Report() { m.reporter.report() }

// Announce does so for the peers.
func (m *Membership) Announce() { m.roster.SetBeacon(m.me.beaconOf(m.roster.Self)) }

// ChangeMode has the admin hold a ballot for another mode.
func (m *Membership) ChangeMode(change ModeChange) { m.leader.wanted = &change }

// ChangingMode reports whether such a ballot is wanted or under way.
func (m *Membership) ChangingMode() bool { return m.leader.wanted != nil }

// Balloting reports whether this member leads any ballot.
func (m *Membership) Balloting() bool { return m.leader.ballot != nil }

// Halted reports whether this member has promised in a ballot that would stop the match.
func (m *Membership) Halted() bool { return m.voter.halted }

// NextRound has the admin start or finish a match, once all players have agreed to that.
func (m *Membership) NextRound(next term.Term) { m.install(m.leader.nextRound(next)) }

// Expel has the admin leave players out of the next term, although it hears them.
func (m *Membership) Expel(slots term.Slots, why string) {
	for slot, p := range m.me.Players {
		if slots.Has(slot) {
			m.seating.expel(p, why)
		}
	}
}

// Tell sends a follower this member's term, as a message.Tell or a message.Welcome.
func (m *Membership) Tell(p *roster.Peer, k message.Kind) { m.news.tell(p, k) }

// StartedOver notes that a peer has given up any term that it told of.
func (m *Membership) StartedOver(p *roster.Peer) { m.news.peers.Of(p).newer = nil }

// Receive takes a message whose topic is membership.
func (m *Membership) Receive(in Incoming) error {
	switch in.Kind {
	case message.Tell:
		return Decode(in, m.onTell)
	case message.Propose:
		return Decode(in, m.onPropose)
	case message.Promise:
		return Decode(in, m.leader.onPromise)
	case message.Install:
		return Decode(in, m.onInstall)
	case message.Resign:
		return Decode(in, func(in Incoming, side *[]proto.ID) error {
			if slices.Contains(*side, m.roster.Self.ID) {
				*m.leader.resigned.Of(in.From) = in.Stamp.Round
			}
			return nil
		})
	default:
		return Decode(in, func(in Incoming, side *[]proto.ID) error {
			m.roster.Trace.Addf("member %d: said goodbye", in.From.ID)
			in.From.SetLeft()
			*m.leader.abstain.Of(in.From) = slices.Contains(*side, m.roster.Self.ID)
			return nil
		})
	}
}

// FromServer takes a live message. If it is a picture of the room, forgetting is called
// for each peer that can never matter again.
func (m *Membership) FromServer(msg proto.Live, forgetting func(*roster.Peer)) {
	switch {
	case msg.Joined != nil, msg.Probe:
		m.reporter.told = false
	case msg.Room != nil:
		m.roster.SetPicture(msg.Room)
		m.roster.Forget(m.needs, forgetting)
		maps.DeleteFunc(m.voter.waiting, func(p *roster.Peer, _ *message.ProposeBody) bool { return p.Forgotten() })
		maps.DeleteFunc(m.seating.expelled, func(p *roster.Peer, _ time.Duration) bool { return p.Forgotten() })
	case msg.Grant != nil:
		m.roster.Trace.Addf("server: grants %s", stampText(*msg.Grant))
		m.reporter.told = false // The server now takes this member to hold the term.
		if b := m.leader.ballot; b != nil && b.next.Stamp == *msg.Grant {
			b.granted = true
		}
		if order := m.founder.granted(*msg.Grant); order != nil {
			m.install(order)
		}
	}
}

// ServerLost says that the socket has ended.
func (m *Membership) ServerLost() {
	m.roster.Server.SetLost()
	m.founder.attempt = attempt{}
}

// Fetching reports whether this member has asked the server for its copy of the room.
func (m *Membership) Fetching() bool { return m.founder.attempt.fetching }

// Fetched takes the answer, which is nil if there is no usable copy.
func (m *Membership) Fetched(saved *Saved) { m.founder.attempt = attempt{fetched: true, saved: saved} }

func (m *Membership) needs(p *roster.Peer) bool {
	inBallot := m.leader.ballot != nil && m.leader.ballot.next.Includes(p.Peer)
	return p == m.me.followed || m.me.term.Includes(p.Peer) || inBallot
}

// keepLinks decides which links this member needs. Players keep those to everyone
// with a seat, even an absent one: without the server, a link can't be made again.
func (m *Membership) keepLinks() {
	me, server := m.me, &m.roster.Server
	ownSeat, serversAdmin, ready := me.hasPlace(), m.roster.ServersAdmin(), me.ReadyForSeat()
	for _, p := range m.roster.Others() {
		theirSeat := me.term.HasSeatFor(p.ID)
		p.Link.Player = ownSeat && theirSeat
		p.Link.Relayed = server.Online() && p.Listed().Online
		wanted := p.Link.Player || p == serversAdmin
		switch {
		case me.Seated():
		case me.followed != nil:
			futureFellow := theirSeat && ready
			wanted = wanted || p == me.followed || futureFellow
		case m.roster.Self.Listed().Watches:
			wanted = false
		default: // Any of them may turn out to be the admin.
			wanted = wanted || theirSeat || p.HoldsOnline()
		}
		p.Link.Want(wanted && !p.Departed())
	}
}
