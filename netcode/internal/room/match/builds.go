package match

import (
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/mend"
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
func (m *Match) callOff(slot int) {
	if m.Agreed() > 0 || m.info.Void {
		return
	}
	info := *m.info
	info.Void = true
	builds, reason := m.builds(), term.Reason{Code: term.StartDiffers}
	if older, differ := mend.Older(&builds, slot, m.me.Slot()); differ {
		reason.Code, slot = term.OtherBuild, older
	}
	reason.Name = m.me.NameOf(m.me.Player(slot).ID)
	m.members.ChangeMode(membership.ModeChange{Mode: term.Playing, Reason: reason, Match: &info})
}

func (m *replica) builds() (bySlot [proto.MaxSeats]proto.Build) {
	for slot, p := range m.me.Players {
		bySlot[slot] = p.Listed().Build
	}
	return bySlot
}
