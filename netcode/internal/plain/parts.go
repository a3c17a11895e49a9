package plain

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

// Part is the hash of one top-level field of a state.
type Part struct {
	Name string `json:"name"`
	Hash uint64 `json:"hash"`
}

// Parts hashes each field of the struct that state points to, or of the struct that
// it only wraps. A state of any other kind is one part. It skips what Diff skips.
func Parts(state any) []Part {
	v := reflect.ValueOf(state).Elem()
	name := TypeName(v.Type())
	h := hasher{seen: map[unsafe.Pointer]bool{v.Addr().UnsafePointer(): true}}
	for v.Kind() == reflect.Struct && v.NumField() == 1 && v.Field(0).Kind() == reflect.Struct && !skipped(v.Type().Field(0)) {
		name, v = name+"."+v.Type().Field(0).Name, v.Field(0)
	}
	if v.Kind() != reflect.Struct {
		return []Part{{name, h.hash(v, 0)}}
	}
	var parts []Part
	for i := range v.NumField() {
		if field := v.Type().Field(i); !skipped(field) {
			parts = append(parts, Part{name + "." + field.Name, h.hash(v.Field(i), 0)})
		}
	}
	return parts
}

type hasher struct {
	// seen holds the pointers on the way down only, so that the order of a map's
	// entries can't decide where a shared value counts.
	seen map[unsafe.Pointer]bool
}

func (h hasher) hash(v reflect.Value, depth int) (sum uint64) {
	if depth > maxDepth {
		return 0
	}
	switch kind := v.Kind(); {
	case v.CanInt():
		return uint64(v.Int())
	case v.CanUint():
		return v.Uint()
	case kind == reflect.Bool:
		if v.Bool() {
			return 1
		}
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if !skipped(v.Type().Field(i)) {
				sum = mix(sum, h.hash(v.Field(i), depth+1))
			}
		}
	case kind == reflect.Array || kind == reflect.Slice:
		if raw := rawBytes(v); raw != nil {
			return xxhash.Sum64(raw)
		}
		for i := range v.Len() {
			sum = mix(sum, h.hash(v.Index(i), depth+1))
		}
	case kind == reflect.Map:
		for key, value := range v.Seq2() { // addition makes the order irrelevant
			sum += mix(mix(0, h.hash(key, depth+1)), h.hash(value, depth+1))
		}
	case kind == reflect.Pointer || kind == reflect.Interface:
		if !v.IsNil() && firstVisit(h.seen, v) {
			sum = h.hash(v.Elem(), depth+1)
			if kind == reflect.Pointer {
				delete(h.seen, v.UnsafePointer())
			}
		}
	case kind == reflect.String || v.CanFloat() || v.CanComplex():
		return xxhash.Sum64String(fmt.Sprint(v))
	}
	return sum
}

func mix(sum, next uint64) uint64 {
	sum = (sum ^ next + 1) * 0x9e3779b97f4a7c15
	return sum ^ sum>>29
}
