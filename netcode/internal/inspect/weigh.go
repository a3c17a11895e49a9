package inspect

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
)

// Weight is the memory that a path leads to.
type Weight struct {
	Path  string
	Bytes int
}

// Heaviest returns up to n paths of a state. A path ends at a list or a map, or at the type of the
// interfaces in one. What is shared counts for the path that is shortest.
func (in Inspector) Heaviest(state any, n int) (weights []Weight) {
	root := reflect.ValueOf(state)
	s := scale{Inspector: in, bytes: map[string]int{}, seen: map[place]bool{}}
	for s.queue = []weighed{{root, TypeName(root.Type()), maxFields}}; len(s.queue) > 0; s.queue = s.queue[1:] {
		s.open(s.queue[0])
	}
	for _, path := range slices.Sorted(maps.Keys(s.bytes)) {
		weights = append(weights, Weight{path, s.bytes[path]})
	}
	slices.SortStableFunc(weights, func(a, b Weight) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return weights[:min(n, len(weights))]
}

// A path grows by up to maxFields. Once it is inList, only an interface's type can be added.
const maxFields, inList, closed = 5, 0, -1

type weighed struct {
	v    reflect.Value
	path string
	room int
}

type scale struct {
	Inspector
	bytes map[string]int
	seen  map[place]bool
	queue []weighed
}

// add counts a value's own memory, and queues what it leads to.
func (s *scale) add(w weighed) {
	if s.Omits(w.v.Type()) {
		return
	}
	if w.v = Unlocked(w.v); s.StandIn != nil {
		w.v, _ = s.StandIn(w.v)
	}
	switch t := w.v.Type(); {
	case t.Kind() == reflect.Struct && (w.room > inList || Refers(t)):
		for field, v := range w.v.Fields() {
			if part := (weighed{v, w.path, w.room}); !Skipped(field) {
				if w.room > inList {
					part.path, part.room = w.path+"."+field.Name, w.room-1
				}
				s.add(part)
			}
		}
	case t.Kind() == reflect.Array:
		s.addElements(w)
	default:
		if s.bytes[w.path] += int(t.Size()); t.Kind() == reflect.String {
			s.bytes[w.path] += w.v.Len()
		} else if t.Kind() != reflect.Func && Refers(t) && !w.v.IsNil() && s.constant(w.v) == "" {
			s.queue = append(s.queue, w)
		}
	}
}

func (s *scale) addElements(list weighed) {
	if elem := list.v.Type().Elem(); !Refers(elem) && elem.Kind() != reflect.String {
		s.bytes[list.path] += list.v.Len() * int(elem.Size())
		return
	}
	for i := range list.v.Len() {
		s.add(weighed{list.v.Index(i), list.path, min(list.room, inList)})
	}
}

// open counts what a reference leads to.
func (s *scale) open(w weighed) {
	if w.v.Kind() == reflect.Interface {
		if w.v = w.v.Elem(); w.room == inList {
			w.path, w.room = w.path+".("+w.v.Type().String()+")", closed
		}
		s.add(w)
		return
	}
	if s.seen[placeOf(w.v)] {
		return
	}
	switch s.seen[placeOf(w.v)] = true; w.v.Kind() {
	case reflect.Pointer:
		s.add(weighed{w.v.Elem(), w.path, w.room})
	case reflect.Slice:
		s.addElements(w)
	default:
		for key, value := range w.v.Seq2() {
			s.add(weighed{key, w.path, closed})
			s.add(weighed{value, w.path, min(w.room, inList)})
		}
	}
}
