package donburistate

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/ecs"
)

// These are donburi's own structs, field for field. It has no other way to put an entity back under its ID.
type (
	world[A archetype] struct {
		id              donburi.WorldId
		index           *index
		entities        unsafe.Pointer
		components      *components
		archetypes      []A
		destroyed       []donburi.Entity
		entries         []*donburi.Entry
		nextEntityId    uint32 //nolint:revive,staticcheck // It is donburi's name.
		removeCallbacks []func(donburi.World, donburi.Entity)
		createCallbacks []func(donburi.World, donburi.Entity)
	}

	index struct{ layouts [][]donburi.IComponentType }

	components struct {
		// storages is by a component type's ID.
		storages         []*storage
		componentIndices map[int]int
	}

	// A storage has a pointer to each value of one component type, by archetype and then by entity.
	storage struct{ storages [][]unsafe.Pointer }

	eventTypeData struct {
		eventName string
		process   func(donburi.World)
	}

	query struct {
		layoutMatches map[donburi.WorldId]unsafe.Pointer
		filter        any
	}

	// systems is an ecs.ECS.
	systems struct {
		World   donburi.World
		Time    *ecs.Time
		layers  []*ecs.Layer
		systems []ecs.System
	}

	layer struct {
		shared    unsafe.Pointer
		renderers map[string][]any
	}
)

// An archetype is the entities that have the same components.
type archetype interface {
	ComponentTypes() []donburi.IComponentType
	Entities() []donburi.Entity
}

func checkMirrors[W any, A archetype]() {
	checkMirror(reflect.TypeFor[world[A]](), reflect.TypeFor[W]())
	checkMirror(reflect.TypeFor[query](), reflect.TypeFor[donburi.Query]())
	checkMirror(reflect.TypeFor[systems](), reflect.TypeFor[ecs.ECS]())
	checkMirror(reflect.TypeFor[layer](), reflect.TypeFor[ecs.Layer]())
}

// checkMirror compares two types as far as the mirror spells them out.
func checkMirror(mirror, original reflect.Type) {
	switch kind := mirror.Kind(); {
	case mirror == original, kind == reflect.UnsafePointer && original.Kind() == reflect.Pointer:
	case kind != original.Kind(), kind == reflect.Struct && mirror.NumField() != original.NumField():
		panic(fmt.Sprintf("donburistate: this donburi's %s is not that of v1.15.4: run go get github.com/yohamta/donburi@v1.15.4", original))
	case kind == reflect.Struct:
		for i := range mirror.NumField() {
			checkMirror(mirror.Field(i).Type, original.Field(i).Type)
		}
	case kind == reflect.Map:
		checkMirror(mirror.Key(), original.Key())
		fallthrough
	case kind == reflect.Pointer, kind == reflect.Slice:
		checkMirror(mirror.Elem(), original.Elem())
	}
}

// pointerIn returns a field of the struct that a pointer leads to, though it is not exported.
func pointerIn(pointer any, name string) any {
	field := reflect.ValueOf(pointer).Elem().FieldByName(name)
	return reflect.NewAt(field.Type().Elem(), field.UnsafePointer()).Interface()
}
