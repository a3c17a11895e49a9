package membership

import (
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

// claimEvery is how often a claim is repeated while it stands.
const claimEvery = 150 * time.Millisecond

// reporter keeps the server told where this member stands, and asks it for grants.
type reporter struct {
	me    *Standing
	voter *voter
	// reported is what the server has been told, if told is set.
	reported  reported
	told      bool
	claimedAt time.Duration
}

type reported struct {
	term, promised proto.Stamp
	spectates      bool
}

func (r *reporter) report() {
	me, server := r.me, &r.me.roster.Server
	now := reported{promised: me.promised, spectates: me.spectates()}
	if me.Seated() {
		now.term = me.term.Stamp
	}
	if !server.Online() || r.told && now == r.reported {
		return
	}
	r.reported, r.told = now, true
	report := &proto.Report{Side: r.voter.side(), Spectates: now.spectates}
	if me.Seated() {
		report.Term, report.Visitor = me.term.Summary(), me.term.Seats[me.Slot()].DroppedIn()
	}
	if me.role == Voter {
		report.Backs = me.promised.Admin
	}
	server.Send(proto.Live{Report: report})
}

// claim asks the server to grant a term. Its refusal is silent.
func (r *reporter) claim(next *term.Term, electorates [][]proto.Peer) {
	ro := r.me.roster
	if ro.Server.Online() && ro.Since(r.claimedAt) >= claimEvery {
		r.claimedAt = ro.Now()
		ro.Server.Send(proto.Live{Claim: &proto.Claim{Base: ro.Server.Term().Stamp, Term: *next.Summary(), Electorates: electorates}})
	}
}
