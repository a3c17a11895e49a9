package netcode

import (
	"reflect"
	"unsafe"

	"github.com/hindsight-netplay/hindsight/netcode/internal/graph"
)

// Adapter is an entry of [Game.Adapters].
type Adapter struct{ adapter graph.Adapter }

// Adapt has each T in a state saved as a P, its stand-in. It is for another module's type that
// can't be saved as it is. A P may hold all that a state may, and its pointers, slices and maps
// stay shared with the rest of the state.
//
// save fills in the stand-in, which may hold an older one whose memory it can use again. Equal
// values must give equal stand-ins.
//
// load fills in a zero T, once all that the stand-in leads to is loaded. It may keep any of that.
// The stand-in can come from another player, so load returns an error for one that makes no
// sense. Fields of a P that are tagged `netcode:"-"` hold what an earlier load left in them, if
// anything, and no other T uses that any more.
//
// Both run about once a frame for each T.
func Adapt[T, P any](save func(from *T, to *P) error, load func(from *P, to *T) error) Adapter {
	if save == nil || load == nil {
		return Adapter{}
	}
	return Adapter{graph.Adapter{
		Type: reflect.TypeFor[T](), StandIn: reflect.TypeFor[P](),
		Save: func(from, to unsafe.Pointer) error { return save((*T)(from), (*P)(to)) },
		Load: func(from, to unsafe.Pointer) error { return load((*P)(from), (*T)(to)) },
	}}
}

// lists returns what the game says of its state.
func (g *Game[S, I]) lists() graph.Lists {
	lists := graph.Lists{Types: typesOf(g.Types), Omit: typesOf(g.Omit), Constants: g.Constants}
	for _, a := range g.Adapters {
		lists.Adapters = append(lists.Adapters, a.adapter)
	}
	return lists
}
