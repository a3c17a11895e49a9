package inspect

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// Find returns the path of the first value in a state that matches, or else the state's name.
func (in Inspector) Find(state any, matches func(reflect.Value) bool) string {
	root := reflect.ValueOf(state).Elem()
	path, w := TypeName(root.Type()), newWalker(in.loose(), root, root)
	w.visit = func(v, _ reflect.Value) bool {
		if w.done = matches(v); w.done {
			path = w.path()
		}
		return true
	}
	w.visitAdapted = func(v reflect.Value) bool { return w.visit(v, v) }
	w.run(root, root)
	return path
}

// Shared returns the path of the first pointer by which two states lead to the same memory, and
// its type, if that is no constant. Otherwise the type is nil.
func (in Inspector) Shared(a, b any) (path string, t reflect.Type) {
	mine, theirs := reflect.ValueOf(a).Elem(), reflect.ValueOf(b).Elem()
	d := differ{walker: newWalker(in.loose(), mine, theirs)}
	d.visit = func(a, b reflect.Value) bool {
		if a.Kind() == reflect.Pointer && !a.IsNil() && a.Equal(b) && a.Type().Elem().Size() > 0 && in.constant(a) == "" {
			path, t, d.done = d.path(), a.Type(), true
		}
		return !d.done && d.compare(a, b)
	}
	d.run(mine, theirs)
	return path, t
}

// walker goes through two values of one type side by side. It goes breadth first, so
// each path is a shortest one, and a long list takes no stack.
type walker struct {
	Inspector
	// visit reports whether the two are alike enough to go into.
	visit func(a, b reflect.Value) bool
	// visitAdapted, if set, reports whether to go into a value's stand-in.
	visitAdapted func(reflect.Value) bool
	// revisit, if set, hears of a value that was reached before, as the nth.
	revisit func(nth int, alike bool)
	done    bool

	queue []pending
	// trail leads to what was last taken from the queue, and steps go on from there.
	trail *trail
	steps []any
	seen  [2]map[place]int
}

type pending struct {
	a, b  reflect.Value
	trail *trail
}

// trail holds field names as strings, and indexes and keys as other types. It is
// formatted only on demand.
type trail struct {
	before *trail
	steps  []any
}

type place struct {
	address unsafe.Pointer
	t       reflect.Type
	length  int
}

func newWalker(in Inspector, a, b reflect.Value) *walker {
	w := &walker{Inspector: in, trail: &trail{steps: []any{TypeName(a.Type())}}, seen: [2]map[place]int{{}, {}}}
	if !in.Exact { // An exact walk marks every value as it comes to it.
		w.first(a.Addr(), b.Addr())
	}
	return w
}

func (w *walker) run(a, b reflect.Value) {
	for w.walk(a, b); len(w.queue) > 0 && !w.done; {
		next := w.queue[0]
		w.queue, w.trail = w.queue[1:], next.trail
		w.open(next.a, next.b)
	}
}

func (w *walker) walk(a, b reflect.Value) {
	if w.done || w.Omits(a.Type()) {
		return
	}
	if w.Exact && a.CanAddr() && !w.first(a.Addr(), b.Addr()) {
		return
	}
	if a, b = Unlocked(a), Unlocked(b); w.StandIn != nil {
		if standIn, adapted := w.StandIn(a); adapted {
			other, _ := w.StandIn(b)
			if w.visitAdapted == nil || w.visitAdapted(a) {
				w.walk(standIn, other)
			}
			return
		}
	}
	if !w.visit(a, b) || w.constant(a) != "" {
		return
	}
	switch a.Kind() {
	case reflect.Struct:
		for i := range a.NumField() {
			if field := a.Type().Field(i); !Skipped(field) {
				w.enter(field.Name, a.Field(i), b.Field(i))
			}
		}
	case reflect.Array:
		w.enterElements(a, b)
	case reflect.Slice, reflect.Map, reflect.Pointer, reflect.Interface:
		if !a.IsNil() && !b.IsNil() {
			w.queue = append(w.queue, pending{a, b, &trail{w.trail, slices.Clone(w.steps)}})
		}
	}
}

// open goes into what two references lead to.
func (w *walker) open(a, b reflect.Value) {
	switch kind := a.Kind(); {
	case kind == reflect.Map:
		if w.first(a, b) {
			theirs := w.entries(b)
			for i, entry := range w.entries(a) {
				w.enter(entry.Key, entry.Value, theirs[i].Value)
			}
		}
	case kind == reflect.Interface:
		w.walk(a.Elem(), b.Elem())
	case !w.Exact && !w.first(a, b):
	case kind == reflect.Slice:
		w.enterElements(a, b)
	default:
		w.walk(a.Elem(), b.Elem())
	}
}

func (w *walker) enterElements(a, b reflect.Value) {
	for i := range a.Len() {
		w.enter(i, a.Index(i), b.Index(i))
	}
}

func (w *walker) enter(step any, a, b reflect.Value) {
	w.steps = append(w.steps, step)
	w.walk(a, b)
	w.steps = w.steps[:len(w.steps)-1]
}

// first marks what two pointers, slices or maps lead to, and reports whether that is new.
func (w *walker) first(a, b reflect.Value) bool {
	if a.Kind() != reflect.Map && a.Type().Elem().Size() == 0 {
		return true // All such values may have one address.
	}
	mine, theirs := placeOf(a), placeOf(b)
	nth, other := w.seen[0][mine], w.seen[1][theirs]
	if nth == 0 && (other == 0 || !w.Exact) {
		nth = len(w.seen[0]) + 1
		w.seen[0][mine], w.seen[1][theirs] = nth, nth
		return true
	}
	if w.revisit != nil {
		w.revisit(nth, nth == other)
	}
	return false
}

func placeOf(v reflect.Value) place {
	p := place{address: v.UnsafePointer(), t: v.Type()}
	if v.Kind() == reflect.Slice {
		p.length = v.Len()
	}
	return p
}

// path names the value that is being visited, such as "State.ships[2].x".
func (w *walker) path() string {
	const head, tail = 4, 8
	var parts []string
	for t := (&trail{w.trail, w.steps}); t != nil; t = t.before {
		for _, step := range slices.Backward(t.steps) {
			if name, isField := step.(string); isField {
				parts = append(parts, "."+name)
			} else {
				parts = append(parts, fmt.Sprintf("[%v]", step))
			}
		}
	}
	slices.Reverse(parts)
	if left := len(parts) - head - tail; left > 1 {
		parts = slices.Replace(parts, head, head+left, fmt.Sprintf(".(%d more)", left))
	}
	return strings.Join(parts, "")[1:]
}

// Entry is one of a map.
type Entry struct {
	Key, Value reflect.Value
	KeyText    string
}

// Entries returns those of a map, in an order that depends on the keys alone.
func Entries(m reflect.Value) []Entry { return Inspector{}.entries(m) }

func (in Inspector) entries(m reflect.Value) (list []Entry) {
	for it := m.MapRange(); it.Next(); {
		e := Entry{it.Key(), it.Value(), in.constant(it.Key())}
		if e.KeyText == "" {
			e.KeyText = fmt.Sprintf("%#v", it.Key())
		}
		list = append(list, e)
	}
	slices.SortFunc(list, func(a, b Entry) int { return strings.Compare(a.KeyText, b.KeyText) })
	return list
}

// integers returns the memory of a list of integers, so that a large one needs no
// reflection for each element. For any other value it returns nil.
func integers(list reflect.Value) []byte {
	if kind := list.Kind(); kind != reflect.Array && kind != reflect.Slice || list.Len() == 0 {
		return nil
	}
	first := list.Index(0)
	if isInteger := first.CanInt() || first.CanUint(); !isInteger || !first.CanAddr() {
		return nil
	}
	return unsafe.Slice((*byte)(first.Addr().UnsafePointer()), uintptr(list.Len())*first.Type().Size())
}
