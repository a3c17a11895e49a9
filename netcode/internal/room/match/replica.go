package match

import (
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// replica is the simulation of a match, and what it was started from. The parts of a [Match] work on it.
type replica struct {
	member
	game    *Game
	info    *term.Match
	setup   netcode.Setup
	machine *rollback.Machine
	session *rollback.Session
	history history
	// loads counts the times that a peer's state has replaced this one's.
	loads  int
	cached cachedSnapshot

	// slot is the own one that it has last played, or -1. slots has its companions' too, and
	// seats is those of that term.
	slot    int
	slots   term.Slots
	seats   term.Seats
	startAt time.Duration
}

// supply is the session's rollback.Config.Supply. Only a machine's first player has progress.
func (m *replica) supply(kind rollback.Kind, slot int) []byte {
	switch {
	case kind == rollback.Save:
		return m.game.Saved
	case slot == m.slot && m.game.Progress != nil:
		return m.game.Progress.Load()
	}
	return nil
}

func (m *replica) over() bool { return m.session.ConfirmedWorld().Over != rollback.NotOver }

// ended reports whether there is nothing more to play.
func (m *replica) ended() bool { return m.over() || m.info.Void }

// load replaces the confirmed past with a peer's. On an error nothing has changed.
func (m *replica) load(saved rollback.Saved) (rollback.Change, error) {
	m.session.Settle()
	own := m.session.Sums.Had(saved)
	change, err := m.session.Load(saved)
	if err == nil {
		m.loads++
		m.history.vouching.ledger.Trouble()
	}
	if err == nil && (change.Frame != 0 || !own) {
		m.history.vouching.ledger.Borrow()
	}
	return change, err
}

// Seed tells matches apart.
func (m *replica) Seed() uint64 { return m.info.Seed }

// Confirmed counts the frames that rest on no prediction.
func (m *replica) Confirmed() wire.Frame { return m.session.Confirmed() }

// Agreed counts those whose checksum every player has matched.
func (m *replica) Agreed() wire.Frame { return m.session.Sums.Base().Frame }

// Frames returns how many of the match's frames stand for so many at 60 Hz.
func (m *replica) Frames(at60Hz wire.Frame) wire.Frame { return m.machine.Frames(at60Hz) }

// seatOf returns the seat that a slot plays now, or -1 for that slot.
func (m *replica) seatOf(slot int) int {
	if slot < 0 {
		return -1
	}
	return int(m.session.World().SeatOf[slot])
}

// undoDamage simulates again from the last agreed state. If that is damaged too, only a vote can help.
func (m *replica) undoDamage() {
	m.session.Settle()
	_, _ = m.session.Resimulate()
}

// soundState returns the confirmed state, without any damage since this player voted.
func (m *replica) soundState() rollback.Saved {
	m.undoDamage()
	return m.session.Save()
}
