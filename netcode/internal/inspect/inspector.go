// Package inspect reads a game's state by reflection, to tell a person where two states differ.
package inspect

import (
	"cmp"
	"reflect"
	"slices"
)

// Inspector reads the states of one game.
type Inspector struct {
	// Omit has the types that are no part of a state. A pointer stands for its target too,
	// and the other way round.
	Omit []reflect.Type
	// Exact is set if states also differ by what their pointers share, by a nil slice
	// or map against an empty one, and by the sign of a zero.
	Exact bool
	// Constant, if set, names what a function, a pointer or a slice holds by identity, or returns "".
	Constant func(reflect.Value) string
	// StandIn, if set, returns what an adapted value is saved as.
	StandIn func(reflect.Value) (_ reflect.Value, adapted bool)
}

// loose returns an inspector that is not Exact.
func (in Inspector) loose() Inspector {
	in.Exact = false
	return in
}

// constant names what a value holds by identity, or returns "".
func (in Inspector) constant(v reflect.Value) string {
	if kind := v.Kind(); in.Constant == nil || kind != reflect.Func && kind != reflect.Pointer && kind != reflect.Slice || v.IsNil() {
		return ""
	}
	return in.Constant(v)
}

// Unlocked returns a value that has an address, and that can be read like an exported one. It
// is a copy if v has no address, and v must then come from a value that is unlocked.
func Unlocked(v reflect.Value) reflect.Value {
	if v.CanSet() {
		return v
	}
	if v.CanAddr() {
		return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
	}
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

// Omits reports whether a type is no part of a state.
func (in Inspector) Omits(t reflect.Type) bool {
	return slices.ContainsFunc(in.Omit, func(omitted reflect.Type) bool { return Pointee(omitted) == Pointee(t) })
}

// Skipped reports whether a field is no part of a state.
func Skipped(field reflect.StructField) bool { return field.Name == "_" || tagged(field) }

func tagged(field reflect.StructField) bool { return field.Tag.Get("netcode") == "-" }

// HasTagged reports whether a type's own memory has a field that is tagged to be left out.
func HasTagged(t reflect.Type) bool {
	if t.Kind() == reflect.Struct {
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool { return tagged(f) || HasTagged(f.Type) })
	}
	return t.Kind() == reflect.Array && HasTagged(t.Elem())
}

// Refers reports whether a type's own memory has a function, or can lead to memory that may change.
func Refers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Func, reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface:
		return true
	case reflect.Struct:
		for field := range t.Fields() {
			if Refers(field.Type) {
				return true
			}
		}
	}
	return t.Kind() == reflect.Array && Refers(t.Elem())
}

// Pointee returns what a pointer type points to, and any other type as it is.
func Pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// TypeName returns the name by which messages call a type.
func TypeName(t reflect.Type) string { return cmp.Or(Pointee(t).Name(), "value") }

// HasFloats reports whether values of any of the types can lead to a float.
func (in Inspector) HasFloats(types ...reflect.Type) bool {
	for seen := map[reflect.Type]bool{}; len(types) > 0; types = types[1:] {
		t := types[0]
		if seen[t] || in.Omits(t) {
			continue
		}
		switch seen[t] = true; t.Kind() {
		case reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128:
			return true
		case reflect.Map:
			types = append(types, t.Key(), t.Elem())
		case reflect.Array, reflect.Slice, reflect.Pointer:
			types = append(types, t.Elem())
		case reflect.Struct:
			for field := range t.Fields() {
				if !Skipped(field) {
					types = append(types, field.Type)
				}
			}
		}
	}
	return false
}
