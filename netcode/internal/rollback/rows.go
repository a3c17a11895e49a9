package rollback

import "github.com/hindsight-netplay/hindsight/netcode/internal/wire"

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
