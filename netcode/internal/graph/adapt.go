package graph

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/hindsight-netplay/hindsight/netcode/internal/inspect"
)

// Adapter has values of one type saved as those of another. It is netcode.Adapter without the types.
type Adapter struct {
	Type, StandIn reflect.Type
	Save          func(value, standIn unsafe.Pointer) error
	Load          func(standIn, value unsafe.Pointer) error
}

// standIn returns the one for an adapted value, in memory that lasts for the walk.
func (m *Memory) standIn(of *shape, value unsafe.Pointer) unsafe.Pointer {
	p := m.take(of.elem, 1)
	if err := of.adapter.Save(value, p); err != nil {
		panic(fault{fmt.Errorf("can't be saved: %w", err), func(v reflect.Value) bool { return v.Type() == of.t }})
	}
	return p
}

// standInOf returns a new one, if the value is adapted.
func (d *declared) standInOf(v reflect.Value) (_ reflect.Value, adapted bool) {
	a := d.adapters[v.Type()]
	if a == nil {
		return v, false
	}
	p := reflect.New(a.StandIn)
	if a.Save(inspect.Unlocked(v).Addr().UnsafePointer(), p.UnsafePointer()) != nil { // Saving the state says why.
		p.Elem().SetZero()
	}
	return p.Elem(), true
}

// unfinished is what must wait until every block has its contents. The last is done first, so an
// adapter finds those within its stand-in finished.
type unfinished []lastStep

// A lastStep makes an adapted value from its stand-in, or puts an entry that has such a value in its map.
type lastStep struct {
	// shape is that of the value, or of the map.
	shape *shape
	// to is the value or the map.
	to, standIn, key, value unsafe.Pointer
}

// adapt returns where to put the stand-in for a value.
func (u *unfinished) adapt(memory *Memory, of *shape, value unsafe.Pointer) unsafe.Pointer {
	standIn := memory.take(of.elem, 1)
	*u = append(*u, lastStep{shape: of, to: value, standIn: standIn})
	return standIn
}

// insert returns where to put an entry of a map.
func (u *unfinished) insert(memory *Memory, of *shape, m unsafe.Pointer) (key, value unsafe.Pointer) {
	key, value = memory.take(of.key, 1), memory.take(of.elem, 1)
	*u = append(*u, lastStep{shape: of, to: m, key: key, value: value})
	return key, value
}

func (u unfinished) finish() {
	for i := range slices.Backward(u) {
		step, of := &u[i], u[i].shape
		if of.role == entries {
			of.mapAt(unsafe.Pointer(&step.to)).SetMapIndex(reflect.NewAt(of.key.t, step.key).Elem(), reflect.NewAt(of.elem.t, step.value).Elem())
			continue
		}
		of.zero(step.to)
		if err := of.adapter.Load(step.standIn, step.to); err != nil {
			panic(fault{err: fmt.Errorf("a %s can't be loaded: %w", of.t, err)})
		}
	}
}
