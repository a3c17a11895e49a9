package table

import (
	"slices"
	"testing"
)

// FuzzReceive gives a message to both sides of a table that is in use. Neither
// may panic, then or later, and a refused message may change nothing.
func FuzzReceive(f *testing.F) {
	inUse := func(t fataler) (*room, *member) {
		r := newRoom(t, 2)
		r.move(r.members[1], card, 80, 20)
		r.settle()
		r.must(r.members[0].Grab(rock))
		return r, r.members[0]
	}
	r, m := inUse(f)
	r.must(m.Release(50, 50))
	seeds := slices.Clone(m.up)
	for r.up(m) {
		continue
	}
	r.authority.Attach(m.me, true)
	for _, seed := range append(seeds, m.down...) {
		f.Add(seed)
		f.Add(seed[:len(seed)-1])
	}

	f.Fuzz(func(t *testing.T, data []byte) {
		r, m := inUse(t)
		recorded, shown := slices.Clone(r.authority.pieces), m.Pieces()
		if err := r.authority.Receive(0, m.me, data); err != nil && !slices.Equal(recorded, r.authority.pieces) {
			t.Errorf("the authority changed, and said %v", err)
		}
		if _, err := m.Receive(data); err != nil && !slices.Equal(shown, m.Pieces()) {
			t.Errorf("the client changed, and said %v", err)
		}
		m.up = nil
		r.promote(m, 2)
		r.settle()
		for id := range pieceCount {
			if m.Grab(id) == nil {
				r.must(m.Release(30, 5))
			}
		}
		r.settle()
	})
}
