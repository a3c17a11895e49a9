package match

import (
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

const (
	// maxStrikes is how many resyncs may fail in a row before the match is given up.
	maxStrikes = 3
	// A player may cause as many, and one more for each faultEvery frames, before they forfeit.
	faultEvery = 5 * 60 * 60
	// holdFrames is how long play must stay in step for a resync to have succeeded.
	holdFrames = 600
)

// callResync is for the admin, who gives the term's record of the match and any slots that are at
// fault. A resync that is needed soon after the last shows that that failed.
func (m *replica) callResync(info term.Match, reason term.Reason, faulty term.Slots) {
	frame := m.Confirmed()
	switch soon := info.Resyncs > 0 && frame-info.ResyncAt < m.Frames(holdFrames); {
	case !soon:
		info.Strikes = 0
	case reason.Code != term.ResyncAsked:
		info.Strikes++
	}
	for slot := range faulty.All {
		info.Faults[slot]++
	}
	exhausted := info.Strikes >= maxStrikes
	switch slot := culprit(&info.Faults); {
	case slot >= 0 && m.me.Player(slot) != nil && (exhausted || info.Faults[slot] > maxStrikes+int(frame/m.Frames(faultEvery))):
		id := m.me.Player(slot).ID
		info.Strikes, info.Faults[slot] = 0, 0
		m.forfeit(info, id, term.Reason{Code: term.Damaged, Name: m.me.NameOf(id)})
	case exhausted:
		info.Void, reason.Failures = true, info.Strikes
		m.members.ChangeMode(membership.ModeChange{Mode: term.Playing, Reason: reason, Match: &info})
	default:
		info.Resyncs, info.ResyncAt = info.Resyncs+1, frame
		m.members.ChangeMode(membership.ModeChange{Mode: term.Resyncing, Reason: reason, Match: &info})
	}
}

// culprit returns the slot that has caused nearly all the resyncs, and several, or -1. A game that is
// not deterministic damages everyone.
func culprit(faults *[proto.MaxSeats]int) int {
	total := 0
	for _, n := range faults {
		total += n
	}
	return slices.IndexFunc(faults[:], func(n int) bool { return n > 1 && n > 2*(total-n) })
}
