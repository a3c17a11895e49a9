package rollback

import (
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// Row is all that goes into one frame.
type Row struct {
	// Cells has one for each slot.
	Cells []byte
	// Lineup is nil unless a term of a drop-in match starts with the frame.
	Lineup *Lineup
}

// Rows is the rows of a range of frames. They are encoded as wire.Rows, and then in a drop-in
// match, to the end and in order, a uvarint frame and a Lineup for each row that has one.
type Rows struct {
	wire.Rows
	lineups lineups
}

// At returns the row of a frame in the range.
func (r *Rows) At(f Frame) Row { return Row{r.Row(f), r.lineups.at(f)} }

// ParseRows reads what Inputs.AppendRows wrote.
func (m *Machine) ParseRows(data []byte) (Rows, error) {
	in := wire.NewReader(data)
	rows := Rows{Rows: m.Shape().TakeRows(&in)}
	for earliest := rows.First; m.DropIn && in.Len() > 0; {
		f := in.Frame()
		if f < earliest || f >= rows.End {
			in.Fail()
		}
		rows.lineups, earliest = append(rows.lineups, lineupAt{f, parseLineup(&in)}), f+1
	}
	return rows, in.Close()
}

// lineups is those of some rows, in order.
type lineups []lineupAt

type lineupAt struct {
	frame  Frame
	lineup *Lineup
}

func (ls lineups) find(f Frame) (int, bool) {
	return slices.BinarySearchFunc(ls, f, func(l lineupAt, f Frame) int { return int(l.frame - f) })
}

func (ls lineups) at(f Frame) *Lineup {
	if len(ls) == 0 {
		return nil
	}
	if i, found := ls.find(f); found {
		return ls[i].lineup
	}
	return nil
}

// between returns those from first up to end.
func (ls lineups) between(first, end Frame) lineups {
	i, _ := ls.find(first)
	j, _ := ls.find(end)
	return ls[i:max(i, j)]
}

// set gives a row a lineup, or with nil none.
func (ls *lineups) set(f Frame, l *Lineup) {
	i, found := ls.find(f)
	if found {
		*ls = slices.Delete(*ls, i, i+1)
	}
	if l != nil {
		*ls = slices.Insert(*ls, i, lineupAt{f, l})
	}
}

func (ls lineups) append(buf []byte) []byte {
	for _, l := range ls {
		buf = append(wire.AppendCount(buf, l.frame), l.lineup.encoded...)
	}
	return buf
}
