package rollback

import (
	"testing"

	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

func FuzzRowsWithLineups(f *testing.F) {
	m := &Machine{Slots: 2, InputBytes: 1, DropIn: true}
	cells := m.Shape().AppendRows(nil, 5, 9, func(Frame) []byte { return []byte{1, 7, 1, 8} })
	guest := NewLineup([MaxSlots]Person{1: {Key: Key{3, 1}, Name: "Bo", Playing: true, Choices: [][]int{{2, 0}}}})
	f.Add(lineups{{5, guest}, {8, NewLineup([MaxSlots]Person{{Computer: true}})}}.append(cells))
	f.Fuzz(func(t *testing.T, data []byte) {
		rows, err := m.ParseRows(data)
		if err != nil {
			return
		}
		again, err := m.ParseRows(rows.lineups.append(m.Shape().AppendRows(nil, rows.First, rows.End, rows.Row)))
		if err != nil || len(rows.lineups) > wire.MaxRows {
			t.Fatalf("%d lineups come back as %v", len(rows.lineups), err)
		}
		for frame := rows.First; frame < rows.End; frame++ {
			if l := rows.At(frame).Lineup; !l.equal(again.At(frame).Lineup) || l != nil && len(l.encoded) > maxLineupBytes {
				t.Errorf("frame %d has %+v, and then %+v", frame, l, again.At(frame).Lineup)
			}
		}
	})
}
