package rollback

import (
	"bytes"
	"math/bits"
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// progressWait is for how many seconds the start waits for a player's progress.
const progressWait = 30

// Continuation says how a match goes on from a save. Replays store it.
type Continuation struct {
	// Sum is that of the packed state, which the peer in the slot Holder sends.
	Sum    uint64 `json:"sum,string"`
	Holder int    `json:"holder"`
	// Number is that of the next frame.
	Number Frame `json:"number"`
	// Playing has the seats that were played as it was saved, and Taken those that ever were.
	Playing uint8 `json:"playing"`
	Taken   uint8 `json:"taken"`
	// Starters is by slot.
	Starters []Starter `json:"starters"`
}

// Fits reports whether each starter has a seat of their own, among so many. Only a drop-in match may have vacant ones.
func (c *Continuation) Fits(seats int, dropIn bool) bool {
	var taken uint8
	for _, s := range c.Starters {
		if s.Seat < 0 || s.Seat >= seats || taken>>s.Seat&1 != 0 {
			return false
		}
		taken |= 1 << s.Seat
	}
	return (dropIn || len(c.Starters) == seats) && c.Holder >= 0 && c.Holder < len(c.Starters) && c.Number >= 0 && c.Number <= wire.MaxFrame/2
}

// Starter is who takes a seat of a saved match.
type Starter struct {
	Seat     int     `json:"seat"`
	Name     string  `json:"name"`
	Computer bool    `json:"computer"`
	Choices  [][]int `json:"choices"`
}

// Order is a command, as a step is given it.
type Order struct {
	Seat int
	Data []byte
}

// keepsBooks reports whether the match's players send extras.
func (m *Machine) keepsBooks() bool { return m.Commands || m.Progress || m.Continued != nil }

func (m *Machine) newBooks() *Books {
	b := &Books{Waiting: m.Progress && m.Handed == nil || m.Continued != nil}
	if m.DropIn {
		b.wanted = m.Starters
	}
	for slot, data := range m.Handed {
		b.Accounts[slot] = Account{Handed: true, Read: true, Origin: Sum(data), Progress: data}
	}
	return b
}

// open returns books that this world may change.
func (w *World) open() *Books {
	w.Books = new(*w.Books)
	return w.Books
}

// land takes a row's extras into the books and the step. It reports whether the frame is to be played.
func (w *World) land(row Row, step *Step) bool {
	present, news := w.machine.Present(row), false
	for _, e := range row.Extras {
		switch {
		case e.Kind == lineupKind:
			w.open().wanted, news = e.lineup, true
		case e.Kind == Progress && w.lacksProgress(e.Slot):
			a := &w.open().Accounts[e.Slot]
			*a, news = Account{Commands: a.Commands, Handed: true, Key: w.wanted(e.Slot).Key, Origin: Sum(e.Data), Progress: e.Data}, true
		case e.Kind == Save && w.lacksSave() && Sum(e.Data) == w.machine.Continued.Sum:
			w.load(e.Data)
		case e.Kind == Save && w.lacksSave(): // Its holder has started anew, without it.
			present &^= 1 << e.Slot
		}
	}
	if w.Books.Waiting {
		if news = w.start(present, step.Frame); !news {
			return false
		}
	}
	if w.Lineup != nil {
		w.seat(w.machine.Slots, w.nextLineup(news), step)
	}
	step.Number, step.Orders, step.Read, step.Replaced = step.Frame+w.Books.Skew, step.Orders[:0], 0, 0
	for _, e := range row.Extras {
		if e.Kind == Command && w.obeys(e, present) {
			w.open().Accounts[e.For].Commands++
			step.Orders = append(step.Orders, Order{int(w.SeatOf[e.For]), e.Data})
		}
	}
	for slot, seat := range w.SeatOf[:w.machine.Slots] {
		step.Progress[seat] = w.progressOf(slot)
	}
	return true
}

// Present returns a bit for each slot that has input in a row.
func (m *Machine) Present(row Row) (slots uint8) {
	for slot := range m.Slots {
		slots |= row.Cells[slot*(1+m.InputBytes)] & byte(Present) << slot
	}
	return slots
}

// wanted returns who is to play a slot.
func (w *World) wanted(slot int) *Person {
	if w.Lineup == nil {
		return w.machine.Starters.In(slot)
	}
	return w.Books.wanted.In(slot)
}

func (w *World) lacksSave() bool { return w.machine.Continued != nil && !w.Books.loaded }

func (w *World) lacksProgress(slot int) bool {
	return w.machine.Progress && !w.wanted(slot).Computer && !w.Books.Accounts[slot].isOf(w.wanted(slot))
}

func (a *Account) isOf(p *Person) bool { return a.Handed && a.Key == p.Key && !p.Computer }

// progressOf returns nil unless that of whoever has the slot has landed.
func (w *World) progressOf(slot int) []byte {
	if a := &w.Books.Accounts[slot]; a.isOf(w.machine.Who(w, slot)) {
		return a.Progress
	}
	return nil
}

func (w *World) load(packed []byte) {
	data, err := wire.Unpack(packed, MaxStateBytes)
	if err == nil {
		err = w.State.Decode(data)
	}
	if err != nil {
		panic("the saved match does not load: " + err.Error())
	}
	w.open().loaded = true
}

// start ends the wait, if it can.
func (w *World) start(present uint8, frame Frame) bool {
	m, c := w.machine, w.machine.Continued
	if w.lacksSave() {
		if present>>c.Holder&1 == 0 {
			w.Over, w.OverAt = ByAgreement, frame
		}
		return false
	}
	for slot := range m.Slots {
		if present>>slot&1 != 0 && w.lacksProgress(slot) && frame < Frame(progressWait*m.TickRate) {
			return false
		}
	}
	b := w.open()
	if b.Waiting, b.Skew = false, -frame; c != nil {
		b.Skew += c.Number
		w.recallLineup(c)
		return true
	}
	var progress [MaxSlots][]byte
	for slot := range m.Slots {
		progress[slot], b.Accounts[slot].Read = w.progressOf(slot), b.Accounts[slot].isOf(m.Starters.In(slot))
	}
	w.State.CopyFrom(m.StartWith(progress))
	return true
}

// recallLineup has a drop-in match know who its saved state takes to be playing.
func (w *World) recallLineup(c *Continuation) {
	if w.Lineup == nil {
		return
	}
	people := w.Lineup.people
	for slot, seat := range w.SeatOf[:w.machine.Slots] {
		if people[slot].Playing = c.Playing>>seat&1 != 0; c.Taken>>seat&1 == 0 || slot >= len(c.Starters) {
			people[slot].Key = Key{Local: 1} // Nobody has this key, so whoever comes is new.
		}
	}
	w.Lineup = NewLineup(people)
}

// nextLineup returns those who can play now, or nil if there is no news of that.
func (w *World) nextLineup(news bool) *Lineup {
	if !news {
		return nil
	}
	people := w.Books.wanted.people
	for slot := range w.machine.Slots {
		if now := w.Lineup.In(slot); w.machine.Handed == nil && w.lacksProgress(slot) && (!now.Playing || now.Key != people[slot].Key) {
			people[slot].Playing = false
		}
	}
	return NewLineup(people)
}

// obeys reports whether a command is the next of a slot that is played, and comes from that
// slot. A computer's must come from the lowest slot that is present.
func (w *World) obeys(e Extra, present uint8) bool {
	from, p := e.For, w.machine.Who(w, e.For)
	if p.Computer {
		from = bits.TrailingZeros8(present)
	}
	return p.Playing && e.Slot == from && e.Number == w.Books.Accounts[e.For].Commands+1
}

// note records what a step has done with the players' progress.
func (w *World) note(step *Step) {
	for slot, seat := range w.SeatOf[:w.machine.Slots] {
		a := &w.Books.Accounts[slot]
		read := step.Read>>seat&1 != 0 && !a.Read && !a.Changed
		replaced := step.Replaced>>seat&1 != 0 && !bytes.Equal(a.Progress, step.Progress[seat])
		if (read || replaced) && a.isOf(w.machine.Who(w, slot)) {
			a = &w.open().Accounts[slot]
			a.Read, a.Changed, a.Progress = a.Read || read, a.Changed || replaced, slices.Clip(step.Progress[seat])
		}
	}
}

// Number returns what the rules know the frame after so many by.
func (w *World) Number(frame Frame) Frame {
	if w.Books == nil {
		return frame
	}
	return frame + w.Books.Skew
}

// Waiting reports whether the rules have yet to start.
func (w *World) Waiting() bool { return w.Books != nil && w.Books.Waiting }
