package match

import (
	"errors"

	"github.com/hindsight-netplay/hindsight/netcode/internal/save"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// CanSave reports whether the game has saves, and there is a match that has started and not ended.
func (k *Keeper) CanSave() bool {
	return k.game.Saves && k.InStep() && !k.match.ended() && !k.match.session.ConfirmedWorld().Waiting()
}

// Name returns what all saves of the match share.
func (m *Match) Name() string { return save.MatchName(m.setup) }

// Save returns the confirmed match as a file.
func (k *Keeper) Save() ([]byte, error) {
	switch {
	case !k.game.Saves:
		return nil, errors.New("this game's matches can't be saved")
	case !k.CanSave():
		return nil, errors.New("there is no running match to save")
	}
	m := k.match
	w := m.session.ConfirmedWorld()
	f := save.File{
		Header: save.Header{Game: k.game.ID, Frame: w.Number(m.Confirmed()), Setup: m.setup, Seats: make([]save.Seat, m.machine.Slots), Own: -1},
		State:  wire.Pack(w.State.Append(nil)),
	}
	for slot, seat := range w.SeatOf[:m.machine.Slots] {
		p := m.machine.Who(w, slot)
		if f.Seats[seat] = (save.Seat{Name: p.Name, Computer: p.Computer, Playing: p.Playing}); slot == m.history.harvest.slot {
			f.Own = int(seat)
		}
	}
	return f.Bytes(), nil
}
