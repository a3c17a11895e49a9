package graph

import (
	"reflect"
	"unsafe"
)

// A plan is how to copy a value of a shape from memory to memory.
type plan struct {
	// ops are the shape's, but one opNumbers covers all that lies between two of another kind,
	// padding and arrays included.
	ops []op
	// flat is set if copying all of the memory does what ops do.
	flat bool
	// floats are those within the opNumbers.
	floats []floatRun
	// hasFloats is also set for those in other arrays.
	hasFloats bool
	// most bounds the bytes that a value is saved in, without its strings, its stand-ins and
	// the ways into blocks.
	most uintptr
}

// A floatRun is so many floats of a size side by side, or else values that have some.
type floatRun struct {
	offset, count, size uintptr
	within              *shape
}

func planOf(s *shape) (p plan) {
	// A slice is a length and a reference, and a constant is three numbers. Each takes up to 5 bytes.
	const maxReferenceBytes = 20
	for _, o := range s.ops {
		switch {
		case o.code == opNumbers:
			p.addNumbers(o.offset, o.count)
			p.addFloats(o)
			p.most += o.count
		case o.code == opArray && o.to.plan.flat:
			if p.addNumbers(o.offset, o.count*o.to.size); o.to.plan.floats != nil {
				p.floats = append(p.floats, floatRun{o.offset, o.count, o.to.size, o.to})
			}
			p.most += o.count * o.to.plan.most
		case o.code == opArray:
			p.ops, p.most = append(p.ops, o), p.most+o.count*o.to.plan.most
			p.hasFloats = p.hasFloats || o.to.plan.hasFloats
		default:
			p.ops, p.most = append(p.ops, o), p.most+maxReferenceBytes
		}
	}
	p.hasFloats = p.hasFloats || p.floats != nil
	p.flat = s.size == 0 && !s.adapts || len(p.ops) == 1 && p.ops[0].code == opNumbers
	return p
}

func (p *plan) addNumbers(offset, bytes uintptr) {
	if n := len(p.ops); n > 0 && p.ops[n-1].code == opNumbers {
		p.ops[n-1].count = offset + bytes - p.ops[n-1].offset
	} else {
		p.ops = append(p.ops, op{code: opNumbers, offset: offset, count: bytes})
	}
}

func (p *plan) addFloats(o op) {
	offset := o.offset
	for _, r := range o.runs {
		switch r.kind {
		case reflect.Float64:
			p.floats = append(p.floats, floatRun{offset: offset, count: r.bytes / 8, size: 8})
		case reflect.Float32:
			p.floats = append(p.floats, floatRun{offset: offset, count: r.bytes / 4, size: 4})
		}
		offset += r.bytes
	}
}

// tame gives every NaN the same bits, in so many values of a size.
func (p *plan) tame(values unsafe.Pointer, count, size uintptr) {
	for i := range p.floats {
		f := &p.floats[i]
		for value := range count {
			at := unsafe.Add(values, value*size+f.offset)
			switch {
			case f.within != nil:
				f.within.plan.tame(at, f.count, f.size)
			case f.size == 8:
				for j := range f.count {
					if bits := (*uint64)(unsafe.Add(at, 8*j)); *bits<<1 > infinity64<<1 {
						*bits = nan64
					}
				}
			default:
				for j := range f.count {
					if bits := (*uint32)(unsafe.Add(at, 4*j)); *bits<<1 > infinity32<<1 {
						*bits = nan32
					}
				}
			}
		}
	}
}
