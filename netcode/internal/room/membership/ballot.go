package membership

import (
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

// How long a ballot waits for the promise of a player that it leaves out as too slow (besides
// a round trip), of a newcomer, and of a player.
const (
	slowPromiseTime     = time.Second
	newcomerPromiseTime = 2 * time.Second
	playerPromiseTime   = 6 * time.Second
)

// ballot is a proposed term, and the answers so far.
type ballot struct {
	next     *term.Term
	opened   time.Duration
	wanted   *ModeChange
	promises map[proto.Peer]*promise
	granted  bool
	// slow, if set, is a player that the term leaves out although it is heard. It promises
	// too, so that no frame that it has confirmed is undone.
	slow proto.Peer
}

func (b *ballot) voters() []proto.Peer {
	if b.slow.Life != 0 {
		return append(b.next.Players(), b.slow)
	}
	return b.next.Players()
}

type promise struct {
	message.PromiseBody
	rows []byte
}

func (l *leader) onPromise(in Incoming, p *message.PromiseBody) error {
	tooLarge := func(b message.OpenBallot) bool { return len(b.Players) > proto.MaxSeats }
	if len(p.Open) > proto.MaxSeats || slices.ContainsFunc(p.Open, tooLarge) {
		return term.ErrImpossible
	}
	if b := l.ballot; b != nil && b.next.Stamp == in.Stamp && slices.Contains(b.voters(), in.From.Peer) {
		b.promises[in.From.Peer] = &promise{*p, in.Blob}
	}
	return nil
}

// count returns the ballot's term if it has carried. It needs every promise, since each
// of its players may have confirmed frames that nobody else has.
func (l *leader) count() *installation {
	me, b := l.me, l.ballot
	players := b.next.Players()
	if slices.ContainsFunc(players, func(p proto.Peer) bool { return b.promises[p] == nil }) {
		l.expelSilent()
		return nil
	}
	if l.awaitsSlow() {
		return nil
	}
	electorates := b.electorates(me.term)
	outvoted := slices.ContainsFunc(electorates, func(e []proto.Peer) bool { return !l.majority(players, e) })
	if outvoted && !b.granted && !l.givingUp() {
		if !l.news.leftBehind() {
			l.reporter.claim(b.next, electorates)
		}
		return nil
	}
	return l.carry()
}

func (l *leader) awaitsSlow() bool {
	b, ro := l.ballot, l.me.roster
	return b.slow.Life != 0 && b.promises[b.slow] == nil && ro.Since(b.opened) < slowPromiseTime+ro.Peer(b.slow).Link.RTT()
}

// electorates returns the sets of players that could be going on elsewhere: that of the
// base, and that of any later ballot that a voter promised in, unless its leader is here
// and so is known not to have installed it. The new term must outvote each of them.
func (b *ballot) electorates(base *term.Term) [][]proto.Peer {
	players := b.next.Players()
	electorates := [][]proto.Peer{base.Players()}
	for _, p := range players {
		for _, open := range b.promises[p].Open {
			leaderHere := slices.ContainsFunc(players, func(p proto.Peer) bool {
				return p.ID == open.Stamp.Admin && slices.Contains(open.Players, p)
			})
			if open.Stamp.Compare(base.Stamp) > 0 && !leaderHere {
				electorates = append(electorates, open.Players)
			}
		}
	}
	return electorates
}

// majority reports whether a side is more than half of an electorate, which no other side
// can then be. Those who left this member's side with a goodbye can help no rival, and
// so don't count.
func (l *leader) majority(side, electorate []proto.Peer) bool {
	lead := 0
	for _, voter := range electorate {
		if p := l.me.roster.Find(voter); slices.Contains(side, voter) {
			lead++
		} else if p == nil || !l.abstains(p) {
			lead--
		}
	}
	return lead > 0
}

func (l *leader) abstains(p *roster.Peer) bool {
	t := l.me.term
	return *l.abstain.Of(p) || t.HasForfeited(p.ID) && *l.resigned.Of(p) == t.Round
}

// givingUp reports whether the ballot only retreats to a lobby, with no server to ask.
// That announces no result, and so needs nobody's leave.
func (l *leader) givingUp() bool {
	me := l.me
	if me.roster.Server.Online() || l.ballot.next.InMatch() {
		return false
	}
	return me.term.InMatch() || me.Waited() >= GiveUpAfter
}

// expelSilent stops waiting for overdue promises.
func (l *leader) expelSilent() {
	me, b := l.me, l.ballot
	for _, p := range b.next.Players() {
		limit := playerPromiseTime
		if !me.term.Includes(p) {
			limit = newcomerPromiseTime
		}
		if b.promises[p] == nil && me.roster.Since(b.opened) > limit {
			l.seating.expel(me.roster.Peer(p), "its promise is overdue")
		}
	}
}

// carry sends the ballot's term to its players, and returns it.
func (l *leader) carry() *installation {
	ro, b := l.me.roster, l.ballot
	order := &installation{term: b.next}
	if b.next.InMatch() && !l.gatherFrames(&order.Start) {
		return nil
	}
	for slot, seat := range b.next.Seats {
		p := b.promises[seat.Peer]
		if p == nil {
			continue
		}
		var rows []byte
		if b.next.InMatch() {
			rows = l.me.room.Log().RowsFrom(p.Known)
		}
		if l.send(ro.Peer(seat.Peer), order, rows); !p.Served {
			order.Unserved.Add(slot)
		}
	}
	return order
}

// gatherFrames takes into the log the most frames that any voter knows, and starts the
// term there. Starting at fewer would undo what that voter has confirmed.
func (l *leader) gatherFrames(start *Start) (ok bool) {
	me, b, log := l.me, l.ballot, l.me.room.Log()
	for _, voter := range b.voters() {
		p := b.promises[voter]
		if p == nil || p.Known <= log.Known() {
			continue
		}
		if fits := log.Extend(p.rows) == nil && log.Known() == p.Known; !fits && voter != b.slow {
			l.seating.expel(me.roster.Peer(voter), "its promise has frames that don't fit")
			clear(b.promises)
			return false
		}
	}
	playsThrough := b.next.Running() && me.term.Running()
	for slot, seat := range b.next.Seats {
		if playsThrough && seat.Present() && b.promises[seat.Peer].Current {
			start.Kept.Add(slot)
		}
	}
	start.From = log.Known()
	return true
}
