package graph

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// A walk finds the blocks of a state, for a saver or a copier.
//
// The first pass takes every reference for a block of its own. That is nearly always so, and
// where it is not, the pass has found the addresses from which to work out the real blocks.
type walk struct {
	schema *Schema
	blocks []block
	// slots is a hash table of 1 + an index into blocks.
	slots []uint32
	// merged is empty on the first pass. On a second it has the blocks that references overlap in.
	merged []block
	// starts and ends are scratch space.
	starts, ends []uintptr
	standIns     Memory
	// references counts the calls of number.
	references int
}

func (s *Schema) newWalk() walk { return walk{schema: s, slots: make([]uint32, 64)} }

// run calls pass once or twice. That must begin, and then go through the blocks as it adds them.
func (w *walk) run(pass func()) {
	w.standIns.reset(w.schema.shapes)
	w.merged = w.merged[:0]
	if pass(); !w.overlaps() {
		return
	}
	w.merged = merge(w.merged, w.blocks)
	if pass(); len(w.schema.adapters) > 0 && w.overlaps() { // Each pass had stand-ins of its own.
		panic(fault{err: errors.New("an adapter's stand-in has a pointer into memory that was made for it: hold an index")})
	}
}

func (w *walk) begin(root block) {
	clear(w.slots)
	w.blocks = w.blocks[:0]
	w.number(root)
}

// number returns a block's place in the order of the walk, which for a new one is last.
func (w *walk) number(b block) int {
	w.references++
	// The runtime shares boxes and empty values as it likes, so their addresses mean nothing.
	if b.shape.role != boxed && b.shape.size > 0 {
		const golden = 0x9e3779b97f4a7c15
		i := int((uint64(b.start())+uint64(b.count))*golden>>33) & (len(w.slots) - 1)
		for ; w.slots[i] != 0; i = (i + 1) & (len(w.slots) - 1) {
			if number := int(w.slots[i] - 1); w.blocks[number] == b {
				return number
			}
		}
		w.slots[i] = uint32(len(w.blocks) + 1)
	}
	if w.blocks = append(w.blocks, b); 4*len(w.blocks) > len(w.slots) {
		w.growSlots()
	}
	return len(w.blocks) - 1
}

func (w *walk) growSlots() {
	blocks := w.blocks
	w.slots, w.blocks = make([]uint32, 2*len(w.slots)), blocks[:0]
	for _, b := range blocks {
		w.number(b)
	}
}

// overlaps reports whether any two blocks do. Sorting numbers is much quicker than sorting blocks.
func (w *walk) overlaps() bool {
	w.starts, w.ends = w.starts[:0], w.ends[:0]
	for _, b := range w.blocks {
		if b.mayOverlap() {
			w.starts, w.ends = append(w.starts, b.start()), append(w.ends, b.end())
		}
	}
	slices.Sort(w.starts)
	slices.Sort(w.ends)
	for i := 1; i < len(w.starts); i++ {
		if w.starts[i] < w.ends[i-1] {
			return true
		}
	}
	return false
}

// A fault ends a walk, by a panic that goes no further than this package.
type fault struct {
	err error
	// at, if set, recognises the value at fault.
	at func(reflect.Value) bool
}

func (s *Schema) catch(state any, err *error) {
	switch p := recover().(type) {
	case nil:
	case fault:
		if *err = p.err; p.at != nil {
			*err = fmt.Errorf("%s %w", s.Inspector.Find(state, p.at), p.err)
		}
	default:
		panic(p)
	}
}
