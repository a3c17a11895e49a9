package match

import (
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// otherStart is the request of a player whose world before frame 0 is not the admin's.
const otherStart ui.Action = "other-start"

// startsApart reports whether that is so for this player, who then plays no frame.
func (m *Match) startsApart() bool {
	return m.me.Seated() && m.Confirmed() == 0 && m.start != m.info.Start
}

// callOff has the admin end such a match. Nothing has been played, so nobody gains by it.
func (m *Match) callOff(by *roster.Peer) {
	if m.Agreed() > 0 || m.info.Void {
		return
	}
	info := *m.info
	info.Void = true
	reason, found := m.otherBuild(m.roster.Self, by)
	if !found {
		reason = term.Reason{Code: term.StartDiffers, Name: m.me.NameOf(by.ID)}
	}
	m.members.ChangeMode(membership.ModeChange{Mode: term.Playing, Reason: reason, Match: &info})
}

// otherBuild returns the reason for which two players differ, if their builds do.
func (m *Match) otherBuild(a, b *roster.Peer) (_ term.Reason, found bool) {
	if b.Listed().Build.Precedes(a.Listed().Build) {
		a, b = b, a
	}
	return term.Reason{Code: term.OtherBuild, Name: m.me.NameOf(a.ID)}, a.Listed().Build.Precedes(b.Listed().Build)
}

// buildsExplain looks for that among the players of a poll. One who found their own state damaged
// has another excuse.
func (m *Match) buildsExplain(p *poll) (_ term.Reason, found bool) {
	for slot, player := range m.me.Players {
		if v := p.votes[slot]; !p.damaged.Has(slot) || v.Mended || v.Lost {
			continue
		}
		if reason, found := m.otherBuild(player, m.me.Player(p.donor)); found {
			return reason, true
		}
	}
	return term.Reason{}, false
}
