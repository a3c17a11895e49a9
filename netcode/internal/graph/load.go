package graph

import (
	"encoding/binary"
	"errors"
	"fmt"
	"unsafe"
)

var errMalformed = errors.New("the bytes are not a state of this game")

// Loader reads states, from bytes that anyone may have made.
type Loader struct {
	schema *Schema
	data   []byte
	at     int
	blocks []block
	// current is the number of the block that is being read.
	current    int
	memory     *Memory
	unfinished unfinished
	// scratch is by the id of a shape. m is the map that is being filled.
	scratch []mapScratch
	m       unsafe.Pointer
}

// NewLoader returns a loader of the schema's states.
func (s *Schema) NewLoader() *Loader {
	return &Loader{schema: s, scratch: make([]mapScratch, len(s.shapes))}
}

// nothing is where empty slices point.
var nothing struct{}

// Load overwrites the state that a pointer leads to. After an error that is no state of the game,
// though each of its pointers is valid. Every slice gets no more capacity than its length.
func (l *Loader) Load(data []byte, state any, memory *Memory) (err error) {
	defer l.schema.catch(state, &err)
	const versionBytes, lengthBytes = 1, 4
	end := len(data) - lengthBytes
	require(end >= versionBytes)
	if data[0] != version {
		return fmt.Errorf("the state has format version %d, and this build reads %d", data[0], version)
	}
	tableBytes := binary.LittleEndian.Uint32(data[end:])
	require(uint64(tableBytes) < uint64(end))
	table := end - int(tableBytes)

	l.data, l.at, l.blocks = data[:end], table, append(l.blocks[:0], l.schema.rootOf(state))
	l.readTable(uint64(table))
	l.memory, l.unfinished = memory, l.unfinished[:0]
	memory.reset(l.schema.shapes)
	for i := 1; i < len(l.blocks); i++ {
		l.blocks[i].address = memory.take(l.blocks[i].shape, l.blocks[i].count)
	}

	l.data, l.at = data[:table], versionBytes
	for i, b := range l.blocks {
		if l.current = i; b.shape.role == entries {
			l.entries(b)
		} else {
			l.values(b.shape, b.address, b.count)
		}
		if b.shape.least == 0 {
			l.take(b.count)
		}
	}
	require(l.at == len(l.data))
	l.unfinished.finish()
	return nil
}

func require(holds bool) {
	if !holds {
		panic(fault{err: errMalformed})
	}
}

// readTable refuses blocks that would not fit in so many bytes of values, before anything is allocated.
func (l *Loader) readTable(room uint64) {
	var memory uint64
	for l.at < len(l.data) {
		of := l.schema.shapes[l.below(uintptr(len(l.schema.shapes)))]
		require(of.role != constant && of.role != standIn)
		b := block{shape: of, count: l.below(uintptr(room) + 1)}
		alike := uint64(l.below(uintptr(len(l.data))))
		least := uint64(b.count) * uint64(max(of.least, 1))
		require(least <= room && b.memory() <= MaxMemory && (b.count > 0 || of.role == entries))
		require(alike*least <= room && memory+alike*b.memory() <= MaxMemory) // By now these can't overflow.
		room, memory = room-alike*least, memory+alike*b.memory()
		for range alike {
			l.blocks = append(l.blocks, b)
		}
	}
}

func (l *Loader) values(of *shape, p unsafe.Pointer, count uintptr) {
	if of.solid && len(of.ops[0].runs) == 1 {
		r := of.ops[0].runs[0]
		(&op{runs: []run{{r.kind, count * r.bytes}}}).move(p, l.take(count*of.size))
		return
	}
	for i := range count {
		value := unsafe.Add(p, i*of.size)
		for j := range of.ops {
			o := &of.ops[j]
			switch at := unsafe.Add(value, o.offset); o.code {
			case opNumbers:
				o.move(at, l.take(o.count))
			case opPointer:
				*(*unsafe.Pointer)(at) = l.reference(o.to, o.count)
			case opSlice:
				*(*sliceWords)(at) = l.slice(o.to)
			case opString:
				l.text((*string)(at))
			case opArray:
				l.values(o.to, at, o.count)
			case opMap:
				*(*unsafe.Pointer)(at) = l.reference(o.to, 0)
			case opInterface:
				l.boxed(o, (*interfaceWords)(at))
			case opFunction:
				*(*unsafe.Pointer)(at) = l.function(o.to)
			case opAdapted:
				l.values(o.to.elem, l.unfinished.adapt(l.memory, o.to, at), 1)
			case opZero:
				o.to.zero(at)
			}
		}
	}
}

// text allocates only if the string is not there already.
func (l *Loader) text(to *string) {
	length := l.below(uintptr(len(l.data)))
	if text := bytesAt(l.take(length), length); *to != string(text) {
		*to = string(text)
	}
}

func (l *Loader) slice(of *shape) sliceWords {
	switch length := int(l.below(MaxMemory)) - 1; length {
	case -1:
		return sliceWords{}
	case 0:
		return sliceWords{data: unsafe.Pointer(&nothing)}
	default:
		data := l.reference(of, uintptr(length))
		require(data != nil)
		return sliceWords{data, length, length}
	}
}

func (l *Loader) boxed(o *op, words *interfaceWords) {
	*words = interfaceWords{}
	number := l.uvarint()
	if number == 0 {
		return
	}
	for i := range o.cases {
		c := &o.cases[i]
		switch {
		case c.number != number:
			continue
		case c.shape.role == boxed:
			words.data = l.reference(c.shape, 1)
			require(words.data != nil)
		default:
			l.values(c.shape, unsafe.Pointer(&words.data), 1)
		}
		words.tab = c.tab
		return
	}
	require(false)
}

// reference returns the address of so many values of a shape, or nil.
func (l *Loader) reference(to *shape, count uintptr) unsafe.Pointer {
	code, first := l.uvarint(), l.schema.firstReference()
	if code == 0 {
		return nil
	}
	if code < first {
		return l.constant(to, count)
	}
	number := (code - first) / 2
	require(number < uint64(len(l.blocks)))
	b := &l.blocks[number]
	if (code-first)%2 == 1 {
		return l.interior(b, to, count)
	}
	// A box comes after its interface. One that held itself would never compare or print.
	require(b.shape == to && b.count >= count && (to.role != boxed || int(number) > l.current))
	return b.address
}

func (l *Loader) constant(to *shape, count uintptr) unsafe.Pointer {
	all := l.schema.constants.all
	in, offset := &all[l.below(uintptr(len(all)))], uintptr(l.uvarint())
	require(to.inConstants && in.address != nil && holdsAt(in.t, in.count, offset, to.t, count))
	return unsafe.Add(in.address, offset)
}

func (l *Loader) function(of *shape) unsafe.Pointer {
	all := l.schema.constants.all
	code := l.below(uintptr(len(all)) + 1)
	if code == 0 {
		return nil
	}
	f := &all[code-1]
	require(f.address != nil && f.count == 0 && f.t.ConvertibleTo(of.t))
	return f.address
}

func (l *Loader) interior(b *block, to *shape, count uintptr) unsafe.Pointer {
	require(b.shape.role != boxed && b.shape.role != entries)
	part, room, p := b.shape, b.count, b.address
	for inList := true; ; inList = part.isArray() {
		if inList {
			if room == 0 { // It is an array, and not the block itself.
				part, room = part.elem, uintptr(part.t.Len())
			}
			i := l.below(room)
			room, p = room-i, unsafe.Add(p, i*part.size)
		} else {
			f := part.fields[l.below(uintptr(len(part.fields)))]
			part, room, p = f.shape, 1, unsafe.Add(p, f.offset)
		}
		if require(part.size > 0); part.class == to.class && count <= room {
			return p
		}
		room = 0
	}
}

// take returns the address of the next n bytes. Even for none that lies within the
// state's bytes, since the table follows.
func (l *Loader) take(n uintptr) unsafe.Pointer {
	at := l.at
	require(n <= uintptr(len(l.data)-at))
	l.at += int(n)
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(l.data)), at)
}

// below reads a number that must be under a bound.
func (l *Loader) below(bound uintptr) uintptr {
	v := l.uvarint()
	require(v < uint64(bound))
	return uintptr(v)
}

func (l *Loader) uvarint() (v uint64) {
	for shift := 0; ; shift += 7 {
		require(l.at < len(l.data) && shift < 32)
		b := l.data[l.at]
		l.at++
		if v |= uint64(b&0x7f) << shift; b < 0x80 {
			return v
		}
	}
}
