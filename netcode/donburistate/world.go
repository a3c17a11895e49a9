package donburistate

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/yohamta/donburi"
)

// savedWorld is the stand-in of a world. It shares all its memory with that, and so takes no
// time for each entity.
type savedWorld[A archetype] struct {
	// Components has the column of each kind, or nil.
	Components         []any
	Archetypes         []A
	Entries            []*donburi.Entry
	Locations          any
	Last               map[int]int
	Destroyed          []donburi.Entity
	NextID             uint32
	OnCreate, OnRemove []func(donburi.World, donburi.Entity)

	// A load uses these again.
	components components `netcode:"-"`
	number     *number    `netcode:"-"`
}

// worlds saves and loads those of one game. W is donburi's own struct.
type worlds[W any, A archetype] struct {
	kinds     kinds
	locations reflect.Type
	numbers   *numbers
}

func newWorlds[W any, A archetype](constants []any) *worlds[W, A] {
	locations, _ := reflect.TypeFor[W]().FieldByName("entities")
	return &worlds[W, A]{listKinds(constants), locations.Type, newNumbers(constants)}
}

func (ws *worlds[W, A]) save(original *W, to *savedWorld[A]) error {
	w := (*world[A])(unsafe.Pointer(original))
	for i, a := range w.archetypes {
		if err := ws.settleArchetype(w, i, a); err != nil {
			return err
		}
	}
	settleEntries(any(original).(donburi.World), w)
	columns := to.Components[:0]
	for _, k := range ws.kinds.all {
		var column any
		if id := int(k.component.Id()); id < len(w.components.storages) && w.components.storages[id] != nil {
			column = reflect.NewAt(k.column.Elem(), unsafe.Pointer(w.components.storages[id])).Interface()
		}
		columns = append(columns, column)
	}
	*to = savedWorld[A]{
		Components: columns, Archetypes: w.archetypes, Entries: w.entries, Locations: reflect.NewAt(ws.locations.Elem(), w.entities).Interface(),
		Last: w.components.componentIndices, Destroyed: w.destroyed, NextID: w.nextEntityId, OnCreate: w.createCallbacks, OnRemove: w.removeCallbacks,
	}
	return nil
}

// settleArchetype checks that its components are known. If it is that of an event type, it replaces
// donburi's closure with a constant that does the same.
func (ws *worlds[W, A]) settleArchetype(w *world[A], i int, a A) error {
	types := a.ComponentTypes()
	for _, c := range types {
		if ws.kinds.of(c) == nil {
			return fmt.Errorf("the component type %s was made after donburistate.Adapt: make it before, or call Adapt in main", c.Name())
		}
	}
	if len(types) != 2 || types[1] != ws.kinds.eventType {
		return nil
	}
	process := ws.kinds.of(types[0]).process
	if process == nil {
		return fmt.Errorf("the game does not list its event type for %s: add the variable that holds it to Game.Constants", types[0].Typ())
	}
	for _, data := range w.components.storages[types[1].Id()].storages[i] {
		(*eventTypeData)(data).process = process
	}
	return nil
}

// settleEntries gives each entry its latest entity. World.Entry overwrites that with whichever
// version it is asked for, and Draw may ask on one peer alone.
func settleEntries[A archetype](api donburi.World, w *world[A]) {
	const versions = 1<<24 - 1
	for _, next := range w.destroyed {
		api.Entry((next&^versions | (next-1)&versions).Ready())
	}
	for _, a := range w.archetypes {
		for _, entity := range a.Entities() {
			if w.entries[entity.Id()].Entity() != entity {
				api.Entry(entity)
			}
		}
	}
}

var errMalformed = errors.New("it is not a world of this game")

func (ws *worlds[W, A]) load(from *savedWorld[A], original *W) error {
	if len(from.Components) != len(ws.kinds.all) || reflect.TypeOf(from.Locations) != ws.locations {
		return errMalformed
	}
	storages := slices.Grow(from.components.storages[:0], len(ws.kinds.byID))[:len(ws.kinds.byID)]
	for i, k := range ws.kinds.all {
		if storages[k.component.Id()] = nil; reflect.TypeOf(from.Components[i]) == k.column {
			storages[k.component.Id()] = (*storage)(reflect.ValueOf(from.Components[i]).UnsafePointer())
		} else if from.Components[i] != nil {
			return errMalformed
		}
	}
	from.components, from.number = components{storages, from.Last}, renumber(ws.numbers, from.number, from.Archetypes)
	*(*world[A])(unsafe.Pointer(original)) = world[A]{
		id: from.number.id, index: from.number.index, entities: reflect.ValueOf(from.Locations).UnsafePointer(), components: &from.components,
		archetypes: from.Archetypes, destroyed: from.Destroyed, entries: from.Entries, nextEntityId: from.NextID,
		createCallbacks: from.OnCreate, removeCallbacks: from.OnRemove,
	}
	return nil
}
