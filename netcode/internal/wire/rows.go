package wire

import "bytes"

// MaxRows bounds the frames in one Rows.
const MaxRows = 1024

// Shape is the layout of a row, which holds one frame's input: a cell for each slot.
type Shape struct{ Slots, CellBytes int }

// RowBytes returns the size of a row.
func (s Shape) RowBytes() int { return s.Slots * s.CellBytes }

// Cell returns one slot's part of a row.
func (s Shape) Cell(row []byte, slot int) []byte {
	return row[slot*s.CellBytes : (slot+1)*s.CellBytes]
}

// Rows is the input of every slot for the frames from First up to End.
//
//	first  uvarint
//	count  uvarint
//	runs   that add up to count frames, for each slot in turn
type Rows struct {
	First, End Frame
	rowBytes   int
	data       []byte
}

// Row returns the row of a frame in the range.
func (r Rows) Row(f Frame) []byte {
	at := int(f-r.First) * r.rowBytes
	return r.data[at : at+r.rowBytes]
}

// AppendRows appends the rows from first up to end, at most MaxRows of them.
func (s Shape) AppendRows(buf []byte, first, end Frame, row func(Frame) []byte) []byte {
	buf = AppendCount(AppendCount(buf, first), end-first)
	for slot := range s.Slots {
		for f := first; f < end; {
			cell, start := s.Cell(row(f), slot), f
			for f < end && bytes.Equal(cell, s.Cell(row(f), slot)) {
				f++
			}
			buf = AppendRun(buf, f-start, cell)
		}
	}
	return buf
}

// TakeRows takes what AppendRows wrote.
func (s Shape) TakeRows(r *Reader) Rows {
	rows := Rows{First: r.Frame(), rowBytes: s.RowBytes()}
	count := r.Count(MaxRows)
	rows.End, rows.data = rows.First+Frame(count), make([]byte, count*s.RowBytes())
	for slot := range s.Slots {
		for f := rows.First; f < rows.End && r.Err() == nil; {
			n, cell := r.Run(s.CellBytes, rows.End-f)
			for ; n > 0; n, f = n-1, f+1 {
				copy(s.Cell(rows.Row(f), slot), cell)
			}
		}
	}
	return rows
}
