package inspect

import (
	"encoding/binary"
	"fmt"
	"reflect"

	"github.com/cespare/xxhash/v2"
)

// Part is the hash of one top-level field of a state.
type Part struct {
	Name string `json:"name"`
	Hash uint64 `json:"hash"`
}

// Parts hashes each field of the struct that state points to, or of the struct that
// it only wraps. A state of any other kind is one part.
func (in Inspector) Parts(state any) []Part {
	root := reflect.ValueOf(state).Elem()
	name, v := TypeName(root.Type()), root
	for isWrapper(v.Type()) {
		name, v = name+"."+v.Type().Field(0).Name, v.Field(0)
	}
	if v.Kind() != reflect.Struct {
		return []Part{{name, in.hash(root, v)}}
	}
	var parts []Part
	for i := range v.NumField() {
		if field := v.Type().Field(i); !Skipped(field) {
			parts = append(parts, Part{name + "." + field.Name, in.hash(root, v.Field(i))})
		}
	}
	return parts
}

func isWrapper(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() == 1 && t.Field(0).Type.Kind() == reflect.Struct && !Skipped(t.Field(0))
}

// hash covers all that a part leads to, except by way of the root.
func (in Inspector) hash(root, part reflect.Value) uint64 {
	var text []byte
	w := newWalker(in.loose(), root, root)
	if in.Exact {
		w.revisit = func(nth int, _ bool) { text = binary.AppendUvarint(text, uint64(nth)) }
	}
	w.visit = func(v, _ reflect.Value) bool {
		raw := integers(v)
		text = append(in.appendOwn(text, v), raw...)
		return raw == nil
	}
	w.run(part, part)
	return xxhash.Sum64(text)
}

// appendOwn appends what a value has besides its fields and elements.
func (in Inspector) appendOwn(text []byte, v reflect.Value) []byte {
	text = append(text, in.constant(v)...)
	switch v.Kind() {
	case reflect.Struct, reflect.Array, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return text
	case reflect.Slice:
		return binary.AppendUvarint(text, uint64(v.Len()))
	case reflect.Map:
		for _, entry := range in.entries(v) {
			text = append(text, entry.KeyText...)
		}
		return text
	case reflect.Pointer, reflect.Interface:
		return append(text, describe(in.held(v))...)
	}
	return fmt.Appendf(text, "%#v,", v)
}
