package graph

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/hindsight-netplay/hindsight/netcode/internal/inspect"
)

// constants is the functions and the memory that every machine has. A state holds them by number.
type constants struct {
	// all is by number. One that is nil here keeps its place.
	all []listed
	// types has those of the functions, and of pointers to the values.
	types     []reflect.Type
	functions map[unsafe.Pointer]int
	// regions is by address, and has none that lies within another.
	regions []listed
	// opened has the slices, maps and variables whose contents are listed.
	opened map[opened]bool
}

// A listed constant is a function of a type, or else so many values of one.
type listed struct {
	number  int
	name    string
	t       reflect.Type
	address unsafe.Pointer
	count   uintptr
}

type opened struct {
	address unsafe.Pointer
	t       reflect.Type
	length  int
}

func (l *listed) start() uintptr { return uintptr(l.address) }
func (l *listed) end() uintptr   { return l.start() + l.count*l.t.Size() }

func listConstants(values []any) (*constants, error) {
	c := &constants{functions: map[unsafe.Pointer]int{}, opened: map[opened]bool{}}
	for i, value := range values {
		v, name := reflect.ValueOf(value), fmt.Sprintf("Game.Constants[%d]", i)
		if err := checkConstant(v, name); err != nil {
			return nil, err
		}
		if err := c.list(v, name); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(c.regions, func(a, b listed) int {
		return cmp.Or(cmp.Compare(a.start(), b.start()), cmp.Compare(b.end(), a.end()), cmp.Compare(b.t.Size(), a.t.Size()), nesting(b.t)-nesting(a.t))
	})
	var covered uintptr
	c.regions = slices.DeleteFunc(c.regions, func(r listed) (within bool) {
		within, covered = r.end() <= covered, max(covered, r.end())
		return within
	})
	return c, nil
}

// nesting counts the levels of structs and arrays.
func nesting(t reflect.Type) (levels int) {
	for _, part := range ownParts(t) {
		levels = max(levels, nesting(part)+1)
	}
	return levels
}

func checkConstant(v reflect.Value, name string) error {
	switch kind := v.Kind(); {
	case !v.IsValid(), (kind == reflect.Pointer || kind == reflect.Func) && v.IsNil():
		return fmt.Errorf("%s is nil: if it is a variable that is set later, list the variable's address", name)
	case !inspect.Refers(v.Type()), kind == reflect.Array && v.Type().Elem().Kind() == reflect.Struct:
		return fmt.Errorf("%s is a copy of a %s, which no state can point to: list its address", name, v.Type())
	}
	return nil
}

// list adds what a value holds. It stops at a struct that is pointed to, such as an image, whose
// insides may differ between machines.
func (c *constants) list(v reflect.Value, name string) (err error) {
	if !v.IsValid() {
		c.add(listed{name: name})
		return nil
	}
	switch v = inspect.Unlocked(v); v.Kind() {
	case reflect.Func:
		c.add(listed{name: name, t: v.Type(), address: *(*unsafe.Pointer)(v.Addr().UnsafePointer())})
	case reflect.Interface:
		return c.list(v.Elem(), name)
	case reflect.Pointer:
		c.add(listed{name: name, t: v.Type().Elem(), address: v.UnsafePointer(), count: 1})
		if v.Type().Elem().Kind() != reflect.Struct && c.open(v, 1) {
			return c.list(v.Elem(), "(*"+name+")")
		}
	case reflect.Slice:
		if c.open(v, v.Len()) {
			c.add(listed{name: name, t: v.Type().Elem(), address: v.UnsafePointer(), count: uintptr(v.Len())})
			return c.listElements(v, name)
		}
	case reflect.Array:
		return c.listElements(v, name)
	case reflect.Map:
		return c.listEntries(v, name)
	case reflect.Struct:
		for f, value := range v.Fields() {
			err = cmp.Or(err, c.list(value, name+"."+f.Name))
		}
	}
	return err
}

func (c *constants) listElements(v reflect.Value, name string) (err error) {
	if inspect.Refers(v.Type().Elem()) {
		for i := range v.Len() {
			err = cmp.Or(err, c.list(v.Index(i), fmt.Sprintf("%s[%d]", name, i)))
		}
	}
	return err
}

func (c *constants) listEntries(m reflect.Value, name string) (err error) {
	if inspect.Refers(m.Type().Key()) {
		return fmt.Errorf("%s has keys of type %s, which have no order: list its values as a slice", name, m.Type().Key())
	}
	if c.open(m, m.Len()) {
		for _, entry := range inspect.Entries(m) {
			err = cmp.Or(err, c.list(entry.Value, name+"["+entry.KeyText+"]"))
		}
	}
	return err
}

// open reports whether a reference leads to something that has not been listed.
func (c *constants) open(v reflect.Value, length int) bool {
	key := opened{v.UnsafePointer(), v.Type(), length}
	isNew := !v.IsNil() && length > 0 && !c.opened[key]
	c.opened[key] = true
	return isNew
}

func (c *constants) add(l listed) {
	l.number = len(c.all)
	c.all = append(c.all, l)
	held := l.t
	switch _, known := c.functions[l.address]; {
	case l.t == nil:
		return
	case l.count > 0:
		if held = reflect.PointerTo(l.t); l.address != nil && l.t.Size() > 0 {
			c.regions = append(c.regions, l)
		}
	case l.address != nil && !known:
		c.functions[l.address] = l.number
	}
	if !slices.Contains(c.types, held) {
		c.types = append(c.types, held)
	}
}

// haveType reports whether values of a type are listed, alone or as the elements of arrays.
func (c *constants) haveType(t reflect.Type) bool {
	return slices.ContainsFunc(c.types, func(held reflect.Type) bool {
		if held.Kind() != reflect.Pointer {
			return false
		}
		for held = held.Elem(); held != t && held.Kind() == reflect.Array; {
			held = held.Elem()
		}
		return held == t
	})
}

// mayHold reports whether a value of a type may lie within a constant.
func (c *constants) mayHold(t reflect.Type) bool {
	return slices.ContainsFunc(c.types, func(held reflect.Type) bool { return held.Kind() == reflect.Pointer && contains(held.Elem(), t) })
}

// around returns the constant that some memory lies in, or nil.
func (c *constants) around(start, end uintptr) *listed {
	low, high := 0, len(c.regions)
	for low < high { // This runs for each pointer of each frame, and a call would cost as much as the search.
		if middle := (low + high) / 2; c.regions[middle].start() <= start {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if low == 0 || start == end || end > c.regions[low-1].end() {
		return nil
	}
	return &c.regions[low-1]
}

// holding returns the constant that a block lies in, or nil.
func (c *constants) holding(b block) *listed {
	if !b.shape.inConstants {
		return nil
	}
	return c.around(b.start(), b.end())
}

// nameOf returns how the game's list leads to what a function, a pointer or a slice holds, or "".
func (c *constants) nameOf(v reflect.Value) string {
	count := 1
	if v.Kind() == reflect.Func {
		if number, ok := c.functions[*(*unsafe.Pointer)(inspect.Unlocked(v).Addr().UnsafePointer())]; ok {
			return c.all[number].name
		}
		return ""
	} else if v.Kind() == reflect.Slice {
		count = v.Len()
	}
	start := uintptr(v.UnsafePointer())
	switch in := c.around(start, start+uintptr(count)*v.Type().Elem().Size()); {
	case in == nil:
		return ""
	case start == in.start():
		return in.name
	default:
		return fmt.Sprintf("%s + %d bytes", in.name, start-in.start())
	}
}

// holdsAt reports whether a list of values of one type has, at an offset, so many of another.
func holdsAt(list reflect.Type, length, offset uintptr, wanted reflect.Type, count uintptr) bool {
	if offset >= length*list.Size() {
		return false
	}
	room, offset := length-offset/list.Size(), offset%list.Size()
	switch {
	case offset == 0 && count <= room && pointersConvert(list, wanted):
		return true
	case list.Kind() == reflect.Array:
		return holdsAt(list.Elem(), uintptr(list.Len()), offset, wanted, count)
	case list.Kind() == reflect.Struct:
		for f := range list.Fields() {
			if offset >= f.Offset && holdsAt(f.Type, 1, offset-f.Offset, wanted, count) {
				return true
			}
		}
	}
	return false
}
