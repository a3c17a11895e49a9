package match

import (
	"errors"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
)

// input is this player's hand on a match: what they press, and what they ask of the referee.
type input struct {
	match   *Match
	control rollback.Control
	// swapFrom is the seat that they had when they asked to swap.
	swapFrom int
	datagram []byte
}

func (in *input) advance() (next time.Duration) {
	m := in.match
	if in.control.Swap() >= 0 && m.me.Seated() && in.confirmedSeat() != in.swapFrom {
		in.control &= rollback.WantsStop // The swap has been made.
	}
	m.session.SetControl(in.control)
	next = m.session.Advance(m.roster.Now(), in.read, in.send)
	m.lateness.count(m.roster.Now(), time.Second/time.Duration(m.machine.TickRate), m.session.Late())
	return next
}

func (in *input) read(buf []byte) []byte {
	m := in.match
	return m.game.Read(buf, m.session.World().State, m.seatOf(m.slot))
}

func (in *input) send(slot int, packet []byte) (sent bool) {
	in.datagram = append(append(in.datagram[:0], message.InputDatagram), packet...)
	return in.match.me.Player(slot).Link.Latest(in.datagram)
}

func (in *input) confirmedSeat() int {
	return int(in.match.session.ConfirmedWorld().SeatOf[in.match.me.Slot()])
}

// askToSwap asks for a seat, or with -1 withdraws that.
func (in *input) askToSwap(seat int) error {
	m := in.match
	if seat < 0 {
		in.control &= rollback.WantsStop
		return nil
	}
	for slot, p := range m.me.Players {
		if m.seatOf(slot) == seat && p != m.roster.Self {
			in.control, in.swapFrom = in.control&rollback.WantsStop|rollback.SwapWith(slot), in.confirmedSeat()
			return nil
		}
	}
	return errors.New("you can swap only with another person who is playing")
}

// Asks returns whether a slot asks to stop the match, and the seat that it asks to swap
// into, or -1.
func (m *Match) Asks(slot int) (stop bool, seat int) {
	control := m.session.Control(slot)
	if slot == m.me.Slot() {
		control = m.input.control
	}
	if other := control.Swap(); other < len(m.me.Term().Seats) {
		return control&rollback.WantsStop != 0, m.seatOf(other)
	}
	return control&rollback.WantsStop != 0, -1
}
