package donburistate

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/yohamta/donburi"
)

// A kind is a component type.
type kind struct {
	component donburi.IComponentType
	// column is a pointer to its storage, with the type of the values filled in.
	column reflect.Type
	// process is set if it is the queue of an event type.
	process func(donburi.World)
}

// kinds is those of a game.
type kinds struct {
	// all is in an order that is the same in every build. The IDs are not: they follow the order
	// in which packages start.
	all []*kind
	// byID has nil where there is none.
	byID []*kind
	// eventType is the component that marks the entity of each event type, or nil.
	eventType donburi.IComponentType
}

// An event is an *events.EventType.
type event interface{ ProcessEvents(donburi.World) }

func listKinds(constants []any) (ks kinds) {
	for _, c := range donburi.AllComponentTypes() {
		k := &kind{component: c, column: columnOf(c.Typ())}
		ks.all = append(ks.all, k)
		ks.byID = append(ks.byID, make([]*kind, int(c.Id())+1-len(ks.byID))...)
		if ks.byID[c.Id()] = k; c.Typ().PkgPath() == "github.com/yohamta/donburi/features/events" {
			checkMirror(reflect.TypeFor[eventTypeData](), c.Typ())
			ks.eventType = c
		}
	}
	for _, constant := range constants {
		if e, ok := constant.(event); ok {
			bus := pointerIn(e, "eventBus").(donburi.IComponentType)
			k := ks.byID[bus.Id()]
			k.column, k.process = columnOf(queueOf(bus.Typ())), e.ProcessEvents
		}
	}
	slices.SortStableFunc(ks.all, func(a, b *kind) int {
		at, bt := a.component.Typ(), b.component.Typ()
		return cmp.Or(cmp.Compare(at.PkgPath(), bt.PkgPath()), cmp.Compare(at.String(), bt.String()), cmp.Compare(a.component.Name(), b.component.Name()))
	})
	return ks
}

func columnOf(value reflect.Type) reflect.Type {
	return reflect.PointerTo(reflect.SliceOf(reflect.SliceOf(reflect.PointerTo(value))))
}

// queueOf returns what the component of an event type really holds. It claims to hold one event.
func queueOf(event reflect.Type) reflect.Type {
	subscriber := reflect.FuncOf([]reflect.Type{reflect.TypeFor[donburi.World](), event}, nil, false)
	return reflect.StructOf([]reflect.StructField{{Name: "Subscribers", Type: reflect.SliceOf(subscriber)}, {Name: "Queue", Type: reflect.SliceOf(event)}})
}

// of returns nil for a component type that was made too late.
func (ks *kinds) of(c donburi.IComponentType) *kind {
	if int(c.Id()) >= len(ks.byID) {
		return nil
	}
	return ks.byID[c.Id()]
}
