package graph

import (
	"encoding/binary"
	"errors"
	"slices"
	"unsafe"
)

// ErrTooLarge is the error for a state that is over a limit.
var ErrTooLarge = errors.New("the state is too large")

// Saver writes states. It keeps its scratch space, and so allocates nothing once warm.
type Saver struct {
	walk
	maxBytes int

	buf []byte
	// start is where the state begins in buf, and spills counts the times that it outgrew maxBytes.
	start, spills int
	maps          mapSaver
}

// NewSaver returns a saver of states up to a size.
func (s *Schema) NewSaver(maxBytes int) *Saver {
	return &Saver{walk: s.newWalk(), maxBytes: maxBytes, maps: mapSaver{scratch: make([]mapScratch, len(s.shapes))}}
}

// Append appends the state that a pointer leads to.
func (s *Saver) Append(buf []byte, state any) (_ []byte, err error) {
	defer s.schema.catch(state, &err)
	root := s.schema.rootOf(state)
	s.buf, s.start = buf, len(buf)
	s.run(func() { s.pass(root) })
	memory := s.table()
	if s.spills > 0 || len(s.buf)-s.start > s.maxBytes || memory > MaxMemory {
		return nil, ErrTooLarge
	}
	return s.buf, nil
}

// table appends that of the blocks, and returns the memory that they take.
func (s *Saver) table() (memory uint64) {
	start := len(s.buf)
	for rest := s.blocks[1:]; len(rest) > 0; {
		b, alike := rest[0], 1
		for alike < len(rest) && rest[alike].shape == b.shape && rest[alike].count == b.count {
			alike++
		}
		s.uvarint(uint64(b.shape.id))
		s.uvarint(uint64(b.count))
		s.uvarint(uint64(alike))
		rest, memory = rest[alike:], memory+uint64(alike)*b.memory()
	}
	s.buf = binary.LittleEndian.AppendUint32(s.buf, uint32(len(s.buf)-start))
	return memory
}

func (s *Saver) pass(root block) {
	s.buf, s.spills = append(s.buf[:s.start], version), 0
	s.begin(root)
	for i := 0; i < len(s.blocks); i++ { //nolint:intrange // Saving a block adds those that it leads to.
		b := s.blocks[i]
		if uint64(b.count)*uint64(max(b.shape.least, 1)) > uint64(s.maxBytes) || len(s.blocks) > s.maxBytes/2 {
			panic(fault{err: ErrTooLarge})
		}
		if b.shape.role == entries {
			s.entries(b)
		} else {
			s.values(b.shape, b.address, b.count)
		}
		if b.shape.least == 0 {
			s.buf = append(s.buf, make([]byte, b.count)...)
		}
		s.checkSize()
	}
}

func (s *Saver) checkSize() {
	if len(s.buf)-s.start > s.maxBytes {
		s.spill()
	}
}

// spill drops bytes that are too many to be a state. The pass goes on for a while, since the first
// writes shared memory once for each slice of it.
func (s *Saver) spill() {
	const maxSpills = 16
	if s.buf, s.spills = s.buf[:s.start], s.spills+1; s.spills > maxSpills {
		panic(fault{err: ErrTooLarge})
	}
}

func (s *Saver) values(of *shape, p unsafe.Pointer, count uintptr) {
	if of.solid {
		s.buf = append(s.buf, bytesAt(p, count*of.size)...)
		of.plan.tame(unsafe.Pointer(&s.buf[len(s.buf)-int(count*of.size)]), count, of.size)
		return
	}
	for i := range count {
		value := unsafe.Add(p, i*of.size)
		for j := range of.ops {
			o := &of.ops[j]
			switch at := unsafe.Add(value, o.offset); o.code {
			case opNumbers:
				o.move(s.extend(o.count), at)
			case opPointer:
				s.reference(block{*(*unsafe.Pointer)(at), o.to, o.count})
			case opSlice:
				s.slice(o.to, (*sliceWords)(at))
			case opString:
				s.uvarint(uint64(len(*(*string)(at))))
				s.buf = append(s.buf, *(*string)(at)...)
				s.checkSize()
			case opArray:
				s.values(o.to, at, o.count)
			case opMap:
				s.reference(block{*(*unsafe.Pointer)(at), o.to, uintptr(o.to.mapAt(at).Len())})
			case opInterface:
				s.boxed(o, (*interfaceWords)(at))
			case opFunction:
				s.uvarint(s.schema.function(o.to, *(*unsafe.Pointer)(at)))
			case opAdapted:
				s.values(o.to.elem, s.standIns.standIn(o.to, at), 1)
			case opZero:
			}
		}
	}
}

// extend adds so many bytes to buf, for the caller to fill.
func (s *Saver) extend(n uintptr) unsafe.Pointer {
	start := len(s.buf)
	s.buf = slices.Grow(s.buf, int(n))[:start+int(n)]
	return unsafe.Pointer(&s.buf[start])
}

func (s *Saver) slice(of *shape, words *sliceWords) {
	if words.data == nil {
		s.uvarint(0)
	} else if s.uvarint(1 + uint64(words.len)); words.len > 0 {
		s.reference(block{words.data, of, uintptr(words.len)})
	}
}

func (s *Saver) boxed(o *op, words *interfaceWords) {
	for i := range o.cases {
		c := &o.cases[i]
		if c.tab != words.tab {
			continue
		}
		switch s.uvarint(c.number); c.shape.role {
		case boxed:
			s.reference(block{words.data, c.shape, 1})
		case ordinary:
			s.values(c.shape, unsafe.Pointer(&words.data), 1)
		}
		return
	}
	s.schema.checkOmitted(o.to, words)
	s.uvarint(0)
}

func (s *Saver) reference(to block) {
	if to.address == nil {
		s.uvarint(0)
		return
	}
	if in := s.schema.constants.holding(to); in != nil {
		s.uvarint(1)
		s.uvarint(uint64(in.number))
		s.uvarint(uint64(to.start() - in.start()))
		return
	}
	if to.shape.role == constant {
		panic(s.schema.unlistedValue(to))
	}
	outer, first := to, s.schema.firstReference()
	if len(s.merged) > 0 {
		outer = s.outer(to)
	}
	if code := first + 2*uint64(s.number(outer)); outer == to {
		s.uvarint(code)
	} else {
		s.uvarint(code + 1)
		s.buf = outer.appendWay(s.buf, to)
	}
}

// firstReference returns the number that stands for the whole of block 0.
func (s *Schema) firstReference() uint64 { return 1 + uint64(min(len(s.constants.all), 1)) }

func (s *Saver) uvarint(v uint64) {
	for ; v >= 0x80; v >>= 7 {
		s.buf = append(s.buf, byte(v)|0x80)
	}
	s.buf = append(s.buf, byte(v))
}
