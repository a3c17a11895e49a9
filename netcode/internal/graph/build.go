package graph

import (
	"reflect"
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode/internal/inspect"
)

// builder turns types into shapes. They must be free of obstacles.
type builder struct {
	*declared
	// shapes is by id.
	shapes  []*shape
	known   map[typeInRole]*shape
	unbuilt map[*shape]bool
}

type typeInRole struct {
	t    reflect.Type
	role role
}

// buildShapes returns that of the state, and those that it leads to.
func buildShapes(d *declared) []*shape {
	b := builder{declared: d, known: map[typeInRole]*shape{}, unbuilt: map[*shape]bool{}}
	b.refer(d.root, ordinary)
	for i := 0; i < len(b.shapes); i++ { //nolint:intrange // Building adds more.
		b.build(b.shapes[i])
	}
	return b.shapes
}

// refer returns a shape that may not be built yet, so that types can lead to themselves.
func (b *builder) refer(t reflect.Type, as role) *shape {
	if b.omits(t) {
		as = omitted
	}
	s := b.known[typeInRole{t, as}]
	if s == nil {
		s = &shape{t: t, id: len(b.shapes), role: as, size: t.Size()}
		b.shapes = append(b.shapes, s)
		b.known[typeInRole{t, as}], b.unbuilt[s] = s, true
	}
	return s
}

// target returns the shape that a pointer or a slice leads to.
func (b *builder) target(t reflect.Type) *shape {
	as := ordinary
	if b.constants.haveType(t) && len(b.obstacles(t)) > 0 {
		as = constant
	}
	s := b.refer(t, as)
	s.inConstants = b.constants.mayHold(t)
	return s
}

// built returns the shape of a part that lies within another.
func (b *builder) built(t reflect.Type, as role) *shape {
	s := b.refer(t, as)
	b.build(s)
	return s
}

func (b *builder) build(s *shape) {
	if !b.unbuilt[s] {
		return
	}
	delete(b.unbuilt, s)
	switch s.role {
	case omitted, constant:
	case boxed:
		s.add(0, b.built(s.t, ordinary))
	case entries:
		s.key, s.elem = b.built(s.t.Key(), ordinary), b.built(s.t.Elem(), ordinary)
		s.least = s.key.least + s.elem.least
	default:
		b.buildValue(s)
	}
	if s.least == 0 && s.size > 0 && s.role != entries && !s.adapts {
		s.ops = []op{{code: opZero, to: s}}
	}
	s.solid = len(s.ops) == 1 && s.ops[0].code == opNumbers && s.ops[0].count == s.size
	if s.plan = planOf(s); s.role == standIn {
		zeroes := func(o op) bool { return o.code == opZero }
		s.ops, s.plan.ops = slices.DeleteFunc(s.ops, zeroes), slices.DeleteFunc(s.plan.ops, zeroes)
	}
}

func (b *builder) buildValue(s *shape) {
	if s.adapter = b.adapters[s.t]; s.adapter != nil {
		s.elem = b.built(s.adapter.StandIn, standIn)
		s.ops, s.least, s.adapts, s.hidden = []op{{code: opAdapted, to: s}}, s.elem.least, true, ownParts(s.t)
		return
	}
	var o op
	switch t := s.t; t.Kind() {
	case reflect.Struct:
		b.buildStruct(s)
		return
	case reflect.Array:
		b.buildArray(s)
		return
	case reflect.String:
		o = op{code: opString}
	case reflect.Func:
		o = op{code: opFunction, to: s}
	case reflect.Slice:
		o = op{code: opSlice, to: b.target(t.Elem())}
	case reflect.Map:
		o = op{code: opMap, to: b.refer(t, entries)}
	case reflect.Interface:
		o = op{code: opInterface, to: s, cases: b.cases(s)}
	case reflect.Pointer:
		o = op{code: opPointer, count: 1}
		if t = t.Elem(); t.Kind() == reflect.Array && t.Len() > 1 && b.adapters[t] == nil { // It may have been made from a slice.
			t, o.count = t.Elem(), uintptr(t.Len())
		}
		o.to = b.target(t)
	default:
		s.ops, s.least = []op{numberOp(t)}, s.size
		return
	}
	s.ops, s.least = []op{o}, 1
}

func (b *builder) buildStruct(s *shape) {
	for f := range s.t.Fields() {
		as := ordinary
		if inspect.Skipped(f) {
			as = omitted
		}
		part := b.built(f.Type, as)
		s.add(f.Offset, part)
		if part.role == omitted {
			s.hidden = append(s.hidden, f.Type)
		} else {
			s.fields, s.height = append(s.fields, field{f.Offset, part}), max(s.height, part.height+1)
		}
	}
}

func (b *builder) buildArray(s *shape) {
	s.elem = b.built(s.t.Elem(), ordinary)
	length := uintptr(s.t.Len())
	s.height, s.least, s.adapts = s.elem.height+1, length*s.elem.least, s.elem.adapts
	if s.least > 0 || s.adapts {
		s.ops = []op{{code: opArray, count: length, to: s.elem}}
	}
}

// cases returns the listed types that an interface can hold.
func (b *builder) cases(iface *shape) (cases []concrete) {
	for i, t := range b.types {
		if !t.Implements(iface.t) {
			continue
		}
		sample := reflect.New(iface.t)
		sample.Elem().Set(reflect.Zero(t))
		words, as := (*interfaceWords)(sample.UnsafePointer()), boxed
		if words.data == nil { // The word is the zero value itself, and not its address.
			as, iface.adapts = ordinary, iface.adapts || b.adaptsWithin(t)
		}
		c := concrete{tab: words.tab, shape: b.refer(t, as)}
		if c.shape.role != omitted {
			c.number = uint64(i + 1)
		}
		cases = append(cases, c)
	}
	return cases
}
