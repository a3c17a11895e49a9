package rollback

import (
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

const (
	// ringFrames is the length of the ring of inputs. It holds at most maxAhead
	// frames past other, and so at least History before it.
	ringFrames = 1024
	maxAhead   = 256
	// History is how many confirmed rows a session keeps.
	History = ringFrames - maxAhead

	never = wire.MaxFrame
)

// Inputs is the ring of rows, known and predicted, and who plays which slot in them.
type Inputs struct {
	machine *Machine
	shape   wire.Shape
	fields  wire.Fields
	at      *cursors

	rows   []byte
	extras extras
	read   [MaxSlots]Frame
	// wrong is the first frame that was simulated with a wrong prediction.
	wrong Frame
	// hold caps what is known while the membership changes.
	hold Frame

	term Term
	// played is a bit set of the term's slots, and remotes lists the other peers' own.
	played  uint8
	remotes []int
	parties [MaxSlots]party
}

func newInputs(m *Machine, at *cursors) Inputs {
	sizes := m.InputFields
	if sizes == nil {
		sizes = slices.Repeat([]int{1}, m.InputBytes)
	}
	return Inputs{
		machine: m, shape: m.Shape(), fields: wire.NewFields(sizes), at: at,
		rows: make([]byte, ringFrames*m.Shape().RowBytes()), wrong: never, hold: never, term: Term{Local: Follower},
	}
}

// takeWrong returns the first frame that has proved to be wrongly predicted since the last call.
func (in *Inputs) takeWrong() (first Frame) {
	first, in.wrong = in.wrong, never
	return first
}

// startAt makes a frame the first of which anything is known.
func (in *Inputs) startAt(first Frame) {
	for slot := range in.read {
		in.read[slot] = first
	}
}

// noRow is what came before the first frame that a session knows of.
var noRow [MaxSlots * (1 + MaxInputBytes)]byte

// Known counts the frames whose input is all known, and final.
func (in *Inputs) Known() Frame {
	known := in.hold
	if in.term.Local == Follower {
		return min(known, slices.Min(in.read[:in.shape.Slots]))
	}
	for _, slot := range in.remotes {
		known = min(known, in.read[slot])
	}
	return min(known, in.read[in.term.Local])
}

// Oldest returns the first frame whose row is still held.
func (in *Inputs) Oldest() Frame { return max(in.at.floor, in.at.other-History) }

// Control returns the latest Control of a slot.
func (in *Inputs) Control(slot int) Control {
	if in.read[slot] <= in.at.floor || !in.plays(slot) {
		return 0
	}
	return Control(in.cell(in.read[slot]-1, slot)[0])
}

// Reach returns the most frames that any peer can have confirmed, since each needs the local input.
func (in *Inputs) Reach() Frame { return max(in.read[in.term.Local], in.at.self) }

// Hold stops confirmation until the next Begin, so that the players can agree on
// where a term ends. Prediction goes on. The next term must not start before Known.
func (in *Inputs) Hold() {
	in.hold = in.Known()
	// The rows are about to be shared, even those not yet simulated.
	for f := in.at.self; f < in.hold; f++ {
		in.predictRow(f)
	}
}

// AppendRows appends the rows from first, which is at least Oldest, up to end,
// which is at most Known.
func (in *Inputs) AppendRows(buf []byte, first, end Frame) []byte {
	return in.extras.between(first, end).append(in.shape.AppendRows(buf, first, end, in.row))
}

// Within returns how far the rows from first towards end go in about so many bytes. That is one frame at least.
func (in *Inputs) Within(first, end Frame, bytes int) Frame {
	for _, e := range in.extras.between(first, end) {
		if bytes -= len(e.Data); bytes < 0 {
			return e.Frame + 1
		}
	}
	return end
}

func (in *Inputs) predictRow(f Frame) {
	size, row, last := in.shape.CellBytes, in.row(f), in.pastRow(f-1)
	for slot, read := range in.read[:in.shape.Slots] {
		if f < read {
			continue
		}
		at := slot * size
		cell, before := row[at:at+size], last[at:at+size]
		if !in.plays(slot) {
			clear(cell)
			continue
		}
		for i := range cell { // For so few bytes this beats copy.
			cell[i] = before[i]
		}
		if cell[0] |= byte(Present); in.machine.Predict != nil {
			in.machine.Predict(cell[1:], in.pastRow(f - 2)[at+1:at+size], before[1:])
		}
	}
}

func (in *Inputs) pastRow(f Frame) []byte {
	if f < in.at.floor {
		return noRow[:]
	}
	return in.row(f)
}

func (in *Inputs) overwrite(f Frame, slot int, cell []byte) {
	stored, differs := in.cell(f, slot), byte(0)
	for i, b := range cell[:len(stored)] { // For so few bytes this beats Equal and copy.
		differs, stored[i] = differs|(b^stored[i]), b
	}
	if differs != 0 && f < in.at.self {
		in.wrong = min(in.wrong, f)
	}
}

func (in *Inputs) overwriteExtras(f Frame, slot int, from extras) {
	if len(from)+len(in.extras) > 0 && in.extras.copyFrom(from, f, slot) && f < in.at.self {
		in.wrong = min(in.wrong, f)
	}
}

func (in *Inputs) learnExtra(e Extra) {
	if in.extras.add(e); e.Frame < in.at.self {
		in.wrong = min(in.wrong, e.Frame)
	}
}

func (in *Inputs) supplyRow(f Frame, row Row, ownTerm bool) {
	if !ownTerm {
		in.overwriteExtras(f, -1, row.Extras)
	}
	for slot := range in.shape.Slots {
		if !ownTerm || !in.plays(slot) || f >= in.read[slot] {
			in.overwrite(f, slot, in.shape.Cell(row.Cells, slot))
			in.overwriteExtras(f, slot, row.Extras)
		}
		in.read[slot] = max(in.read[slot], f+1)
	}
	if in.hold != never {
		in.hold = f + 1
	}
}

func (in *Inputs) holdAt(f Frame) { in.hold = f }

func (in *Inputs) forgetExtras() {
	if len(in.extras) > 0 && in.extras[0].Frame < in.Oldest() {
		in.extras = slices.Delete(in.extras, 0, in.extras.before(in.Oldest()))
	}
}

// keepable returns those of a new term's Kept who play on just as before.
func (in *Inputs) keepable(t Term) uint8 {
	if in.term.Local == Follower || in.term.Still {
		return 0
	}
	kept := t.Kept & in.term.Players & t.Players
	for slot, companions := range t.Companions {
		if companions != in.term.Companions[slot] {
			kept &^= 1 << slot
		}
	}
	return kept
}

// enterTerm sets out who plays which slots, and forgets the input that is not kept.
func (in *Inputs) enterTerm(t Term) {
	var kept uint8
	in.hold, in.term, in.played, in.remotes = never, t, 0, in.remotes[:0]
	for slot := range in.shape.Slots {
		if !t.has(slot) {
			continue
		}
		slots := 1<<slot | t.Companions[slot]
		in.parties[slot], in.played = in.newParty(slot, t.Companions[slot]), in.played|slots
		if t.Kept>>slot&1 != 0 {
			kept |= slots
		}
		if slot != t.Local {
			in.remotes = append(in.remotes, slot)
		}
	}
	for slot := range in.shape.Slots {
		if kept>>slot&1 == 0 {
			in.read[slot] = t.From
		}
	}
	in.extras = slices.DeleteFunc(in.extras, func(e Extra) bool { return e.Frame >= t.From && (e.Slot < 0 || kept>>e.Slot&1 == 0) })
	if t.Lineup != nil {
		in.extras.add(t.Lineup.Extra(t.From))
	}
}

func (in *Inputs) row(f Frame) []byte {
	size := in.shape.RowBytes()
	at := int(f&(ringFrames-1)) * size
	return in.rows[at : at+size]
}

// At returns the row of a frame that is held.
func (in *Inputs) At(f Frame) Row { return Row{in.row(f), in.extras.between(f, f+1)} }

func (in *Inputs) plays(slot int) bool { return in.played>>(slot&7)&1 != 0 }

func (in *Inputs) cell(f Frame, slot int) []byte {
	at := (int(f&(ringFrames-1))*in.shape.Slots + slot) * in.shape.CellBytes
	return in.rows[at : at+in.shape.CellBytes]
}
