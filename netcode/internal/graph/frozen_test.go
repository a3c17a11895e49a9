package graph

import (
	"bytes"
	"encoding/hex"
	"math"
	"testing"
)

// relic has each kind of value and reference. Replays hash its bytes, so neither it nor they may change.
type relic struct {
	numbers     [2]float32
	name        string
	cells, tail []relicCell
	none, empty []int16
	inner       *int64
	self        *relic
	byName      map[string]*relicCell
	things      []any
}

type relicCell struct {
	on    bool
	count int64
}

const relicBytes = "010000c03f0000c07f045a6fc3ab040303040100010402010105040701ffffffffffffffff00020000000000000001030000000000000000000161090162040000" +
	"010b02090004000000000000000005000000000000000503010c03010e03010501011101010f000000"

func TestVersion1IsFrozen(t *testing.T) {
	r := &relic{numbers: [2]float32{1.5, float32(math.NaN())}, name: "Zoë", cells: []relicCell{{true, -1}, {false, 2}, {true, 3}}, none: nil, empty: []int16{}}
	r.tail, r.inner, r.self = r.cells[1:], &r.cells[2].count, r
	r.byName = map[string]*relicCell{"b": &r.cells[0], "a": {count: 4}, "": nil}
	r.things = []any{nil, relicCell{count: 5}, r.byName["a"]}
	s := schemaOf[relic](t, relicCell{}, (*relicCell)(nil))
	frozen, _ := hex.DecodeString(relicBytes)
	if got := save(t, s, r); !bytes.Equal(got, frozen) {
		t.Fatalf("the bytes are now %x", got)
	}
	got := load[relic](t, s, frozen)
	if got.self != got || got.inner != &got.tail[1].count || got.things[2] != got.byName["a"] || !bytes.Equal(save(t, s, got), frozen) {
		t.Errorf("they load as %+v", got)
	}
}
