package membership

import (
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

const (
	// GiveUpAfter is how long a match waits for its players before it is given up.
	GiveUpAfter = proto.ReturnTime
	// rebidAfter keeps two leaders from outbidding each other as fast as they can.
	rebidAfter = 100 * time.Millisecond
)

// ModeChange is what an admin wants of the next term, besides the right players.
type ModeChange struct {
	Mode   term.Mode
	Reason term.Reason
	// Countdown delays the first frame.
	Countdown bool
	// Match, if set, replaces the term's record of its match.
	Match *term.Match
}

// leader opens a ballot whenever this member leads and the term is not as it should be.
type leader struct {
	me       *Standing
	news     *news
	reporter *reporter
	seating  *seating

	ballot *ballot
	wanted *ModeChange
	// abstain has the players who said goodbye while on this member's side.
	abstain roster.Notes[bool]
	// resigned has the round in which each has done the same, on forfeiting.
	resigned roster.Notes[uint32]
}

// installation is a term to start here.
type installation struct {
	term *term.Term
	Start
}

// step returns the term to install, if a ballot has just carried.
func (l *leader) step() *installation {
	me := l.me
	if l.news.leader() != me.roster.Self {
		l.ballot, l.wanted = nil, nil
		return nil
	}
	ending := l.wanted != nil && l.wanted.Mode == term.Lobby
	if me.term.InMatch() && me.HeldFor() >= GiveUpAfter && !ending {
		l.wanted = &ModeChange{Mode: term.Lobby, Reason: term.Reason{Code: term.GivenUp}}
	}
	l.seating.expelFromBrokenPairs()
	seats := l.seating.draft(l.ballot)
	if l.wanted != nil && l.wanted.Mode == term.Lobby {
		seats = me.term.ForLobby(seats)
	}
	switch {
	case l.ballot != nil && l.ballotStands(seats):
		return l.count()
	case l.ballot != nil || l.needsNewTerm(seats):
		l.propose(seats)
	}
	return nil
}

// ballotStands reports whether the open ballot is still for the right term, and can win.
func (l *leader) ballotStands(seats term.Seats) bool {
	return l.ballot.wanted == l.wanted && slices.Equal(seats, l.ballot.next.Seats) && !l.outbid()
}

func (l *leader) needsNewTerm(seats term.Seats) bool {
	if l.wanted != nil || !l.me.IsAdmin() || !slices.Equal(seats, l.me.term.Seats) {
		return true
	}
	return l.me.role.Held() || l.someoneHeld() || l.mustOutbidServer()
}

// outbid reports whether someone whom the ballot needs has gone over to a higher one.
// A higher round is not one to bid against: word of its term is on the way.
func (l *leader) outbid() bool {
	ro, next := l.me.roster, l.ballot.next
	if ro.Since(l.ballot.opened) <= rebidAfter {
		return false
	}
	beats := func(s proto.Stamp) bool { return s.Round == next.Round && s.Compare(next.Stamp) > 0 }
	return beats(ro.Server.Term().Stamp) || slices.ContainsFunc(next.Seats, func(s term.Seat) bool {
		return s.Present() && beats(l.me.beaconOf(ro.Peer(s.Peer)).Promised)
	})
}

// mustOutbidServer reports whether the match needs a number above the server's lobby.
func (l *leader) mustOutbidServer() bool {
	server := &l.me.roster.Server
	return server.Online() && server.Term().Compare(l.me.term.Stamp) > 0 && l.news.outnumbersServersLobby()
}

// someoneHeld reports whether a player waits for an install that is not on its way.
func (l *leader) someoneHeld() bool {
	me := l.me
	for _, p := range me.Players {
		b := me.beaconOf(p)
		missedThisOne := b.Term == me.term.Stamp && b.At > me.termSince+spreadTime
		if b.Held && (missedThisOne || b.Promised.Compare(me.term.Stamp) > 0) {
			return true
		}
	}
	return false
}

func (l *leader) propose(seats term.Seats) {
	me, ro := l.me, l.me.roster
	next := *me.term
	next.Number, next.Admin = l.highestNumber()+1, ro.Self.ID
	next.Seats, next.Former, next.Countdown = slices.Clone(seats), former(me.term, seats, &ro.Server), false
	if w := l.wanted; w != nil {
		next.Mode, next.Reason, next.Countdown = w.Mode, w.Reason, w.Countdown
		if w.Match != nil {
			next.Match = w.Match
		}
	}
	if next.Mode == term.Lobby && next.InMatch() { // Only the server can say how it has ended.
		next.Match, next.Last = nil, nil
	}
	l.ballot = &ballot{next: &next, opened: ro.Now(), wanted: l.wanted, promises: map[proto.Peer]*promise{}}
	proposal := message.ProposeBody{Base: me.term, Next: &next}
	if me.term.InMatch() {
		proposal.Known = me.room.Log().Known()
	}
	if slow := l.news.slowest; slow != nil && next.InMatch() {
		l.ballot.slow = slow.Peer
	}
	encoded := message.Encode(message.Propose, next.Stamp, proposal, nil)
	for _, p := range l.ballot.voters() {
		ro.Post(ro.Peer(p), encoded)
	}
}

// highestNumber returns that of the highest term or ballot that this member knows of.
func (l *leader) highestNumber() uint32 {
	const maxLeap = 1000 // so that a peer can't use the numbers up
	me := l.me
	n := max(me.term.Number, me.promised.Number, me.roster.Server.Term().Number)
	if l.ballot != nil {
		n = max(n, l.ballot.next.Number)
	}
	for _, p := range me.roster.Others() {
		if b := p.Beacon(); me.term.Includes(p.Peer) || b.ReadyForSeat {
			n = max(n, min(b.Promised.Number, n+maxLeap))
		}
	}
	return min(n, proto.MaxStamp-1)
}

// nextRound starts or finishes a match. It needs no ballot: the players stay the same,
// and they have all just agreed to it.
func (l *leader) nextRound(next term.Term) *installation {
	next.Round, next.Number, next.Countdown = next.Round+1, l.highestNumber()+1, false
	order := &installation{term: &next}
	for _, p := range l.me.Players {
		l.send(p, order, nil)
	}
	return order
}

func (l *leader) send(to *roster.Peer, order *installation, rows []byte) {
	if ro := l.me.roster; to != ro.Self {
		body := message.InstallBody{Term: order.term, From: order.From, Kept: order.Kept}
		ro.Post(to, message.Encode(message.Install, order.term.Stamp, body, rows))
	}
}
