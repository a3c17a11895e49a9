package match

import (
	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// wishes is what the players have said that they ask of each other: to stop, or to swap seats.
type wishes struct {
	said roster.Notes[message.WishBody]
}

func (w *wishes) onWish(in membership.Incoming, wish *message.WishBody) error {
	*w.said.Of(in.From) = *wish
	return nil
}

// changed forgets the wishes of those who are out. They come back with none.
func (w *wishes) changed(ro *roster.Roster, me *membership.Standing) {
	for _, p := range ro.Others() {
		if !me.Seated() || !me.Term().Includes(p.Peer) {
			*w.said.Of(p) = message.WishBody{}
		}
	}
}

// of returns whether a slot asks to stop the match, and the seat that it asks to swap into, or -1.
func (w *wishes) of(m *Match, slot int) (stop bool, seat int) {
	me := m.me
	var control rollback.Control
	switch p := me.Player(slot); {
	case p == nil:
	case !me.Seated():
		control = m.session.Inputs.Control(slot)
	case p == m.roster.Self:
		control = m.input.control
	case w.said.Of(p).Seed == m.Seed():
		control = rollback.Control(w.said.Of(p).Control)
	}
	if other := control.Swap(); other < len(me.Term().Seats) {
		return control&rollback.WantsStop != 0, m.seatOf(other)
	}
	return control&rollback.WantsStop != 0, -1
}

// allStop reports whether every player asks to stop.
func (w *wishes) allStop(m *Match) bool {
	if m.input.control&rollback.WantsStop == 0 {
		return false
	}
	for slot := range m.me.Players {
		if stop, _ := w.of(m, slot); !stop {
			return false
		}
	}
	return true
}

// decline has the player of a seat withdraw what they ask of this one.
func decline(m *Match, seat int) error {
	for slot, p := range m.me.Players {
		if m.seatOf(slot) == seat && p != m.roster.Self {
			m.me.Send(p, message.Request, message.RequestBody{Do: ui.Decline, Seed: m.Seed()}, nil)
			return nil
		}
	}
	return words.Error("command.seat-empty")
}

func onDeclined(m *Match, in membership.Incoming) {
	left := m.input.control &^ rollback.WantsStop
	if left.Swap() == in.Slot {
		left = 0
	}
	if left != m.input.control {
		m.input.ask(left)
		m.roster.Notices.Add(notice.Notice{Kind: notice.Declined, Name: m.me.NameOf(in.From.ID)})
	}
}
