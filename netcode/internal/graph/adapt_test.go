package graph

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"
)

// A bag is as another module might write it: it hides the type of what it holds.
type bag struct {
	items []unsafe.Pointer
	total float64
}

type savedBag struct {
	items []*item
	room  []unsafe.Pointer `netcode:"-"`
}

type item struct {
	weight float64
	found  time.Time
	inside *bag
}

func adapter[T, P any](save func(*T, *P) error, load func(*P, *T) error) Adapter {
	return Adapter{
		reflect.TypeFor[T](), reflect.TypeFor[P](),
		func(from, to unsafe.Pointer) error { return save((*T)(from), (*P)(to)) },
		func(from, to unsafe.Pointer) error { return load((*P)(from), (*T)(to)) },
	}
}

var (
	clockAdapter = adapter(
		func(from *time.Time, to *int64) error { *to = from.Unix(); return nil },
		func(from *int64, to *time.Time) error { *to = time.Unix(*from, 0); return nil },
	)
	bagAdapter = adapter(func(from *bag, to *savedBag) error {
		to.items = to.items[:0]
		for _, p := range from.items {
			if p == nil {
				return errors.New("it has a hole")
			}
			to.items = append(to.items, (*item)(p))
		}
		return nil
	}, func(from *savedBag, to *bag) error {
		from.room = from.room[:0]
		for _, it := range from.items {
			if from.room, to.total = append(from.room, unsafe.Pointer(it)), to.total+it.weight; it.inside != nil {
				to.total += it.inside.total
			}
		}
		to.items = from.room
		return nil
	})
)

func adapted[S any](adapters ...Adapter) (*Schema, error) {
	return NewSchema(reflect.TypeFor[S](), Lists{Types: []reflect.Type{reflect.TypeFor[time.Time]()}, Adapters: adapters})
}

type hoard struct {
	bag    bag
	items  []item
	best   *item
	byName map[string]item
	when   any
	total  *float64
}

func newHoard() *hoard {
	h := &hoard{items: []item{{weight: 1}, {weight: 2, found: time.Unix(7, 0)}}, when: time.Unix(9, 0)}
	h.best = &item{weight: 4, inside: &bag{items: []unsafe.Pointer{unsafe.Pointer(&h.items[0])}}}
	h.bag.items = []unsafe.Pointer{unsafe.Pointer(&h.items[1]), unsafe.Pointer(h.best)}
	h.byName = map[string]item{"a": {found: time.Unix(8, 0), inside: &h.bag}, "b": {}}
	return h
}

func TestWhatAnAdaptedValueHoldsIsSharedWithTheState(t *testing.T) {
	s, err := adapted[hoard](clockAdapter, bagAdapter)
	if err != nil {
		t.Fatal(err)
	}
	from := newHoard()
	for _, h := range bothWays(t, s, from) {
		if (*item)(h.bag.items[0]) != &h.items[1] || (*item)(h.bag.items[1]) != h.best || h.best == from.best || h.byName["a"].inside != &h.bag {
			t.Errorf("the pointers are %+v", h)
		}
		if h.bag.total != 7 || h.items[1].found.Unix() != 7 || h.byName["a"].found.Unix() != 8 || h.when.(time.Time).Unix() != 9 {
			t.Errorf("the values are %+v", h)
		}
		if diff := s.Inspector.Diff(h, from); len(diff) > 0 || !bytes.Equal(save(t, s, h), save(t, s, from)) {
			t.Errorf("the states differ: %v", diff)
		}
		h.best.inside.items[0] = unsafe.Pointer(&item{weight: 5})
		if diff := s.Inspector.Diff(h, from); len(diff) == 0 || !strings.HasPrefix(diff[0].Field, "hoard.best.inside.items[0]") {
			t.Errorf("a change within shows as %v", diff)
		}
	}
	copier, copied, memory := copierOf(s), new(hoard), new(Memory)
	again := func() { _ = copier.Copy(copied, from, memory) }
	if again(); testing.AllocsPerRun(10, again) > 0 {
		t.Error("an adapter that keeps its memory allocates")
	}

	from.total = &from.bag.total
	checkRefused(t, s, from, "hoard.total points into a graph.bag, which is saved by an adapter")
	from.total, from.bag.items[0] = nil, nil
	checkRefused(t, s, from, "hoard.bag can't be saved: it has a hole")
}

func TestAdapterThatCantWorkIsRefused(t *testing.T) {
	type wrapper struct{ Inner [1]bag }
	type cursor struct {
		all []int
		at  *int
	}
	circular := adapter(func(*bag, *wrapper) error { return nil }, func(*wrapper, *bag) error { return nil })
	for want, adapters := range map[string][]Adapter{
		"has two for time.Time":                            {clockAdapter, clockAdapter},
		"the stand-in for graph.bag holds one of those":    {circular},
		"hoard.items[0].found has type time.Time: clocks ": {bagAdapter},
	} {
		if _, err := adapted[hoard](adapters...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	s, _ := adapted[bag](adapter(func(_ *bag, to *cursor) error {
		to.all = slices.Repeat([]int{1}, 3)
		to.at = &to.all[1]
		return nil
	}, func(*cursor, *bag) error { return nil }))
	checkRefused(t, s, new(bag), "has a pointer into memory that was made for it")
}
