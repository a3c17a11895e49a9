package netcode

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/hindsight-netplay/hindsight/internal/arithmetic"
	"github.com/hindsight-netplay/hindsight/netcode/internal/inspect"
)

// CheckArithmetic reports why this build can't play the game with others: the game has floats,
// and the build rounds them differently from a browser. `hindsight desktop` builds one that does not.
// Joining a room calls it. Call it yourself before you connect a [Session].
func (g Game[S, I]) CheckArithmetic() error {
	if arithmetic.AsInBrowsers() {
		return nil
	}
	types := append(typesOf(slices.Concat(g.Types, g.Commands)), reflect.TypeFor[S](), reflect.TypeFor[I]())
	for _, a := range g.Adapters {
		types = append(types, a.adapter.StandIn)
	}
	if !(inspect.Inspector{Omit: typesOf(g.Omit)}).HasFloats(types...) {
		return nil
	}
	return fmt.Errorf("game %q has floats, and this build rounds them differently from a browser, so it would drift out of step: "+
		"build it with `hindsight desktop .`, or use the --game flag of `hindsight bot`, `sim` and `replay verify`", g.ID)
}

// Integer is the types that [ToInt] converts to.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// ToInt drops a float's fraction, as a conversion does. One that is out of range gives the nearest
// integer of the type, and NaN gives 0. A conversion gives those differently on each kind of machine.
func ToInt[N Integer, F ~float32 | ~float64](f F) N {
	lowest, highest := N(0), ^N(0)
	if highest < 0 {
		lowest = 1 << (8*unsafe.Sizeof(lowest) - 1)
		highest = ^lowest
	}
	switch x := float64(f); {
	case x >= float64(highest):
		return highest
	case x > float64(lowest):
		return N(x)
	case x <= float64(lowest):
		return lowest
	}
	return 0
}
