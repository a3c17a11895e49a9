package donburistate

import (
	"iter"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/yohamta/donburi"
)

// A number is the ID of one loaded world at a time.
//
// Each query remembers, by that ID, which archetypes it has looked at and which of them match. It
// never forgets one, though a rollback may. So a number serves only worlds whose archetypes start
// with all that it has had. Those are in its index, which is the world's own, so Step adds to it.
type number struct {
	id    donburi.WorldId
	index *index
}

// lastID counts down, since donburi's own count up.
var lastID atomic.Int64

// numbers hands them out, and has queries forget those that no world has any more.
type numbers struct {
	queries []*query

	mu sync.Mutex
	// spare has the latest that a rollback has left without a world. Most fit again a few frames later.
	spare []*number
	dead  []donburi.WorldId
}

// orderedQuery is what any donburi.OrderedQuery has of the Query in it.
type orderedQuery interface {
	Count(donburi.World) int
	Iter(donburi.World) iter.Seq[*donburi.Entry]
}

func newNumbers(constants []any) *numbers {
	ns := new(numbers)
	add := func(q any) { ns.queries = append(ns.queries, (*query)(unsafe.Pointer(q.(*donburi.Query)))) }
	for _, c := range donburi.AllComponentTypes() {
		add(pointerIn(c, "query"))
	}
	for _, constant := range constants {
		switch constant.(type) {
		case *donburi.Query:
			add(constant)
		case orderedQuery:
			add(reflect.ValueOf(constant).Elem().FieldByName("Query").Addr().Interface())
		case event:
			add(pointerIn(constant, "eventBusQuery"))
		}
	}
	return ns
}

// renumber returns the number for a world with these archetypes, which is the one that it had if that fits.
func renumber[A archetype](ns *numbers, n *number, archetypes []A) *number {
	fits := func(n *number) bool {
		had := n.index.layouts
		return len(had) <= len(archetypes) && slices.EqualFunc(had, archetypes[:len(had)], func(layout []donburi.IComponentType, a A) bool {
			return slices.Equal(layout, a.ComponentTypes())
		})
	}
	if n == nil || !fits(n) {
		n = ns.exchange(n, fits)
	}
	for _, a := range archetypes[len(n.index.layouts):] {
		n.index.layouts = append(n.index.layouts, slices.Clone(a.ComponentTypes()))
	}
	return n
}

func (ns *numbers) exchange(old *number, fits func(*number) bool) (n *number) {
	const maxSpare = 64
	ns.mu.Lock()
	defer ns.mu.Unlock()
	ns.forgetDead()
	if i := slices.IndexFunc(ns.spare, fits); i >= 0 {
		n = ns.spare[i]
		ns.spare = slices.Delete(ns.spare, i, i+1)
	} else {
		n = &number{donburi.WorldId(lastID.Add(-1)), new(index)}
		runtime.AddCleanup(n.index, ns.bury, n.id)
	}
	if old != nil {
		ns.spare = append(slices.Delete(ns.spare, 0, max(len(ns.spare)-maxSpare, 0)), old)
	}
	return n
}

// bury runs on another goroutine, which must not touch a query.
func (ns *numbers) bury(id donburi.WorldId) {
	ns.mu.Lock()
	defer ns.mu.Unlock()
	ns.dead = append(ns.dead, id)
}

func (ns *numbers) forgetDead() {
	for _, id := range ns.dead {
		for _, q := range ns.queries {
			delete(q.layoutMatches, id)
		}
	}
	ns.dead = ns.dead[:0]
}
