package wire

import (
	"math/bits"
)

// Fields is the size in bytes of each integer in a cell, up to 4.
type Fields []uint8

// NewFields returns the fields of a cell with a control byte and integers of the given sizes.
func NewFields(sizes []int) Fields {
	fields := Fields{1}
	for _, size := range sizes {
		for ; size > 0; size -= 4 {
			fields = append(fields, uint8(min(size, 4)))
		}
	}
	return fields
}

// Cells that change in every frame, as a mouse's do, are coded as differences:
//
//	0      byte, which no run starts with
//	count  uvarint
//	cell   the first
//	bits   for each field, lowest bit first, padded with zeros to a whole byte
//
// A field's bits start with 5 for a width k. If that is constantField, the field does not
// change. Otherwise one more bit says whether to guess that it keeps its speed, and not
// its value. Then comes each later frame's error, zigzagged, in the Exp-Golomb code of order k.
const (
	widthBits     = 5
	constantField = 1<<widthBits - 1
	// MaxDifferences bounds the count.
	MaxDifferences = 256
)

// AreDifferences reports whether an Input's cells are differences, and not runs.
func AreDifferences(coded []byte) bool { return len(coded) > 0 && coded[0] == 0 }

// column is one field of some cells.
type column struct {
	cells        []byte
	offset, size int
	cellBytes    int
}

func (c column) get(i int) (v uint32) {
	for b, value := range c.cells[i*c.cellBytes+c.offset:][:c.size] {
		v |= uint32(value) << (8 * b)
	}
	return v
}

func (c column) set(i int, v uint32) {
	for b := range c.size {
		c.cells[i*c.cellBytes+c.offset+b] = byte(v >> (8 * b))
	}
}

// guess returns what cell i is expected to hold, from those before it.
func (c column) guess(i int, keepsSpeed bool) uint32 {
	if keepsSpeed && i >= 2 {
		return 2*c.get(i-1) - c.get(i-2)
	}
	return c.get(i - 1)
}

// miss returns by how much that is wrong, as a small number for a small error either way.
func (c column) miss(i int, keepsSpeed bool) uint32 {
	unused := 32 - 8*c.size
	d := int32(c.get(i)-c.guess(i, keepsSpeed)) << unused >> unused
	return uint32(d<<1 ^ d>>31)
}

// AppendDifferences appends from 2 to MaxDifferences cells that lie one after another.
func (fs Fields) AppendDifferences(buf, cells []byte, cellBytes int) []byte {
	count := len(cells) / cellBytes
	w := bitWriter{buf: append(AppendCount(append(buf, 0), count), cells[:cellBytes]...)}
	c := column{cells: cells, cellBytes: cellBytes}
	for _, size := range fs {
		c.offset, c.size = c.offset+c.size, int(size)
		var byValue, bySpeed int
		for i := 1; i < count; i++ {
			byValue, bySpeed = byValue+bits.Len32(c.miss(i, false)), bySpeed+bits.Len32(c.miss(i, true))
		}
		if byValue == 0 {
			w.write(constantField, widthBits)
			continue
		}
		keepsSpeed, k := bySpeed < byValue, min(min(byValue, bySpeed)/(count-1), constantField-1)
		if w.write(uint64(k), widthBits); keepsSpeed {
			w.write(1, 1)
		} else {
			w.write(0, 1)
		}
		for i := 1; i < count; i++ {
			w.writeGolomb(c.miss(i, keepsSpeed), k)
		}
	}
	return w.buf
}

// ParseDifferences appends the cells that AppendDifferences coded.
func (fs Fields) ParseDifferences(cells, coded []byte, cellBytes int) ([]byte, error) {
	r := NewReader(coded)
	r.Byte()
	count, first := r.Count(MaxDifferences), r.Bytes(cellBytes)
	if r.Err() != nil || count < 2 {
		return cells, ErrMalformed
	}
	start := len(cells)
	for range count {
		cells = append(cells, first...)
	}
	in, c := bitReader{data: r.Rest()}, column{cells: cells[start:], cellBytes: cellBytes}
	for _, size := range fs {
		c.offset, c.size = c.offset+c.size, int(size)
		k := int(in.read(widthBits))
		if k == constantField {
			continue
		}
		keepsSpeed := in.read(1) == 1
		for i := 1; i < count && !in.failed; i++ {
			miss := in.readGolomb(k)
			c.set(i, c.guess(i, keepsSpeed)+(miss>>1^-(miss&1)))
		}
	}
	if in.failed || len(in.data) > 0 {
		return cells[:start], ErrMalformed
	}
	return cells, nil
}
