package graph

import (
	"errors"
	"reflect"
	"unsafe"
)

// errUnsure ends a copy of a state of which only saving can tell whether it is allowed.
var errUnsure = errors.New("the state must be saved to be checked")

// Copier makes one state from another. It allocates nothing once warm.
type Copier struct {
	walk
	saver  *Saver
	loader *Loader
	saved  []byte

	memory *Memory
	// copies has the new address of each block.
	copies     []unsafe.Pointer
	unfinished unfinished
	// bytes bounds what saving would write, used is the memory so far, and mapped counts entries.
	bytes, used, mapped uint64

	// scratch is by the id of a shape, and the others are scratch space too.
	scratch []mapScratch
	iter    reflect.MapIter
	maps    [2]unsafe.Pointer
	way     []byte
}

// NewCopier returns a copier that refuses what a saver does.
func NewCopier(saver *Saver, loader *Loader) *Copier {
	return &Copier{walk: saver.schema.newWalk(), saver: saver, loader: loader, scratch: make([]mapScratch, len(saver.schema.shapes))}
}

// Copy overwrites one state with what saving and loading another would give. Both are pointers.
func (c *Copier) Copy(to, from any, memory *Memory) error {
	err := c.copyDirectly(to, from, memory)
	if err == nil {
		return nil
	}
	if c.saved, err = c.saver.Append(c.saved[:0], from); err != nil {
		return err
	}
	return c.loader.Load(c.saved, to, memory)
}

// Work returns how much the last copy was, in units of what one small object takes.
func (c *Copier) Work() int {
	const perEntry, bytesPerUnit = 3, 256
	return len(c.blocks) + perEntry*int(c.mapped) + int(c.used/bytesPerUnit)
}

func (c *Copier) copyDirectly(to, from any, memory *Memory) (err error) {
	defer c.schema.catch(from, &err)
	root, address := c.schema.rootOf(from), c.schema.rootOf(to).address
	c.memory = memory
	c.run(func() { c.pass(root, address) })
	if c.bytes > uint64(c.saver.maxBytes) {
		return errUnsure
	}
	c.unfinished.finish()
	return nil
}

func (c *Copier) pass(root block, to unsafe.Pointer) {
	const maxHeaderBytes, maxTableBytes = 5, 10
	c.memory.reset(c.schema.shapes)
	c.begin(root)
	c.copies, c.unfinished = append(c.copies[:0], to), c.unfinished[:0]
	c.bytes, c.used, c.mapped = maxHeaderBytes, 0, 0
	for i := 0; i < len(c.blocks); i++ { //nolint:intrange // Copying a block adds those that it leads to.
		b := &c.blocks[i]
		c.bytes += maxTableBytes + uint64(b.count)*uint64(max(b.shape.plan.most, 1))
		if b.shape.role == entries {
			c.entries(*b, c.copies[i])
		} else {
			c.values(b.shape, c.copies[i], b.address, b.count)
		}
	}
}

func (c *Copier) values(of *shape, to, from unsafe.Pointer, count uintptr) {
	if of.plan.flat {
		copy(bytesAt(to, count*of.size), bytesAt(from, count*of.size))
	} else {
		for i := range count {
			for j := range of.plan.ops {
				o := &of.plan.ops[j]
				switch to, from := unsafe.Add(to, i*of.size+o.offset), unsafe.Add(from, i*of.size+o.offset); o.code {
				case opNumbers:
					copy(bytesAt(to, o.count), bytesAt(from, o.count))
				case opPointer:
					p := *(*unsafe.Pointer)(from)
					if p != nil {
						p = c.reference(block{p, o.to, o.count})
					}
					*(*unsafe.Pointer)(to) = p
				case opSlice:
					words := *(*sliceWords)(from)
					if words.cap = words.len; words.len > 0 {
						words.data = c.reference(block{words.data, o.to, uintptr(words.len)})
					} else if words.data != nil {
						words.data = unsafe.Pointer(&nothing)
					}
					*(*sliceWords)(to) = words
				default:
					c.other(o, to, from)
				}
			}
		}
	}
	if of.plan.floats != nil {
		of.plan.tame(to, count, of.size)
	}
}

// other carries out the rarer ops.
func (c *Copier) other(o *op, to, from unsafe.Pointer) {
	switch o.code {
	case opString:
		*(*string)(to) = *(*string)(from)
		c.bytes += uint64(len(*(*string)(to)))
	case opArray:
		c.values(o.to, to, from, o.count)
	case opMap:
		m := *(*unsafe.Pointer)(from)
		if m != nil {
			m = c.reference(block{m, o.to, uintptr(o.to.mapAt(from).Len())})
		}
		*(*unsafe.Pointer)(to) = m
	case opInterface:
		c.boxed(o, (*interfaceWords)(to), (*interfaceWords)(from))
	case opFunction:
		c.schema.function(o.to, *(*unsafe.Pointer)(from))
		*(*unsafe.Pointer)(to) = *(*unsafe.Pointer)(from)
	case opAdapted:
		standIn := c.standIns.standIn(o.to, from)
		c.bytes += uint64(o.to.elem.plan.most)
		c.values(o.to.elem, c.unfinished.adapt(c.memory, o.to, to), standIn, 1)
	case opZero:
		o.to.zero(to)
	}
}

func (c *Copier) boxed(o *op, to, from *interfaceWords) {
	for i := range o.cases {
		switch held := &o.cases[i]; {
		case held.tab != from.tab:
			continue
		case held.shape.role == boxed:
			*to = interfaceWords{held.tab, c.reference(block{from.data, held.shape, 1})}
		case held.shape.role == omitted:
			*to = interfaceWords{}
		default:
			to.tab, c.bytes = held.tab, c.bytes+uint64(held.shape.plan.most)
			c.values(held.shape, unsafe.Pointer(&to.data), unsafe.Pointer(&from.data), 1)
		}
		return
	}
	c.schema.checkOmitted(o.to, from)
	*to = interfaceWords{}
}

// reference returns where the copy of a block is, or will be.
func (c *Copier) reference(to block) unsafe.Pointer {
	if to.shape.inConstants {
		if c.schema.constants.around(to.start(), to.end()) != nil {
			return to.address
		}
		if to.shape.role == constant {
			panic(fault{err: errUnsure})
		}
	}
	outer := to
	if len(c.merged) > 0 {
		if outer = c.outer(to); outer != to {
			c.way = outer.appendWay(c.way[:0], to)
			c.bytes += uint64(len(c.way))
		}
	}
	number := c.number(outer)
	if number == len(c.copies) {
		if c.used += outer.memory(); c.used > MaxMemory {
			panic(fault{err: errUnsure})
		}
		c.copies = append(c.copies, c.memory.take(outer.shape, outer.count))
	}
	return unsafe.Add(c.copies[number], to.start()-outer.start())
}

func (c *Copier) entries(b block, to unsafe.Pointer) {
	of, scratch := b.shape, &c.scratch[b.shape.id]
	scratch.reserve(of, 1)
	c.maps = [2]unsafe.Pointer{to, b.address}
	c.mapped, c.bytes = c.mapped+uint64(b.count), c.bytes+uint64(b.count)*uint64(of.key.plan.most+of.elem.plan.most)
	m, key, value := of.mapAt(unsafe.Pointer(&c.maps[0])), scratch.key, scratch.values.Index(0)
	valueAt := scratch.values.UnsafePointer()
	for c.iter.Reset(of.mapAt(unsafe.Pointer(&c.maps[1]))); c.iter.Next(); {
		key.SetIterKey(&c.iter)
		value.SetIterValue(&c.iter)
		if !of.key.plan.flat || of.key.plan.floats != nil {
			c.checkKey(of.key, key)
		}
		switch {
		case of.elem.adapts:
			laterKey, laterValue := c.unfinished.insert(c.memory, of, to)
			reflect.NewAt(of.key.t, laterKey).Elem().Set(key)
			c.values(of.elem, laterValue, valueAt, 1)
			continue
		case !of.elem.plan.flat:
			c.values(of.elem, valueAt, valueAt, 1)
		case of.elem.plan.floats != nil:
			of.elem.plan.tame(valueAt, 1, 0)
		}
		m.SetMapIndex(key, value)
	}
}

// checkKey counts a key's strings. Only the saver can judge a NaN, or a pointer that is no constant.
func (c *Copier) checkKey(of *shape, key reflect.Value) {
	references, at := c.references, key.Addr().UnsafePointer()
	if c.values(of, at, at, 1); c.references > references || of.plan.hasFloats && !key.Equal(key) { //nolint:gocritic // A NaN differs from itself.
		panic(fault{err: errUnsure})
	}
}
