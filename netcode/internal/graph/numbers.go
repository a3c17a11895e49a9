package graph

import (
	"reflect"
	"unsafe"
)

// A run is so many bytes of numbers side by side.
type run struct {
	// kind is Float32, Float64, Bool, or Int for any integers.
	kind  reflect.Kind
	bytes uintptr
}

func numberOp(t reflect.Type) op {
	kind := t.Kind()
	switch kind {
	case reflect.Bool:
	case reflect.Float32, reflect.Complex64:
		kind = reflect.Float32
	case reflect.Float64, reflect.Complex128:
		kind = reflect.Float64
	default:
		kind = reflect.Int
	}
	return op{code: opNumbers, count: t.Size(), runs: []run{{kind, t.Size()}}}
}

func (o op) runsInto(next op) bool {
	return o.code == opNumbers && next.code == opNumbers && o.offset+o.count == next.offset
}

func (o *op) absorb(next op) {
	for _, r := range next.runs {
		if last := &o.runs[len(o.runs)-1]; last.kind == r.kind {
			last.bytes += r.bytes
		} else {
			o.runs = append(o.runs, r)
		}
	}
	o.count += next.count
}

// The bits of infinity, and of the one NaN that a state has between frames.
const (
	infinity64, nan64 = 0x7ff << 52, 0xfff << 51
	infinity32, nan32 = 0xff << 23, 0x1ff << 22
)

// move copies an op's numbers. It gives every NaN the same bits, and every boolean 0 or 1.
// Most runs are a few bytes, for which a loop beats a call.
func (o *op) move(to, from unsafe.Pointer) {
	const shortRun = 32
	at := uintptr(0)
	for _, r := range o.runs {
		switch end := at + r.bytes; {
		case r.kind == reflect.Float64:
			for ; at < end; at += 8 {
				bits := *(*uint64)(unsafe.Add(from, at))
				if bits<<1 > infinity64<<1 {
					bits = nan64
				}
				*(*uint64)(unsafe.Add(to, at)) = bits
			}
		case r.kind == reflect.Float32:
			for ; at < end; at += 4 {
				bits := *(*uint32)(unsafe.Add(from, at))
				if bits<<1 > infinity32<<1 {
					bits = nan32
				}
				*(*uint32)(unsafe.Add(to, at)) = bits
			}
		case r.kind == reflect.Bool:
			for ; at < end; at++ {
				*(*byte)(unsafe.Add(to, at)) = min(*(*byte)(unsafe.Add(from, at)), 1)
			}
		case end-at > shortRun:
			at += uintptr(copy(bytesAt(unsafe.Add(to, at), end-at), bytesAt(unsafe.Add(from, at), end-at)))
		default:
			for ; at+4 <= end; at += 4 {
				*(*uint32)(unsafe.Add(to, at)) = *(*uint32)(unsafe.Add(from, at))
			}
			for ; at < end; at++ {
				*(*byte)(unsafe.Add(to, at)) = *(*byte)(unsafe.Add(from, at))
			}
		}
	}
}
