package graph

import (
	"fmt"
	"hash/crc32"
	"reflect"

	"github.com/hindsight-netplay/hindsight/netcode/internal/inspect"
)

// Schema is what is known of a state's type, and of every type that it leads to.
type Schema struct {
	// Inspector reads states as the schema does.
	Inspector inspect.Inspector
	*declared
	// shapes is by id. The state's own comes first.
	shapes []*shape
}

// NewSchema returns that of a type, or an error that names each field that can't be saved.
func NewSchema(root reflect.Type, lists Lists) (*Schema, error) {
	d, err := declare(root, lists)
	if err != nil {
		return nil, err
	}
	if found := d.obstacles(root); len(found) > 0 {
		return nil, refusal(found)
	}
	s := &Schema{Inspector: inspect.Inspector{Omit: lists.Omit, Exact: true}, declared: d, shapes: buildShapes(d)}
	s.Inspector.Constant, s.Inspector.StandIn = d.constants.nameOf, d.standInOf
	s.findOverlaps()
	return s, nil
}

// Sum is equal for two builds that read each other's states.
func (s *Schema) Sum() uint32 {
	var text []byte
	for _, shape := range s.shapes {
		text = fmt.Appendln(text, shape.role, len(shape.fields))
		for _, o := range shape.ops {
			if o.code != opZero {
				text = fmt.Appendln(text, o.code, o.count, o.runs, len(o.cases))
			}
		}
	}
	for _, c := range s.constants.all {
		text = fmt.Appendln(text, c.name)
	}
	return crc32.ChecksumIEEE(text)
}

// Least returns the fewest bytes that a state is saved in.
func (s *Schema) Least() int { return int(s.shapes[0].least) }

// findOverlaps marks the blocks that saving must compare by address. Most states have few,
// and so save without sorting.
func (s *Schema) findOverlaps() {
	pointedTo := map[*shape]bool{}
	for _, shape := range s.shapes {
		shape.class = s.classOf(shape)
	}
	for _, shape := range s.shapes {
		for _, o := range shape.ops {
			switch {
			case o.code == opSlice, o.code == opPointer && o.count != 1:
				o.to.class.sliced = true
			case o.code == opPointer && !pointedTo[o.to]:
				pointedTo[o.to] = true
				o.to.class.pointers++
			}
		}
	}
	for _, shape := range s.shapes {
		c := shape.class
		isBlock := c.sliced || c.pointers > 0 || shape.id == 0
		if isBlock && s.markTargets(shape) || c.sliced || c.pointers > 1 {
			c.mayOverlap = true
		}
	}
}

func (s *Schema) classOf(of *shape) *class {
	for _, earlier := range s.shapes[:of.id] {
		if earlier.role == ordinary && of.role == ordinary && pointersConvert(earlier.t, of.t) {
			return earlier.class
		}
	}
	return new(class)
}

// markTargets marks the parts of a shape that a pointer or a slice could lead to, and reports
// whether it has any.
func (s *Schema) markTargets(in *shape) (found bool) {
	mark := func(c *class, inArray bool) {
		if c.pointers > 0 || c.sliced && inArray {
			c.mayOverlap, found = true, true
		}
	}
	parts := in.fields
	if in.isArray() {
		parts = []field{{shape: in.elem}}
	}
	for _, part := range parts {
		mark(part.class, in.isArray())
		found = s.markTargets(part.shape) || found
	}
	for _, t := range in.hidden { // A pointer into one is a mistake, which saving must notice.
		for _, target := range s.shapes {
			if contains(t, target.t) {
				mark(target.class, t != target.t)
			}
		}
	}
	return found
}

func (s *shape) isArray() bool { return s.role == ordinary && s.elem != nil && s.adapter == nil }

func (s *Schema) rootOf(state any) block {
	v := reflect.ValueOf(state)
	if v.Type().Elem() != s.root {
		panic("graph: the state is not of the schema's type")
	}
	return block{v.UnsafePointer(), s.shapes[0], 1}
}
