package plain

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

const (
	// maxDifferences keeps a report readable.
	maxDifferences = 32
	// maxDepth bounds the walk down a long chain of pointers.
	maxDepth = 64
)

// Difference is a field that two states disagree on.
type Difference struct {
	// Field is a path such as "State.Ships[2].X".
	Field string `json:"field"`
	Got   string `json:"got"`
	Want  string `json:"want"`
}

// Diff lists the first fields that differ between two pointers to values of one
// type, plain or not. It skips fields tagged `netcode:"-"`.
func Diff(got, want any) []Difference {
	a, b := reflect.ValueOf(got).Elem(), reflect.ValueOf(want).Elem()
	d := differ{path: []any{TypeName(a.Type())}, seen: map[unsafe.Pointer]bool{a.Addr().UnsafePointer(): true}}
	d.walk(a, b)
	return d.found
}

type differ struct {
	// path holds field names as strings, and indexes and keys as other types. It
	// is formatted only for a difference.
	path  []any
	seen  map[unsafe.Pointer]bool
	found []Difference
}

func (d *differ) enter(step any, a, b reflect.Value) {
	if len(d.found) < maxDifferences && len(d.path) < maxDepth {
		d.path = append(d.path, step)
		d.walk(a, b)
		d.path = d.path[:len(d.path)-1]
	}
}

func (d *differ) report(got, want any) {
	field := fmt.Append(nil, d.path[0])
	for _, step := range d.path[1:] {
		if name, ok := step.(string); !ok {
			field = fmt.Appendf(field, "[%v]", step)
		} else if name != "" {
			field = fmt.Append(field, ".", name)
		}
	}
	d.found = append(d.found, Difference{string(field), fmt.Sprint(got), fmt.Sprint(want)})
}

func (d *differ) walk(a, b reflect.Value) {
	switch a.Kind() {
	case reflect.Struct:
		for i := range a.NumField() {
			if field := a.Type().Field(i); !skipped(field) {
				d.enter(field.Name, a.Field(i), b.Field(i))
			}
		}
	case reflect.Array, reflect.Slice:
		d.walkList(a, b)
	case reflect.Map:
		d.walkMap(a, b)
	case reflect.Pointer, reflect.Interface:
		d.walkIndirect(a, b)
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
	default:
		if !a.Equal(b) && fmt.Sprint(a) != fmt.Sprint(b) { // NaN is not equal to itself
			d.report(a, b)
		}
	}
}

func (d *differ) walkList(a, b reflect.Value) {
	if a.Len() != b.Len() {
		d.report(fmt.Sprintf("length %d", a.Len()), fmt.Sprintf("length %d", b.Len()))
		return
	}
	if raw := rawBytes(a); raw != nil && bytes.Equal(raw, rawBytes(b)) {
		return
	}
	for i := range a.Len() {
		d.enter(i, a.Index(i), b.Index(i))
	}
}

func (d *differ) walkMap(a, b reflect.Value) {
	keys := a.MapKeys()
	if len(keys) != b.Len() || slices.ContainsFunc(keys, func(k reflect.Value) bool { return !b.MapIndex(k).IsValid() }) {
		d.report(fmt.Sprintf("%d keys", a.Len()), fmt.Sprintf("%d other keys", b.Len()))
		return
	}
	for _, key := range keys {
		d.enter(key, a.MapIndex(key), b.MapIndex(key))
	}
}

func (d *differ) walkIndirect(a, b reflect.Value) {
	switch {
	case a.IsNil() && b.IsNil():
	case a.IsNil() || b.IsNil() || a.Elem().Type() != b.Elem().Type():
		d.report(a, b)
	case firstVisit(d.seen, a):
		d.enter("", a.Elem(), b.Elem())
	}
}

// firstVisit keeps a walk out of cycles.
func firstVisit(seen map[unsafe.Pointer]bool, v reflect.Value) bool {
	if v.Kind() != reflect.Pointer {
		return true
	}
	first := !seen[v.UnsafePointer()]
	seen[v.UnsafePointer()] = true
	return first
}

func skipped(field reflect.StructField) bool {
	return field.Name == "_" || field.Tag.Get("netcode") == "-"
}

// rawBytes returns the memory of a list of integers, so that a large one needs
// no reflection for each element. For any other list it returns nil.
func rawBytes(list reflect.Value) []byte {
	elem := list.Type().Elem()
	if list.Len() == 0 || !isInteger(elem.Kind()) || !list.Index(0).CanAddr() {
		return nil
	}
	return unsafe.Slice((*byte)(list.Index(0).Addr().UnsafePointer()), uintptr(list.Len())*elem.Size()) //nolint:gosec // Integers, read only.
}
