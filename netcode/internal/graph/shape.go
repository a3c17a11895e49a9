package graph

import (
	"reflect"
	"slices"
	"unsafe"
)

// A shape is what is known of a type, or of a kind of block.
type shape struct {
	t    reflect.Type
	id   int
	role role
	size uintptr
	ops  []op
	// least is the fewest bytes that a value is saved in.
	least uintptr
	// solid is set if ops is one copy of all of the memory.
	solid bool
	plan  plan

	// fields are those of a struct that are saved.
	fields []field
	// hidden has the types of the other fields.
	hidden []reflect.Type
	// elem is that of an array, or a map's values. key is a map's keys.
	elem, key *shape
	// height counts the levels of structs and arrays.
	height int
	class  *class

	// adapter is set if the type is saved as a stand-in, whose shape is elem.
	adapter *Adapter
	// adapts is set if a value's own memory may have such a type.
	adapts bool
	// inConstants is set if a pointer to the type may lead into a constant.
	inConstants bool
}

type role uint8

const (
	ordinary role = iota
	// omitted values are not saved, and are loaded as zero.
	omitted
	// A boxed value is what an interface holds. Nothing can point into it.
	boxed
	// entries are the contents of a map.
	entries
	// A constant value can't be saved, so a pointer to one must be among the game's constants.
	constant
	// A standIn is saved in place of an adapted value. Loading leaves its omitted fields alone.
	standIn
)

type field struct {
	offset uintptr
	*shape
}

// A class is the types whose pointers convert to each other.
type class struct {
	// pointers counts the shapes that are pointed to. sliced is set if any is a slice's element.
	pointers int
	sliced   bool
	// mayOverlap is set if a block of the class can share memory with another.
	mayOverlap bool
}

// An op saves or loads one stretch of a value.
type op struct {
	code   opcode
	offset uintptr
	// count is the bytes of numbers, and the elements of an array or of a pointer's array.
	count uintptr
	// to is the shape that the op is about, or that it leads to.
	to *shape
	// runs divides numbers by how they are copied.
	runs []run
	// cases are the types that an interface can hold.
	cases []concrete
}

type opcode uint8

const (
	opNumbers opcode = iota
	opPointer
	opSlice
	opString
	opArray
	opMap
	opInterface
	opZero
	opFunction
	opAdapted
)

// A concrete is a type that an interface can hold.
type concrete struct {
	// tab is the interface's first word, and number stands for it when saved. That is 0 for an omitted type.
	tab    unsafe.Pointer
	number uint64
	// shape is boxed, unless the interface's second word is the value itself.
	shape *shape
}

// add appends the ops of a part that lies at an offset.
func (s *shape) add(offset uintptr, part *shape) {
	for _, next := range part.ops {
		next.offset += offset
		if n := len(s.ops); n > 0 && s.ops[n-1].runsInto(next) {
			s.ops[n-1].absorb(next)
		} else {
			next.runs = slices.Clone(next.runs)
			s.ops = append(s.ops, next)
		}
	}
	s.least, s.adapts = s.least+part.least, s.adapts || part.adapts
}

// A block is count values of a shape. For a map, address is the map itself.
type block struct {
	address unsafe.Pointer
	shape   *shape
	count   uintptr
}

func (b block) start() uintptr { return uintptr(b.address) }
func (b block) end() uintptr   { return b.start() + b.count*b.shape.size }

// memory is about what a block takes once loaded, with its record.
func (b block) memory() uint64 {
	const record, emptyMap = 24, 48
	if b.shape.role == entries {
		return record + emptyMap + uint64(b.count)*uint64(b.shape.key.size+b.shape.elem.size+1)
	}
	return record + uint64(b.count)*uint64(b.shape.size)
}

// These are how the runtime lays out a slice and an interface. The property tests hold it to that.
type (
	sliceWords struct {
		data     unsafe.Pointer
		len, cap int
	}
	interfaceWords struct{ tab, data unsafe.Pointer }
)

func bytesAt(p unsafe.Pointer, n uintptr) []byte { return unsafe.Slice((*byte)(p), n) }

// mapAt returns the map that a pointer leads to.
func (s *shape) mapAt(p unsafe.Pointer) reflect.Value { return reflect.NewAt(s.t, p).Elem() }

// zero clears the value at an address.
func (s *shape) zero(p unsafe.Pointer) {
	if s.t.Kind() == reflect.Pointer { // It is the usual kind, and reflection is slow.
		*(*unsafe.Pointer)(p) = nil
	} else {
		reflect.NewAt(s.t, p).Elem().SetZero()
	}
}
