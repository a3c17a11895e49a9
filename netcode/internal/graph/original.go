package graph

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// Original returns the state that a function built, given a pointer to the copy that it returned.
//
// If the function made pointers to its state, as a physics world's bodies have, they lead to the
// original. That is then the real state, and the copy is not. Where they lead only to the original
// of one field, nothing leads to the rest, and the error names that field.
func (s *Saver) Original(state any) (_ any, err error) {
	defer s.schema.catch(state, &err)
	root := s.schema.rootOf(state)
	s.buf, s.start, s.merged = s.buf[:0:0], 0, s.merged[:0]
	s.standIns.reset(s.schema.shapes)
	s.pass(root)
	others := slices.Clone(s.blocks[1:])
	for parts := []block{root}; len(parts) > 0; parts = parts[1:] {
		part := parts[0]
		i := slices.IndexFunc(others, func(b block) bool { return b.isOriginalOf(part) && s.leadsToItself(part, b) })
		switch {
		case i >= 0 && part == root:
			return reflect.NewAt(root.shape.t, others[i].address).Interface(), nil
		case i >= 0:
			panic(fault{
				fmt.Errorf("is a copy of a %s that is pointed to, since Start returns a copy: make the field a pointer", part.shape.t),
				func(v reflect.Value) bool {
					return v.Type() == part.shape.t && v.CanAddr() && v.Addr().UnsafePointer() == part.address
				},
			})
		}
		for _, f := range part.shape.fields {
			parts = append(parts, block{unsafe.Add(part.address, f.offset), f.shape, 1})
		}
	}
	return state, nil
}

func (b block) isOriginalOf(copied block) bool {
	return b.shape == copied.shape && b.count == 1 && b.address != copied.address && len(b.shape.fields) > 0 && b.shape.same(b.address, copied.address)
}

// same compares the memory of two values, without their padding.
func (s *shape) same(a, b unsafe.Pointer) bool {
	switch {
	case s.isArray():
		for i := range uintptr(s.t.Len()) {
			if !s.elem.same(unsafe.Add(a, i*s.elem.size), unsafe.Add(b, i*s.elem.size)) {
				return false
			}
		}
		return true
	case s.t.Kind() == reflect.Struct && s.adapter == nil:
		return !slices.ContainsFunc(s.fields, func(f field) bool { return !f.same(unsafe.Add(a, f.offset), unsafe.Add(b, f.offset)) })
	}
	return bytes.Equal(bytesAt(a, s.size), bytesAt(b, s.size))
}

// leadsToItself reports whether a value is in a cycle, given a copy of it to start from.
func (s *Saver) leadsToItself(copied, original block) bool {
	s.pass(copied)
	return slices.Contains(s.blocks, original)
}
