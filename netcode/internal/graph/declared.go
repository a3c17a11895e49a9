package graph

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode/internal/inspect"
)

// Lists are what a game says of its state besides the type. They are the fields of netcode.Game.
type Lists struct {
	Types, Omit []reflect.Type
	Constants   []any
	Adapters    []Adapter
}

// declared is a state's type and its lists, in the form that building looks things up in.
type declared struct {
	root reflect.Type
	// types are those that an interface may hold: the game's list, and then those of its constants.
	types     []reflect.Type
	omits     func(reflect.Type) bool
	constants *constants
	adapters  map[reflect.Type]*Adapter
}

func declare(root reflect.Type, lists Lists) (*declared, error) {
	constants, err := listConstants(lists.Constants)
	if err != nil {
		return nil, err
	}
	d := &declared{
		root: root, types: slices.Concat(lists.Types, constants.types), omits: inspect.Inspector{Omit: lists.Omit}.Omits,
		constants: constants, adapters: map[reflect.Type]*Adapter{},
	}
	if i := slices.IndexFunc(constants.types, d.omits); i >= 0 {
		return nil, fmt.Errorf("Game.Constants has a %s, and Game.Omit leaves those out: take the type out of Game.Omit", constants.types[i])
	}
	for _, a := range lists.Adapters {
		if d.adapters[a.Type] != nil {
			return nil, fmt.Errorf("Game.Adapters has two for %s", a.Type)
		}
		d.adapters[a.Type] = &a
	}
	for _, a := range lists.Adapters {
		if d.leadsBack(a.StandIn, []reflect.Type{a.Type}) {
			return nil, fmt.Errorf("the stand-in for %s holds one of those: hold its contents, or a pointer", a.Type)
		}
	}
	return d, nil
}

// leadsBack reports whether saving a value's own memory would come to one of the adapted types that it stands for.
func (d *declared) leadsBack(t reflect.Type, adapted []reflect.Type) bool {
	if a := d.adapters[t]; a != nil {
		return slices.Contains(adapted, t) || d.leadsBack(a.StandIn, append(adapted, t))
	}
	return slices.ContainsFunc(ownParts(t), func(part reflect.Type) bool { return d.leadsBack(part, adapted) })
}

// adaptsWithin reports whether a type's own memory has one that is adapted.
func (d *declared) adaptsWithin(t reflect.Type) bool {
	return d.adapters[t] != nil || slices.ContainsFunc(ownParts(t), d.adaptsWithin)
}

// ownParts returns the types that lie directly in a type's memory.
func ownParts(t reflect.Type) (parts []reflect.Type) {
	switch t.Kind() {
	case reflect.Array:
		return []reflect.Type{t.Elem()}
	case reflect.Struct:
		for f := range t.Fields() {
			parts = append(parts, f.Type)
		}
	}
	return parts
}

// contains reports whether a pointer to one type can lead into the memory of another.
func contains(outer, inner reflect.Type) bool {
	return pointersConvert(outer, inner) || slices.ContainsFunc(ownParts(outer), func(part reflect.Type) bool { return contains(part, inner) })
}

func pointersConvert(a, b reflect.Type) bool {
	return a == b || a.Size() == b.Size() && reflect.PointerTo(a).ConvertibleTo(reflect.PointerTo(b))
}
