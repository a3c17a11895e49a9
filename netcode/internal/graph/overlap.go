package graph

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sort"
)

func (b block) mayOverlap() bool { return b.shape.class.mayOverlap && b.shape.size > 0 }

// merge returns the blocks that may overlap, by address, and each joined with those that it
// does. It uses the memory of scratch.
func merge(scratch, blocks []block) []block {
	all := scratch[:0]
	for _, b := range blocks {
		if b.mayOverlap() {
			all = append(all, b)
		}
	}
	slices.SortFunc(all, outerFirst)
	merged := all[:0]
	for _, b := range all {
		last := len(merged) - 1
		switch {
		case last < 0 || b.start() >= merged[last].end():
			merged = append(merged, b)
		case b.end() > merged[last].end() && b.shape.class == merged[last].shape.class: // Two slices of one array.
			merged[last].count = (b.end() - merged[last].start()) / b.shape.size
		}
	}
	return merged
}

func outerFirst(a, b block) int {
	if a.address != b.address {
		return cmp.Compare(a.start(), b.start())
	}
	return cmp.Or(cmp.Compare(b.end(), a.end()), cmp.Compare(b.shape.height, a.shape.height), cmp.Compare(a.shape.id, b.shape.id))
}

// outer returns the block that a reference lies in, on a second pass.
func (w *walk) outer(to block) block {
	if !to.mayOverlap() {
		return to
	}
	if i := sort.Search(len(w.merged), func(i int) bool { return w.merged[i].start() > to.start() }); i > 0 && to.start() < w.merged[i-1].end() {
		return w.merged[i-1]
	}
	return to
}

// appendWay appends the indexes that lead through a block to a reference within it.
func (b block) appendWay(buf []byte, to block) []byte {
	part, room, offset := b.shape, b.count, to.start()-b.start()
	for inList := true; ; inList = part.isArray() {
		if inList {
			if room == 0 { // It is an array, and not the block itself.
				part, room = part.elem, uintptr(part.t.Len())
			}
			buf = binary.AppendUvarint(buf, uint64(offset/part.size))
			room, offset = room-offset/part.size, offset%part.size
		} else {
			i := slices.IndexFunc(part.fields, func(f field) bool { return offset >= f.offset && offset < f.offset+f.size })
			if i < 0 {
				panic(lostPointer(to, part))
			}
			buf = binary.AppendUvarint(buf, uint64(i))
			part, room, offset = part.fields[i].shape, 1, offset-part.fields[i].offset
		}
		if part.class == to.shape.class && offset == 0 && to.count <= room {
			return buf
		}
		room = 0
	}
}
