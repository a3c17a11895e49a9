package graph

import (
	"container/list"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"
)

// world has every kind of value, and every way for two references to overlap.
type world struct {
	grid   [3][4]int16
	nodes  []node
	loose  []*node
	views  [][]int16
	rows   [][][4]int16
	pairs  []*[2]int16
	cells  []*int16
	depths []*depth
	spots  []*spot
	byName map[string]*node
	again  map[string]*node
	nested map[spot]map[int8][]any
	things []any
	queue  list.List
	rng    *rand.Rand
	none   []struct{}
	empty  *struct{}
	self   *world
}

type (
	depth int16
	spot  struct{ x, y float32 }
	node  struct {
		alive bool
		heat  float64
		phase complex64
		name  string
		at    spot
		tiny  [2]int16
		next  *node
		cache *func() `netcode:"-"`
		thing any
		image picture
	}
	picture struct{ draw func() }
	// handle is a single pointer, which an interface holds without a box.
	handle struct{ to *node }
)

var worldTypes = []any{0, "", spot{}, (*node)(nil), handle{}, node{}, []int16(nil), map[string]*node(nil), struct{}{}, (*rand.PCG)(nil)}

func schemaOf[S any](tb testing.TB, listed ...any) *Schema {
	tb.Helper()
	s, err := trySchema[S](listed...)
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func trySchema[S any](listed ...any) (*Schema, error) {
	var types []reflect.Type
	for _, v := range listed {
		types = append(types, reflect.TypeOf(v))
	}
	return NewSchema(reflect.TypeFor[S](), Lists{Types: types, Omit: []reflect.Type{reflect.TypeFor[*picture]()}})
}

// maker builds a world. What it holds follows from content, and how it lies in memory from layout.
type maker struct {
	*world
	content, layout *rand.Rand
}

func pick[T any](m maker, from []T) *T { return &from[m.content.IntN(len(from))] }

func part[T any](m maker, of []T) []T {
	start := m.content.IntN(len(of))
	return of[start : start+m.content.IntN(len(of)-start+1)]
}

func withSpareRoom[T any](m maker, n int) []T { return make([]T, n, n+m.layout.IntN(9)) }

func newWorld(content, layout uint64) *world {
	m := maker{new(world), rand.New(rand.NewPCG(content, 0)), rand.New(rand.NewPCG(layout, 1))}
	size := 1 + m.content.IntN(12)
	m.nodes, m.loose = withSpareRoom[node](m, size), withSpareRoom[*node](m, size)
	m.byName, m.nested = make(map[string]*node, m.layout.IntN(99)), map[spot]map[int8][]any{}
	m.again, m.self, m.empty, m.none = m.byName, m.world, new(struct{}), make([]struct{}, m.content.IntN(3))
	m.rng = rand.New(rand.NewPCG(content, 2))
	for _, i := range m.layout.Perm(size) {
		m.loose[i] = new(node)
		m.byName["a long name "+strconv.Itoa(i)] = m.loose[i]
	}
	numbers := withSpareRoom[int16](m, 9)
	for range size {
		m.fill(m.anyNode())
		source := *pick(m, [][]int16{numbers, m.grid[1][:], m.anyNode().tiny[:]})
		m.views, m.rows = append(m.views, part(m, source)), append(m.rows, part(m, m.grid[:]))
		m.cells, m.depths = append(m.cells, pick(m, source)), append(m.depths, (*depth)(pick(m, source)))
		m.pairs = append(m.pairs, (*[2]int16)(source[m.content.IntN(len(source)-1):]))
		m.spots, m.things = append(m.spots, &m.anyNode().at), append(m.things, m.anything())
		m.nested[spot{x: float32(m.content.IntN(4))}] = map[int8][]any{1: {m.anything()}, -1: nil, 2: {}}
		m.queue.PushBack(m.anything())
	}
	return m.world
}

func (m maker) anyNode() *node { return *pick(m, []*node{pick(m, m.nodes), *pick(m, m.loose)}) }

func (m maker) fill(n *node) {
	nan := math.Float64frombits(math.Float64bits(math.NaN()) | m.layout.Uint64())
	n.alive, n.heat = true, *pick(m, []float64{nan, math.Inf(-1), math.Copysign(0, -1), m.content.Float64()})
	n.phase, n.name = complex(1, float32(n.heat)), strconv.Itoa(m.content.IntN(500))
	n.next, n.thing = *pick(m, []*node{nil, m.anyNode()}), m.anything()
	if m.layout.IntN(2) == 0 {
		n.cache, n.image.draw = new(func()), func() {}
	}
}

func (m maker) anything() any {
	return *pick(m, []any{
		nil, m.content.IntN(400), "text", spot{1, 2}, m.anyNode(), (*node)(nil), handle{m.anyNode()}, *m.anyNode(),
		part(m, m.grid[2][:]), m.byName, struct{}{}, &picture{},
	})
}

// stir writes through every reference, so that whatever is shared shows in the values.
func (w *world) stir() {
	next := int16(0)
	set := func(p *int16) {
		if next++; p != nil {
			*p = *p*3 + next
		}
	}
	for i := range w.views {
		for j := range w.views[i] {
			set(&w.views[i][j])
		}
		for j := range w.rows[i] {
			set(&w.rows[i][j][i%4])
		}
		set(w.cells[i])
		set((*int16)(w.depths[i]))
		set(&w.pairs[i][1])
		w.spots[i].x += float32(i)
	}
	for _, n := range slices.Concat(w.loose, []*node{&w.nodes[0]}) {
		if set(&n.tiny[0]); n.next != nil {
			set(&n.next.tiny[1])
		}
		if h, ok := n.thing.(handle); ok {
			set(&h.to.tiny[0])
		}
	}
	w.again["new"] = &node{heat: w.rng.Float64()}
	w.self.queue.MoveToFront(w.queue.Back())
	w.queue.Remove(w.queue.Back())
}
