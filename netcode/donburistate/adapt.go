package donburistate

import (
	"reflect"
	"slices"
	"sync"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/ecs"

	"github.com/hindsight-netplay/hindsight/netcode"
)

// layers is how many of an ecs.ECS can be used. Donburi makes a tag for each on its first use.
const layers = 16

// Adapt returns the game with what it needs for worlds in its state.
//
// It covers the component types that there are when it is called, so make none later. List each
// events.EventType in the game's Constants, with the functions that subscribe to events or to a
// world. List your own queries too, so that their caches are emptied after a match.
//
// It panics if the module donburi keeps a world otherwise than v1.15.4 does.
func Adapt[S, I any](game netcode.Game[S, I]) netcode.Game[S, I] {
	for layer := range ecs.LayerID(layers) {
		ecs.NewQuery(layer, nil)
	}
	// Donburi does not export these two types, so they are inferred.
	worlds, types, constants := adaptWorlds(donburi.Entry{}.World, donburi.StorageAccessor{}.Archetypes, game.Constants)
	game.Types = slices.Concat(game.Types, types)
	game.Constants = slices.Concat(game.Constants, constants)
	game.Adapters = slices.Concat(game.Adapters, []netcode.Adapter{worlds, netcode.Adapt(saveSystems, loadSystems), netcode.Adapt(saveTime, loadTime)})
	game.Omit = slices.Concat(game.Omit, []any{(*sync.Mutex)(nil)}) // No query is running between frames.
	return game
}

func adaptWorlds[W any, A archetype](_ *W, _ []A, listed []any) (_ netcode.Adapter, types, constants []any) {
	checkMirrors[W, A]()
	w := newWorlds[W, A](listed)
	types = []any{(*W)(nil), reflect.Zero(w.locations).Interface()}
	for _, k := range w.kinds.all {
		types, constants = append(types, reflect.Zero(k.column).Interface()), append(constants, k.component)
		if k.process != nil {
			constants = append(constants, k.process)
		}
	}
	return netcode.Adapt(w.save, w.load), types, constants
}
