package match

import (
	"time"

	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
)

// input is this player's hand on a match: what they press, and what they ask of the referee.
type input struct {
	match    *replica
	lateness lateness
	control  rollback.Control
	// swapFrom is the seat that they had when they asked to swap, at swapAt. stopAt is when they asked to stop.
	swapFrom       int
	swapAt, stopAt time.Duration
	datagram       []byte
}

// An unanswered request lapses, or it could be taken up once the match has turned.
const (
	swapLapses = 15 * time.Second
	stopLapses = 30 * time.Second
)

func (in *input) dropLapsed() {
	ro, left := in.match.roster, in.control
	if ro.Since(in.swapAt) > swapLapses {
		left &= rollback.WantsStop
	}
	if ro.Since(in.stopAt) > stopLapses {
		left &^= rollback.WantsStop
	}
	if left != in.control {
		in.ask(left)
		ro.Notices.Add(notice.Notice{Kind: notice.Expired})
	}
}

// advance tells the referee of a request to stop only once all have made it. The referee counts
// those who are present, and would stop the match as soon as the others dropped out.
func (in *input) advance(allStop bool) (next time.Duration) {
	m := in.match
	if in.control.Swap() >= 0 && m.me.Seated() && in.confirmedSeat() != in.swapFrom {
		in.ask(in.control & rollback.WantsStop) // The swap has been made.
	}
	control := in.control
	if !allStop {
		control &^= rollback.WantsStop
	}
	m.session.Local.SetControl(control)
	next = m.session.Advance(m.roster.Now(), in.read, in.send)
	in.lateness.count(m.roster.Now(), time.Second/time.Duration(m.machine.TickRate), m.session.Late())
	return next
}

func (in *input) read(buf []byte, slot int) []byte {
	m := in.match
	return m.game.Read(buf, m.session.World().State, m.localSeat(slot), m.seats[slot].Local)
}

func (in *input) send(slot int, packet []byte) (sent bool) {
	v := &in.match.history.vouching
	if in.datagram = append(in.datagram[:0], message.InputDatagram); v.unsent.Has(slot) {
		in.datagram = append(append(in.datagram[:0], message.VouchedDatagram), v.latest...)
	}
	in.datagram = append(in.datagram, packet...)
	if sent = in.match.me.Player(slot).Link.Latest(in.datagram); sent {
		v.unsent.Remove(slot)
	}
	return sent
}

func (in *input) confirmedSeat() int {
	return int(in.match.session.ConfirmedWorld().SeatOf[in.match.me.Slot()])
}

// askToSwap asks for a seat, or with -1 withdraws that.
func (in *input) askToSwap(seat int) error {
	m := in.match
	if seat < 0 {
		in.ask(in.control & rollback.WantsStop)
		return nil
	}
	if m.machine.Progress {
		return words.Error("command.swap-progress")
	}
	for slot, p := range m.me.Players {
		if m.seatOf(slot) == seat && p != m.roster.Self {
			in.swapFrom, in.swapAt = in.confirmedSeat(), m.roster.Now()
			in.ask(in.control&rollback.WantsStop | rollback.SwapWith(slot))
			return nil
		}
	}
	return words.Error("command.swap-first")
}

func (in *input) askToStop(stop bool) {
	if in.stopAt = in.match.roster.Now(); stop {
		in.ask(in.control | rollback.WantsStop)
	} else {
		in.ask(in.control &^ rollback.WantsStop)
	}
}

// ask changes what this player asks of the referee, and tells the other players.
func (in *input) ask(control rollback.Control) {
	if control != in.control {
		in.control = control
		in.tell()
	}
}

func (in *input) tell() {
	in.match.me.Broadcast(message.Wish, message.WishBody{Seed: in.match.Seed(), Control: uint8(in.control)})
}
