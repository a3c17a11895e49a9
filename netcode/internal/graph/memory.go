package graph

import (
	"reflect"
	"unsafe"
)

// Memory holds the blocks of one loaded or copied state. The next load or copy uses it again, and
// so ends the life of that state. The zero value is ready.
type Memory struct {
	// pools is by the id of a shape.
	pools []pool
}

// A pool is the memory for all blocks of one shape.
type pool struct {
	values unsafe.Pointer
	maps   []reflect.Value
	// used counts values or maps, and before the values that were taken from memory that ran out.
	capacity, used, before uintptr
}

// reset frees all blocks. Each pool gets room for as many values as it last had, but not for far more.
func (m *Memory) reset(shapes []*shape) {
	const slack = 4 << 10
	if m.pools == nil {
		m.pools = make([]pool, len(shapes))
	}
	for id, of := range shapes {
		p := &m.pools[id]
		if of.role == entries {
			clear(p.maps[p.used:])
			p.maps = p.maps[:p.used]
		} else if taken := p.before + p.used; taken > p.capacity || p.capacity*of.size > 4*(taken+1)*of.size+slack {
			p.allocate(of, taken)
		}
		p.used, p.before = 0, 0
	}
}

func (p *pool) allocate(of *shape, count uintptr) {
	values := newValues(of, int(count))
	p.values, p.capacity = values.UnsafePointer(), uintptr(values.Len())
}

// newValues returns a slice with room for at least so many.
func newValues(of *shape, count int) reflect.Value {
	count += count/4 + 1
	return reflect.MakeSlice(reflect.SliceOf(of.t), count, count)
}

// take returns the address for a block. It holds whatever was there before, but a map is empty.
func (m *Memory) take(of *shape, count uintptr) unsafe.Pointer {
	p := &m.pools[of.id]
	if of.role == entries {
		return p.takeMap(of, int(count))
	}
	if p.used+count > p.capacity {
		p.before, p.used = p.before+p.used, 0
		p.allocate(of, p.before+count)
	}
	p.used += count
	return unsafe.Add(p.values, (p.used-count)*of.size)
}

// takeMap replaces a map that was much larger, since clearing takes as long as a map was ever large.
func (p *pool) takeMap(of *shape, count int) unsafe.Pointer {
	if int(p.used) == len(p.maps) {
		p.maps = append(p.maps, reflect.Value{})
	}
	m := &p.maps[p.used]
	if p.used++; !m.IsValid() || m.Len() > 4*count+64 {
		*m = reflect.MakeMapWithSize(of.t, count)
	}
	m.Clear()
	return m.UnsafePointer()
}
