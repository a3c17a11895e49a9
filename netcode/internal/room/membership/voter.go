package membership

import (
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

// voter answers ballots, this member's own among them.
type voter struct {
	me   *Standing
	news *news
	// waiting has each peer's ballot, until that peer is this member's leader.
	waiting map[*roster.Peer]*message.ProposeBody
	// halted is set if an open ballot would stop the match, so that predicting is in vain.
	halted bool
}

// reset forgets the promises, once a term has superseded them or they can seat nobody.
func (v *voter) reset(promised proto.Stamp) {
	v.me.promised, v.me.open, v.halted = promised, nil, false
}

// checkProposal guards against a ballot that no sound leader opens.
func (v *voter) checkProposal(from *roster.Peer, p *message.ProposeBody) error {
	if v.me.Check(p.Base) != nil || v.me.Check(p.Next) != nil {
		return term.ErrImpossible
	}
	followsBase := p.Next.Round == p.Base.Round && p.Next.Compare(p.Base.Stamp) > 0
	self := v.me.roster.Self
	concernsUs := p.Next.Includes(self.Peer) || p.Next.TooSlow(self.ID)
	if !followsBase || !concernsUs || p.Next.Admin != from.ID {
		return term.ErrImpossible
	}
	return nil
}

func (v *voter) answerAll() {
	if len(v.waiting) == 0 || v.me.term == nil {
		return
	}
	v.answer(v.me.roster.Self)
	for _, p := range v.me.roster.Others() {
		v.answer(p)
	}
}

// answer promises in a peer's ballot, once that peer is this member's leader. Promising
// only upwards is what keeps a voter from counting for two rival terms unnoticed.
func (v *voter) answer(from *roster.Peer) {
	switch p, ours := v.waiting[from], v.me.term.Stamp; {
	case p == nil:
	case p.Base.Compare(ours) < 0 || p.Next.Compare(v.me.promised) <= 0:
		delete(v.waiting, from) // The leader learns why from this member's beacon.
	case p.Base.Stamp == ours && v.isLedBy(from):
		delete(v.waiting, from)
		v.promise(from, p)
	}
}

func (v *voter) isLedBy(p *roster.Peer) bool {
	if v.me.Seated() {
		return v.news.leader() == p
	}
	return v.me.ReadyForSeat() && v.me.followed == p
}

func (v *voter) promise(leader *roster.Peer, proposal *message.ProposeBody) {
	me, next := v.me, proposal.Next
	me.roster.Trace.Addf("ballot %s: promised", stampText(next.Stamp))
	// From here on, what the promise says of Known stays true.
	me.hold()
	me.promised, v.halted = next.Stamp, v.halted || !next.Running()
	// A leader's new ballot shows that its last one is over.
	v.me.open = slices.DeleteFunc(v.me.open, func(b message.OpenBallot) bool { return b.Stamp.Admin == next.Admin })
	reply := message.PromiseBody{Open: v.me.open, Served: me.servedBy == leader}
	var rows []byte
	if me.term.InMatch() {
		log := me.room.Log()
		reply.Known, reply.Current = log.Known(), log.Current()
		rows = log.RowsFrom(proposal.Known)
	}
	me.roster.Post(leader, message.Encode(message.Promise, next.Stamp, reply, rows))
	v.me.open = append(v.me.open, message.OpenBallot{Stamp: next.Stamp, Players: next.Players()})
}

// side returns the players whom this member has not agreed to go on without. Only they
// may count it out when it leaves: any other could be outvoted by its last promise.
func (v *voter) side() (side []proto.ID) {
	if !v.me.Seated() {
		return nil
	}
	for _, p := range v.me.Players {
		drops := func(b message.OpenBallot) bool {
			return b.Stamp.Admin != v.me.roster.Self.ID && !slices.Contains(b.Players, p.Peer)
		}
		if !slices.ContainsFunc(v.me.open, drops) {
			side = append(side, p.ID)
		}
	}
	return side
}
