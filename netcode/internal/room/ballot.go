package room

import (
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// A ballot leads from one term to the next:
//
//  1. The leader proposes a term to those who would play in it.
//  2. Each promises to take part in no older ballot, stops confirming frames, and
//     says how many it has, with their inputs.
//  3. With every promise, and either a majority or the server's grant, the leader
//     installs the term at the highest of those frames, and forwards the inputs
//     that each lacks. So nothing that any of them has confirmed is undone.

// promisedRows is how many rows a promise carries. Players are never further apart
// than two windows and two input delays.
const promisedRows = 128

// election is a member's part in ballots.
type election struct {
	// promised is the highest ballot that this member has answered.
	promised proto.Stamp
	// held is set from a promise to the next install, and since is when that began.
	// halted also stops prediction.
	held, halted bool
	since        time.Duration
	// doubts are the ballots that this member promised in and has not seen end.
	doubts []doubt

	// ballot is the one that this member leads.
	ballot *ballot
	wish   *wish
	seats  []seat // scratch space
}

// doubt is a term that may have been installed without this member's knowledge.
type doubt struct {
	Stamp   proto.Stamp  `json:"stamp"`
	Players []proto.Peer `json:"players"`
}

type ballot struct {
	next     *term
	opened   time.Duration
	wish     *wish
	promises map[proto.Peer]*promise
	granted  bool
}

type proposal struct {
	Base *term `json:"base"`
	Next *term `json:"next"`
}

type promise struct {
	Known wire.Frame `json:"known"`
	// Current is set if the sender has been playing in the proposal's base.
	Current bool    `json:"current"`
	Doubts  []doubt `json:"doubts"`
	// Served is set if the sender has had the chat and the table from this leader.
	Served bool `json:"served"`
	rows   []byte
}

type installation struct {
	Term *term      `json:"term"`
	From wire.Frame `json:"from"`
	// Kept has the slots whose inputs past From still stand.
	Kept uint8 `json:"kept"`
}

func (e *election) involves(p proto.Peer) bool {
	return e.ballot != nil && e.ballot.next.slotOf(p) >= 0
}

func (c *core) propose(next *term) {
	next.Number = c.highestNumber() + 1
	c.election.ballot = &ballot{next: next, opened: c.now, wish: c.election.wish, promises: map[proto.Peer]*promise{}}
	message := encodeMessage(kindPropose, next.Stamp, proposal{Base: c.term, Next: next}, nil)
	for _, p := range next.present() {
		c.post(c.peer(p), message)
	}
}

// highestNumber returns that of the highest term or ballot that this member knows of.
func (c *core) highestNumber() uint32 {
	const maxLeap = 1000 // so that a peer can't use the numbers up
	n := max(c.term.Number, c.election.promised.Number, c.server.room.Term.Number)
	if b := c.election.ballot; b != nil {
		n = max(n, b.next.Number)
	}
	for _, p := range c.peers {
		if b := c.beaconOf(p); c.term.slotOf(p.Peer) >= 0 || b.aspires {
			n = max(n, min(b.promised.Number, n+maxLeap))
		}
	}
	return min(n, proto.MaxStamp-1)
}

func (c *core) onPropose(in incoming, p *proposal) error {
	if c.checkTerm(p.Base) != nil || c.checkTerm(p.Next) != nil || p.Next.Admin != in.from.ID ||
		p.Next.slotOf(c.self.Peer) < 0 || p.Next.Compare(p.Base.Stamp) <= 0 || p.Next.Round != p.Base.Round {
		return errBadTerm
	}
	in.from.proposal = p
	c.hear(in.from, p.Base)
	return nil
}

func (c *core) answerProposals() {
	c.answer(c.self)
	for _, p := range c.peers {
		c.answer(p)
	}
}

// answer promises in a peer's ballot, once that peer is this member's leader.
func (c *core) answer(leader *peer) {
	p := leader.proposal
	switch {
	case p == nil || c.term == nil:
	case p.Base.Compare(c.term.Stamp) < 0 || p.Next.Compare(c.election.promised) <= 0:
		leader.proposal = nil // The leader learns why from this member's beacon.
	case p.Base.Stamp == c.term.Stamp && (c.seated && c.leader() == leader || c.aspires() && c.following.host == leader):
		leader.proposal = nil
		c.promise(leader, p.Next)
	}
}

func (c *core) promise(leader *peer, next *term) {
	e := &c.election
	c.hold()
	e.promised, e.halted = next.Stamp, e.halted || !next.running()
	// A leader's new ballot shows that its last one is over.
	e.doubts = slices.DeleteFunc(e.doubts, func(d doubt) bool { return d.Stamp.Admin == next.Admin })
	reply := promise{Doubts: e.doubts, Served: c.chat.via == leader}
	if c.term.Match != nil {
		s := c.match.session
		reply.Known, reply.Current = s.Known(), c.match.current(c.term)
		reply.rows = s.AppendRows(nil, max(s.Oldest(), reply.Known-promisedRows), reply.Known)
	}
	c.post(leader, encodeMessage(kindPromise, next.Stamp, reply, reply.rows))
	e.doubts = append(e.doubts, doubt{next.Stamp, next.present()})
}

// side returns the players whom this member has not agreed to go on without. Only they
// may count it out when it leaves: any other could be outvoted by its last promise.
func (c *core) side() (side []proto.ID) {
	if !c.seated {
		return nil
	}
	for _, p := range c.players {
		dropped := func(d doubt) bool { return d.Stamp.Admin != c.self.ID && !slices.Contains(d.Players, p.Peer) }
		if !slices.ContainsFunc(c.election.doubts, dropped) {
			side = append(side, p.ID)
		}
	}
	return side
}

// hold stops this member from confirming or starting anything until the next install.
func (c *core) hold() {
	if e := &c.election; !e.held {
		e.held, e.since = true, c.now
	}
	if c.term.Match != nil {
		c.match.session.Hold()
	}
}

func (c *core) onPromise(in incoming, p *promise) error {
	if len(p.Doubts) > proto.MaxSeats || slices.ContainsFunc(p.Doubts, func(d doubt) bool { return len(d.Players) > proto.MaxSeats }) {
		return errBadTerm
	}
	if b := c.election.ballot; b != nil && b.next.Stamp == in.stamp && b.next.slotOf(in.from.Peer) >= 0 {
		p.rows, b.promises[in.from.Peer] = in.blob, p
	}
	return nil
}

// count installs the ballot's term if it has carried.
func (c *core) count(b *ballot) {
	players := b.next.present()
	if len(b.promises) < len(players) {
		c.expelSilent(b)
		return
	}
	// Any set of players that may have been installed could be going on elsewhere,
	// unless its leader is here. The new term must outvote each of them.
	electorates := [][]proto.Peer{c.term.present()}
	for _, p := range players {
		for _, d := range b.promises[p].Doubts {
			leaderHere := slices.ContainsFunc(players, func(p proto.Peer) bool { return p.ID == d.Stamp.Admin && slices.Contains(d.Players, p) })
			if d.Stamp.Compare(c.term.Stamp) > 0 && !leaderHere {
				electorates = append(electorates, d.Players)
			}
		}
	}
	// Giving up announces no result, so with no server to ask it needs nobody's leave.
	givingUp := !c.server.online && b.next.Match == nil && (c.term.Match != nil || c.waited() >= patience)
	if b.granted || givingUp || !slices.ContainsFunc(electorates, func(e []proto.Peer) bool { return !c.majority(players, e) }) {
		c.carry(b)
	} else {
		c.claim(b.next, electorates)
	}
}

// majority reports whether a side is more than half of an electorate. Those who left
// this member's side with a goodbye don't count.
func (c *core) majority(side, electorate []proto.Peer) bool {
	lead := 0
	for _, voter := range electorate {
		if p := c.find(voter); slices.Contains(side, voter) {
			lead++
		} else if p == nil || !p.abstains {
			lead--
		}
	}
	return lead > 0
}

func (c *core) carry(b *ballot) {
	order := installation{Term: b.next}
	var session *rollback.Session
	if b.next.Match != nil {
		session = c.match.session
		for slot, s := range b.next.Seats {
			p := b.promises[s.Peer]
			if p == nil {
				continue
			}
			if p.Known > session.Known() && (session.Supply(p.rows, c.match.current(c.term)) != nil || session.Known() != p.Known) {
				c.expel(c.peer(s.Peer))
				b.promises = map[proto.Peer]*promise{}
				return
			}
			if p.Current && b.next.running() && c.term.running() {
				order.Kept |= 1 << slot
			}
		}
		order.From = session.Known()
	}
	c.election.ballot = nil
	for _, p := range b.next.present() {
		var rows []byte
		if session != nil {
			rows = session.AppendRows(nil, min(max(b.promises[p].Known, session.Oldest()), order.From), order.From)
		}
		to := c.peer(p)
		to.viewer.plays = to.viewer.plays && b.promises[p].Served
		c.order(to, &order, rows)
	}
	c.install(&order, nil)
	if c.election.wish == b.wish {
		c.election.wish = nil
	}
}

func (c *core) order(to *peer, order *installation, rows []byte) {
	if to != c.self {
		c.post(to, encodeMessage(kindInstall, order.Term.Stamp, order, rows))
	}
}

// decree starts or finishes a match. It needs no ballot: the players stay the same,
// and they have all just agreed to it.
func (c *core) decree(next term, reason string) {
	next.Round, next.Number = next.Round+1, c.highestNumber()+1
	next.Reason, next.Countdown = reason, false
	order := installation{Term: &next}
	for _, p := range c.players {
		c.order(p, &order, nil)
	}
	c.install(&order, nil)
}

func (c *core) onInstall(in incoming, order *installation) error {
	t := order.Term
	if c.checkTerm(t) != nil || t.Admin != in.from.ID || t.slotOf(c.self.Peer) < 0 {
		return errBadTerm
	}
	if c.term == nil || t.Compare(c.term.Stamp) < 0 || t.Stamp == c.term.Stamp && c.inOffice() {
		return nil
	}
	promised := t.Compare(c.election.promised)
	if promised == 0 || promised > 0 && c.seated && c.admin() == in.from {
		c.install(order, in.blob)
	} else {
		c.hear(in.from, t)
	}
	return nil
}
