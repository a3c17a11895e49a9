package inspect

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
)

// maxDifferences keeps a report readable.
const maxDifferences = 32

// Difference is a field that two states disagree on.
type Difference struct {
	// Field is a path such as "State.moths[3].target.heat".
	Field string `json:"field"`
	Got   string `json:"got"`
	Want  string `json:"want"`
	// Number is set if the field is a number or a boolean.
	Number bool `json:"-"`
}

// Diff lists the first fields that differ between two pointers to values of one type.
func (in Inspector) Diff(got, want any) []Difference {
	a, b := reflect.ValueOf(got).Elem(), reflect.ValueOf(want).Elem()
	d := differ{walker: newWalker(in, a, b)}
	d.visit = d.compare
	if in.Exact {
		d.revisit = d.compareSharing
	}
	d.run(a, b)
	return d.found
}

type differ struct {
	*walker
	found []Difference
}

// report returns false, since nothing inside a difference is compared.
func (d *differ) report(got, want any) bool {
	d.found = append(d.found, Difference{Field: d.path(), Got: fmt.Sprint(got), Want: fmt.Sprint(want)})
	d.done = len(d.found) == maxDifferences
	return false
}

func (d *differ) compare(a, b reflect.Value) bool {
	if mine, theirs := d.constant(a), d.constant(b); mine != theirs {
		return d.report(cmp.Or(mine, "no constant"), cmp.Or(theirs, "no constant"))
	}
	switch a.Kind() {
	case reflect.Struct:
		return true
	case reflect.Array:
		return !sameIntegers(a, b)
	case reflect.Slice:
		if a.Len() != b.Len() {
			return d.report(fmt.Sprintf("length %d", a.Len()), fmt.Sprintf("length %d", b.Len()))
		}
		return d.compareEmptiness(a, b) && !sameIntegers(a, b)
	case reflect.Map:
		if !slices.EqualFunc(d.entries(a), d.entries(b), func(a, b Entry) bool { return a.KeyText == b.KeyText }) {
			return d.report(fmt.Sprintf("%d keys", a.Len()), fmt.Sprintf("%d other keys", b.Len()))
		}
		return d.compareEmptiness(a, b)
	case reflect.Pointer, reflect.Interface:
		if d.held(a) != d.held(b) {
			return d.report(describe(d.held(a)), describe(d.held(b)))
		}
		return d.held(a) != nil
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return false
	}
	if !d.equal(a, b) {
		d.report(a, b)
		d.found[len(d.found)-1].Number = a.Kind() != reflect.String
	}
	return false
}

func sameIntegers(a, b reflect.Value) bool {
	raw := integers(a)
	return raw != nil && bytes.Equal(raw, integers(b))
}

func (d *differ) equal(a, b reflect.Value) bool {
	switch {
	case a.CanFloat():
		return d.equalFloats(a.Float(), b.Float())
	case a.CanComplex():
		return d.equalFloats(real(a.Complex()), real(b.Complex())) && d.equalFloats(imag(a.Complex()), imag(b.Complex()))
	}
	return a.Equal(b)
}

func (d *differ) equalFloats(a, b float64) bool {
	if math.IsNaN(a) {
		return math.IsNaN(b)
	}
	return a == b && (!d.Exact || math.Signbit(a) == math.Signbit(b))
}

// held returns the type that a pointer or an interface leads to, or nil.
func (in Inspector) held(v reflect.Value) reflect.Type {
	if v.IsNil() || in.Omits(v.Elem().Type()) {
		return nil
	}
	return v.Elem().Type()
}

func describe(held reflect.Type) string {
	if held == nil {
		return "nil"
	}
	return "a " + held.String()
}

func (d *differ) compareEmptiness(a, b reflect.Value) bool {
	words := map[bool]string{true: "nil", false: "empty"}
	return !d.Exact || a.IsNil() == b.IsNil() || d.report(words[a.IsNil()], words[b.IsNil()])
}

func (d *differ) compareSharing(nth int, alike bool) {
	switch {
	case alike:
	case nth == 0:
		d.report("a value of its own", "shared with another field")
	default:
		d.report("shared with one field", "not with that one")
	}
}
