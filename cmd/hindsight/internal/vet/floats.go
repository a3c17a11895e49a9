package vet

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"math"

	"golang.org/x/tools/go/ssa"
)

// findConversions finds floats that are converted to an integer which may not hold them. Each kind of
// machine has its own answer to that. A float of which nothing is known is taken to fit a signed integer,
// or nearly every game would have findings.
func findConversions(r *reach) (found []hazard) {
	for instruction := range instructions(r.functions...) {
		conversion, ok := instruction.(*ssa.Convert)
		if !ok || !is(conversion.X.Type(), types.IsFloat) || !is(conversion.Type(), types.IsInteger) {
			continue
		}
		if why := misfit(boundsOf(conversion.X, 0), conversion.Type()); why != "" {
			what := fmt.Sprintf("this converts to %s a float that %s, which machines do differently", conversion.Type().Underlying(), why)
			found = append(found, hazard{float, conversion.Pos(), what, conversion.Parent(), r})
		}
	}
	return found
}

func is(t types.Type, info types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

func misfit(b bounds, t types.Type) string {
	bits := 8 * int(types.SizesFor("gc", "wasm").Sizeof(t))
	room := bounds{-math.Ldexp(1, bits-1), math.Ldexp(1, bits-1)}
	if is(t, types.IsUnsigned) {
		room = bounds{0, math.Ldexp(1, bits)}
	}
	switch {
	case room.low == 0 && b.low <= -1 && (b.low > unknown.low || bits >= 32): // Narrower ones go by way of an int32.
		return "may be negative"
	case b.low > unknown.low && b.low <= room.low-1, b.high < unknown.high && b.high > room.high:
		return "may not fit"
	}
	return ""
}

// bounds are the least and the greatest that a value can be. They are infinite where that is not known.
type bounds struct{ low, high float64 }

var (
	unknown  = bounds{math.Inf(-1), math.Inf(1)}
	positive = bounds{0, math.Inf(1)}
	anyFloat = bounds{-math.MaxFloat64, math.MaxFloat64}
)

var results = map[string]bounds{
	"math.Sin": {-1, 1}, "math.Cos": {-1, 1}, "math.Tanh": {-1, 1}, "math.Acos": {0, math.Pi}, "math.Atan2": {-math.Pi, math.Pi},
	"math.Asin": {-math.Pi / 2, math.Pi / 2}, "math.Atan": {-math.Pi / 2, math.Pi / 2},
	"math.Sqrt": positive, "math.Hypot": positive, "math.Exp": positive, "math.Inf": anyFloat, "math.NaN": anyFloat,
	"math/rand.Rand.Float64": {0, 1}, "math/rand.Rand.Float32": {0, 1}, "math/rand/v2.Rand.Float64": {0, 1}, "math/rand/v2.Rand.Float32": {0, 1},
}

func boundsOf(v ssa.Value, depth int) bounds {
	const maxDepth = 12
	if depth > maxDepth {
		return unknown
	}
	of := func(v ssa.Value) bounds { return boundsOf(v, depth+1) }
	switch v := v.(type) {
	case *ssa.Const:
		if v.Value != nil {
			x, _ := constant.Float64Val(constant.ToFloat(v.Value))
			return bounds{x, x}
		}
	case *ssa.Convert:
		if is(v.X.Type(), types.IsUnsigned) {
			return positive
		} else if is(v.X.Type(), types.IsFloat) {
			return of(v.X)
		}
	case *ssa.ChangeType:
		return of(v.X)
	case *ssa.UnOp:
		if v.Op == token.SUB {
			return of(v.X).negated()
		}
	case *ssa.BinOp:
		return of(v.X).apply(v.Op, of(v.Y))
	case *ssa.Extract:
		if call, ok := v.Tuple.(*ssa.Call); ok && calleeName(call) == "math.Sincos" {
			return results["math.Sin"]
		}
	case *ssa.Call:
		return callBounds(v, of)
	}
	return unknown
}

func calleeName(call *ssa.Call) string {
	if callee := call.Common().StaticCallee(); callee != nil {
		return qualifiedName(callee.Object())
	} else if builtin, ok := call.Common().Value.(*ssa.Builtin); ok {
		return builtin.Name()
	}
	return ""
}

func callBounds(call *ssa.Call, of func(ssa.Value) bounds) bounds {
	switch name, args := calleeName(call), call.Common().Args; name {
	case "math.Floor", "math.Ceil", "math.Round", "math.RoundToEven", "math.Trunc":
		b := of(args[0])
		return bounds{math.Floor(b.low), math.Ceil(b.high)}
	case "math.Abs":
		b := of(args[0])
		return bounds{0, max(-b.low, b.high)}
	case "math.Mod":
		if b := of(args[1]); of(args[0]).low >= 0 {
			return bounds{0, max(-b.low, b.high)}
		}
	case "min", "math.Min":
		return least(args, of)
	case "max", "math.Max":
		return least(args, func(v ssa.Value) bounds { return of(v).negated() }).negated()
	default:
		if b, ok := results[name]; ok {
			return b
		}
	}
	return unknown
}

func least(values []ssa.Value, of func(ssa.Value) bounds) bounds {
	b := bounds{math.Inf(1), math.Inf(1)}
	for _, v := range values {
		b = bounds{min(b.low, of(v).low), min(b.high, of(v).high)}
	}
	return b
}

func (b bounds) negated() bounds { return bounds{-b.high, -b.low} }

func (b bounds) apply(op token.Token, other bounds) bounds {
	switch {
	case op == token.ADD:
		return bounds{b.low + other.low, b.high + other.high}
	case op == token.SUB:
		return b.apply(token.ADD, other.negated())
	case op == token.QUO && (other.low >= 0 || other.high < 0):
		return b.apply(token.MUL, bounds{1 / other.high, 1 / other.low})
	case op != token.MUL:
		return unknown
	}
	product := bounds{math.Inf(1), math.Inf(-1)}
	for _, x := range []float64{b.low * other.low, b.low * other.high, b.high * other.low, b.high * other.high} {
		if math.IsNaN(x) { // It is 0 times a number that is not known.
			x = 0
		}
		product = bounds{min(product.low, x), max(product.high, x)}
	}
	return product
}
