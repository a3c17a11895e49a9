package wire

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

var (
	samplePacket = Input{Epoch: 7, First: 1000, Ack: 990, Position: 16050, Stamp: 9, Echo: 65535, SumFrame: 980, Sum: 0xdeadbeef, Cells: []byte{3, 1, 2}}
	sampleShape  = Shape{Slots: 3, CellBytes: 2}
)

func sampleRow(f Frame) []byte { return []byte{1, byte(f), 1, byte(f / 10), 0, 0} }

func TestInputLayout(t *testing.T) {
	want := []byte{7, 0, 0, 0, 0xe8, 7, 19, 100, 9, 0, 0xff, 0xff, 39, 0xef, 0xbe, 0xad, 0xde, 3, 1, 2}
	var got Input
	if data := samplePacket.Append(nil); !bytes.Equal(data, want) || got.Parse(data) != nil || !reflect.DeepEqual(got, samplePacket) {
		t.Errorf("wrote %v, and read %+v", data, got)
	}
	for n := range len(want) - len(samplePacket.Cells) {
		if got.Parse(want[:n]) == nil {
			t.Errorf("the first %d bytes were taken", n)
		}
	}
	if got.Parse(append(want, make([]byte, MaxInputPacket)...)) == nil {
		t.Error("an oversized packet was taken")
	}
}

func TestRowsRoundTrip(t *testing.T) {
	data := sampleShape.AppendRows(nil, 5, 45, sampleRow)
	rows, err := parseRows(data)
	if err != nil || rows.First != 5 || rows.End != 45 {
		t.Fatalf("got frames %d to %d, and %v", rows.First, rows.End, err)
	}
	for f := rows.First; f < rows.End; f++ {
		if !bytes.Equal(rows.Row(f), sampleRow(f)) {
			t.Errorf("frame %d is %v", f, rows.Row(f))
		}
	}
	for n := range data {
		if _, err := parseRows(data[:n]); err == nil {
			t.Errorf("the first %d bytes were taken", n)
		}
	}
}

func TestPack(t *testing.T) {
	noise := make([]byte, 100<<10)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for _, data := range [][]byte{{}, []byte("small"), noise, make([]byte, 1<<20)} {
		packed := Pack(data)
		if got, err := Unpack(packed, len(data)); err != nil || !bytes.Equal(got, data) || len(packed) > len(data)+1 {
			t.Errorf("%d bytes packed to %d and came back as %d: %v", len(data), len(packed), len(got), err)
		}
	}
	bomb := Pack(make([]byte, 16<<20))
	if _, err := Unpack(bomb, 4<<20); len(bomb) > 100<<10 || err == nil || !strings.Contains(err.Error(), "inflates past") {
		t.Errorf("%d bytes that inflate past the limit gave %v", len(bomb), err)
	}
}

func FuzzInput(f *testing.F) {
	f.Add(samplePacket.Append(nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second Input
		if first.Parse(data) == nil && (second.Parse(first.Append(nil)) != nil || !reflect.DeepEqual(first, second)) {
			t.Errorf("%+v came back as %+v", first, second)
		}
	})
}

func FuzzRows(f *testing.F) {
	f.Add(sampleShape.AppendRows(nil, 5, 45, sampleRow))
	f.Fuzz(func(t *testing.T, data []byte) {
		rows, err := parseRows(data)
		if err != nil {
			return
		}
		if again, err := parseRows(sampleShape.AppendRows(nil, rows.First, rows.End, rows.Row)); err != nil || !slices.Equal(again.data, rows.data) {
			t.Errorf("the rows changed on a round trip: %v", err)
		}
	})
}

func FuzzUnpack(f *testing.F) {
	f.Add(Pack(make([]byte, storedBelow)))
	f.Fuzz(func(t *testing.T, packed []byte) {
		if data, _ := Unpack(packed, storedBelow); len(data) > storedBelow {
			t.Errorf("got %d bytes", len(data))
		}
	})
}

func parseRows(data []byte) (Rows, error) {
	r := NewReader(data)
	rows := sampleShape.TakeRows(&r)
	return rows, r.Close()
}
