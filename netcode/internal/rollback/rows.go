package rollback

import (
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// Row is all that goes into one frame.
type Row struct {
	// Cells has one for each slot.
	Cells  []byte
	Extras []Extra
}

// lineup returns nil unless a term of a drop-in match starts with the row.
func (r *Row) lineup() *Lineup {
	if len(r.Extras) == 0 {
		return nil
	}
	return r.Extras[0].lineup
}

// Rows is the rows of a range of frames. They are encoded as wire.Rows, and then to the end and
// in order, a uvarint frame and an Extra for each that they have.
type Rows struct {
	wire.Rows
	extras extras
}

// At returns the row of a frame in the range.
func (r *Rows) At(f Frame) Row { return Row{r.Row(f), r.extras.between(f, f+1)} }

// AppendRow appends one row as Rows.
func (m *Machine) AppendRow(buf []byte, f Frame, row Row) []byte {
	return extras(row.Extras).append(m.Shape().AppendRows(buf, f, f+1, func(Frame) []byte { return row.Cells }))
}

// ParseRows reads what Inputs.AppendRows wrote.
func (m *Machine) ParseRows(data []byte) (Rows, error) {
	in := wire.NewReader(data)
	rows := Rows{Rows: m.Shape().TakeRows(&in)}
	for last := (Extra{Frame: rows.First, Slot: -2}); in.Len() > 0; {
		e := m.parseExtra(&in, in.Frame())
		if order := e.compare(last); order < 0 || order == 0 && e.Kind == lineupKind || e.Frame >= rows.End {
			in.Fail()
		}
		rows.extras, last = append(rows.extras, e), e
	}
	return rows, in.Close()
}

// AppendPart appends what some slots have put into a row, and who plays in it.
func (m *Machine) AppendPart(buf []byte, row Row, slots uint8) []byte {
	buf = append(buf, m.Present(row))
	for slot := range m.Slots {
		if slots>>slot&1 != 0 {
			buf = append(buf, m.Shape().Cell(row.Cells, slot)...)
		}
	}
	for _, e := range row.Extras {
		if e.Slot < 0 || slots>>e.Slot&1 != 0 {
			buf = e.append(append(buf, 1))
		}
	}
	return append(buf, 0)
}

// Rename returns the rows with other names in their lineups.
func (m *Machine) Rename(rows Rows, name func(slot int) string) []byte {
	renamed := slices.Clone(rows.extras)
	for i, e := range renamed {
		if e.lineup == nil {
			continue
		}
		people := e.lineup.people
		for slot := range people {
			if p := &people[slot]; p.Name != "" && !p.Computer {
				p.Name = name(slot)
			}
		}
		renamed[i] = NewLineup(people).Extra(e.Frame)
	}
	return renamed.append(m.Shape().AppendRows(nil, rows.First, rows.End, rows.Row))
}
