package membership

import (
	"cmp"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

const (
	// spreadTime is how long a new term may take to reach everyone.
	spreadTime = 1500 * time.Millisecond
	// tellAfter gives an install time to arrive before a player is told of its term.
	tellAfter = 500 * time.Millisecond
	// yieldAfter is how long this member may differ from the server before it yields.
	yieldAfter = 2 * time.Second
)

// news is what the others and the server say of terms that were not installed here.
type news struct {
	me    *Standing
	peers roster.Notes[peerNews]
	// unopposed is when this member's term was last not overruled by the server's.
	unopposed time.Duration
	// slowest is the player that the others should go on without, or nil.
	slowest *roster.Peer
	// suspect is found late by most, and has been since suspectSince.
	suspect      *roster.Peer
	suspectSince time.Duration
}

type peerNews struct {
	// newer is a term that the peer has told of, until this member has reason to believe it.
	newer *term.Term
	// told is the last term that this member told the peer of.
	told proto.Stamp
}

// findSlowest looks for a player whom most of the players find late. It must be their only
// complaint, or nearly: on a network that is slow for all, leaving one out would help nobody.
// So two players are never split, and no player can have another left out.
func (n *news) findSlowest() {
	me := n.me
	var complaints [proto.MaxSeats]int
	suspect := n.suspect
	n.slowest, n.suspect, me.troubled = nil, nil, false
	if !me.Seated() || !me.term.Running() {
		return
	}
	players := me.term.Present().Count()
	for _, p := range me.Players {
		late := me.Late(p)
		if late == 0 {
			continue
		}
		me.troubled = me.troubled || p == me.roster.Self || late.Has(me.Slot())
		for slot, other := range me.Players {
			if other != p && late.Has(slot) && 2*late.Count() < players {
				complaints[slot]++
			}
		}
	}
	for slot, p := range me.Players {
		if 2*complaints[slot] > players && !n.excused(p) {
			n.suspect = p
		}
	}
	if n.suspect != suspect {
		n.suspectSince = me.roster.Now()
	}
	if n.suspect == nil {
		return
	}
	if b := me.beaconOf(n.suspect); b.SlowMachine || !b.Wide || me.roster.Since(n.suspectSince) > drainTime {
		n.slowest = n.suspect
	}
}

// drainTime is for a player whose wide input has filled their uplink to send less, and empty it.
// One of several equal lines is always the first to fill.
const drainTime = 5 * time.Second

// excused reports whether a player is late for a reason that the others share: the game's input is
// more than lines take. Each would be left out in turn.
func (n *news) excused(late *roster.Peer) bool {
	b, slowLines := n.me.beaconOf(late), 0
	for _, p := range n.me.Players {
		if n.me.beaconOf(p).SlowLine {
			slowLines++
		}
	}
	return !b.SlowMachine && (2*slowLines > n.me.term.Present().Count() || b.Wide && (!b.SlowLine || slowLines > 1))
}

// alive reports whether a player of this term can play in the next.
func (n *news) alive(p *roster.Peer) bool {
	me := n.me
	if me.term.HasForfeited(p.ID) {
		return false
	}
	if p == n.slowest || p == me.roster.Self {
		return p != n.slowest
	}
	if !me.roster.Heard(p) {
		return false
	}
	b := p.Beacon()
	if b.Term.Compare(me.term.Stamp) > 0 {
		if newer := n.peers.Of(p).newer; newer != nil && !newer.Includes(me.roster.Self.Peer) {
			return false // It has moved on without this member.
		}
	}
	startedOver := !b.Seated && b.Promised.Compare(me.term.Stamp) < 0 && b.At > me.termSince+spreadTime
	return !startedOver
}

// leader returns who should run ballots: the player alive who has been in the room longest.
// So an admin who was away is the admin again. Until the term that seated them has had time
// to reach everyone, whoever stood in goes on. One who has lagged in this match comes last,
// since an admin's own work may be what slowed them. So does one who has lost the server,
// since no newcomer can reach them, unless they are the admin and nobody waits.
func (n *news) leader() *roster.Peer {
	me := n.me
	if admin := me.Admin(); me.roster.Since(me.termSince) < tellAfter && n.alive(admin) {
		return admin
	}
	var eldest *roster.Peer
	var best uint64
	wanted := n.called()
	for slot, p := range me.Players {
		rank := uint64(p.ID)
		if me.term.InMatch() && me.term.Seats[slot].Lagged {
			rank += 1 << 32
		}
		if n.offline(p) && (wanted || p != me.Admin()) {
			rank += 1 << 33
		}
		if (eldest == nil || rank < best) && n.alive(p) {
			eldest, best = p, rank
		}
	}
	return cmp.Or(eldest, me.roster.Self)
}

func (n *news) offline(p *roster.Peer) bool {
	if ro := n.me.roster; p == ro.Self {
		return ro.Server.OfflineFor() > offlineAfter
	}
	return p.Beacon().Offline
}

// called reports whether any player calls for an admin who is online.
func (n *news) called() bool {
	for _, p := range n.me.Players {
		if p != n.me.roster.Self && p.Beacon().Calls && n.me.roster.Heard(p) {
			return true
		}
	}
	return n.me.calls()
}

// tell sends a peer this member's term, as a message of the given kind.
func (n *news) tell(p *roster.Peer, k message.Kind) {
	n.peers.Of(p).told = n.me.term.Stamp
	n.me.Send(p, k, n.me.term, nil)
}

// tellIfBehind tells a peer of this player's term, if it still plays in an older one.
func (n *news) tellIfBehind(p *roster.Peer) {
	me, b := n.me, p.Beacon()
	behind := (b.Seated || b.Held) && b.Term.Compare(me.term.Stamp) < 0
	if !behind || !p.Link.Active() || !me.roster.Heard(p) {
		return
	}
	installOnItsWay := me.term.Includes(p.Peer) && me.roster.Since(me.termSince) <= tellAfter
	if !installOnItsWay && n.peers.Of(p).told != me.term.Stamp {
		n.tell(p, message.Tell)
	}
}

// takeBelieved returns the newer term that a peer has told of, once something bears it
// out. If one member's word were enough, any player could depose the admin.
func (n *news) takeBelieved(from *roster.Peer) *term.Term {
	note := n.peers.Of(from)
	t := note.newer
	switch {
	case t == nil:
		return nil
	case !n.me.Seated() || t.Compare(n.me.term.Stamp) <= 0:
		t = nil
	case !n.borneOut(from, t.Stamp):
		return nil
	}
	note.newer = nil
	return t
}

func (n *news) borneOut(teller *roster.Peer, stamp proto.Stamp) bool {
	me := n.me
	// The leader could have that term by a ballot anyway, and so could one who has this member's promise.
	promised := slices.ContainsFunc(me.open, func(b message.OpenBallot) bool { return b.Stamp.Admin == teller.ID })
	if admin := me.Admin(); teller == admin || teller == n.leader() || promised || !n.alive(admin) {
		return true
	}
	if me.roster.Server.Agrees(stamp) && !n.outnumbersServersLobby() {
		return true
	}
	there := 0
	for _, p := range me.Players {
		if me.beaconOf(p).Term.Compare(stamp) >= 0 {
			there++
		}
	}
	return 2*there > me.term.Present().Count()
}

// outnumbersServersLobby reports whether this member's match is going on with more
// players than a lobby that the server granted to others who took it for dead. Such a
// lobby announces no result, so the match need not yield to it.
func (n *news) outnumbersServersLobby() bool {
	ours, theirs := n.me.term, n.me.roster.Server.Term()
	goingOn := ours.InMatch() && n.me.Waited() <= yieldAfter
	if !goingOn || theirs.Playing || theirs.Round != ours.Round {
		return false
	}
	lead := ours.Present().Count()
	for _, p := range theirs.Seats {
		if p.Life == 0 {
			continue
		}
		if ours.Includes(p) {
			return false
		}
		lead--
	}
	return lead > 0
}

// mustYield reports whether the server has long stood by a term that this member's can't
// become. Yielding to that is how two sides of a partition become one room again.
func (n *news) mustYield() bool {
	if !n.me.Seated() || !n.overruledByServer() {
		n.unopposed = n.me.roster.Now()
	}
	return n.me.roster.Since(n.unopposed) > yieldAfter
}

// leftBehind reports whether others may have played on without this member. Even if they have all
// gone since, the server's copy is then newer than its own state.
func (n *news) leftBehind() bool {
	ours, theirs := n.me.term, n.me.roster.Server.Term()
	if !ours.InMatch() || !theirs.Playing || theirs.Compare(ours.Stamp) <= 0 || slices.Contains(theirs.Seats, n.me.roster.Self.Peer) {
		return false
	}
	return ours.Match.Solo || len(ours.Seats) > 2
}

func (n *news) overruledByServer() bool {
	ours, self, server := n.me.term, n.me.roster.Self, &n.me.roster.Server
	theirs := server.Term()
	order := theirs.Compare(ours.Stamp)
	if !server.Online() || order == 0 || n.outnumbersServersLobby() {
		return false
	}
	if order > 0 {
		givenUpByAnother := ours.InMatch() && !theirs.Playing && theirs.Admin != self.ID
		goesOnWithoutUs := n.me.roster.ServersAdmin() != nil && !slices.Contains(theirs.Seats, self.Peer)
		return theirs.Round > ours.Round || givenUpByAnother || goesOnWithoutUs || n.leftBehind()
	}
	// The server may be behind, or just out of reach. Only a working rival counts.
	rival := n.me.roster.OtherAdmin()
	if rival == nil {
		return false
	}
	b := rival.Beacon()
	plays := b.Seated && !b.Held && b.Term == theirs.Stamp
	return plays && n.me.roster.Since(b.At) < roster.InterruptedAfter
}
