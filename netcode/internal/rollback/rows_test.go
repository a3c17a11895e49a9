package rollback

import (
	"slices"
	"testing"
)

func FuzzRowsWithExtras(f *testing.F) {
	m := &Machine{Slots: 2, InputBytes: 1, DropIn: true, Commands: true, Progress: true}
	cells := m.Shape().AppendRows(nil, 5, 9, func(Frame) []byte { return []byte{1, 7, 1, 8} })
	guest := NewLineup([MaxSlots]Person{1: {Key: Key{3, 1}, Name: "Bo", Playing: true, Choices: [][]int{{2, 0}}}})
	f.Add(extras{guest.Extra(5), {Frame: 5, Kind: Command, For: 1, Number: 7, Data: []byte("go")}, {Frame: 6, Kind: Progress}, NewLineup([MaxSlots]Person{{Computer: true}}).Extra(8)}.append(cells))
	f.Fuzz(func(t *testing.T, data []byte) {
		rows, err := m.ParseRows(data)
		if err != nil {
			return
		}
		again, err := m.ParseRows(rows.extras.append(m.Shape().AppendRows(nil, rows.First, rows.End, rows.Row)))
		if err != nil || !slices.EqualFunc(rows.extras, again.extras, func(a, b Extra) bool { return a.Frame == b.Frame && a.equal(b) }) {
			t.Fatalf("%+v come back as %+v, and %v", rows.extras, again.extras, err)
		}
		for _, e := range rows.extras {
			if e.Frame < rows.First || e.Frame >= rows.End || e.lineup != nil && len(e.Data) > maxLineupBytes || max(e.Slot, e.For) >= m.Slots {
				t.Errorf("the rows have %+v", e)
			}
		}
	})
}
