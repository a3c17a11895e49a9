package graph

import (
	"bytes"
	"encoding/binary"
	"errors"
	"reflect"
	"slices"
	"unsafe"
)

// mapSaver is the scratch space for putting a map's entries in order.
type mapSaver struct {
	iter   reflect.MapIter
	m      unsafe.Pointer
	keys   []byte
	saved  []savedKey
	sorted []uint64
	// scratch is by the id of a shape.
	scratch []mapScratch
}

// mapScratch has room for one key, and a slice of values.
type mapScratch struct{ key, values reflect.Value }

// A savedKey is where an entry's key lies in keys.
type savedKey struct{ start, end int }

// An entry is sorted by one number: the first bytes of its key, which settle most comparisons, and then its index.
const indexBits = 24

func (m *mapScratch) reserve(of *shape, count int) {
	if !m.key.IsValid() || m.values.Len() < count {
		m.key, m.values = reflect.New(of.key.t).Elem(), newValues(of.elem, count)
	}
}

func (s *Saver) entries(b block) {
	m, scratch := &s.maps, &s.maps.scratch[b.shape.id]
	scratch.reserve(b.shape, int(b.count))
	s.collect(b, scratch)
	m.sort()
	for i, entry := range m.sorted {
		if b.shape.key.plan.hasFloats && i > 0 && m.compare(m.sorted[i-1], entry) == 0 {
			panic(atMap(b, "has NaN for a key more than once: check the number before using it as a key"))
		}
		s.buf = append(s.buf, m.key(entry)...)
		s.values(b.shape.elem, unsafe.Add(scratch.values.UnsafePointer(), uintptr(entry%(1<<indexBits))*b.shape.elem.size), 1)
	}
}

func atMap(b block, text string) fault {
	return fault{errors.New(text), func(v reflect.Value) bool { return v.Kind() == reflect.Map && v.UnsafePointer() == b.address }}
}

func (m *mapSaver) key(entry uint64) []byte {
	k := m.saved[entry%(1<<indexBits)]
	return m.keys[k.start:k.end]
}

func (m *mapSaver) compare(a, b uint64) int { return bytes.Compare(m.key(a), m.key(b)) }

func (m *mapSaver) sort() {
	slices.Sort(m.sorted)
	for rest := m.sorted; len(rest) > 0; {
		alike := 1
		for alike < len(rest) && rest[alike]>>indexBits == rest[0]>>indexBits {
			alike++
		}
		if alike > 1 {
			slices.SortFunc(rest[:alike], m.compare)
		}
		rest = rest[alike:]
	}
}

// collect saves a map's keys aside, and copies its values.
func (s *Saver) collect(b block, scratch *mapScratch) {
	m, keyAt := &s.maps, scratch.key.Addr().UnsafePointer()
	buf, start, spills, references := s.buf, s.start, s.spills, s.references
	s.buf, s.start, m.saved, m.sorted, m.m = m.keys[:0], 0, m.saved[:0], m.sorted[:0], b.address
	for m.iter.Reset(b.shape.mapAt(unsafe.Pointer(&m.m))); m.iter.Next(); {
		index, keyStart := len(m.saved), len(s.buf)
		scratch.key.SetIterKey(&m.iter)
		scratch.values.Index(index).SetIterValue(&m.iter)
		if s.values(b.shape.key, keyAt, 1); s.spills > spills {
			panic(fault{err: ErrTooLarge})
		}
		var prefix [8]byte
		copy(prefix[:], s.buf[keyStart:])
		m.saved = append(m.saved, savedKey{keyStart, len(s.buf)})
		m.sorted = append(m.sorted, binary.BigEndian.Uint64(prefix[:])>>indexBits<<indexBits|uint64(index))
	}
	if s.references > references {
		panic(atMap(b, "has a pointer for a key that is not in Game.Constants: list it there, or key the map by a number"))
	}
	m.keys, s.buf, s.start = s.buf, buf, start
}

func (l *Loader) entries(b block) {
	scratch := &l.scratch[b.shape.id]
	scratch.reserve(b.shape, 1)
	l.m = b.address
	m, value := b.shape.mapAt(unsafe.Pointer(&l.m)), scratch.values.Index(0)
	for range b.count {
		if b.shape.elem.adapts {
			key, value := l.unfinished.insert(l.memory, b.shape, b.address)
			l.values(b.shape.key, key, 1)
			l.values(b.shape.elem, value, 1)
			continue
		}
		l.values(b.shape.key, scratch.key.Addr().UnsafePointer(), 1)
		l.values(b.shape.elem, scratch.values.UnsafePointer(), 1)
		m.SetMapIndex(scratch.key, value)
	}
}
