package inspect

import (
	"math/rand/v2"
	"reflect"
)

// Vary returns a value like an example, with other numbers, text and elements. Most numbers are
// small, as those in a sound command are. What pointers and interfaces lead to stays as it is.
func Vary(rng *rand.Rand, example any) any {
	const depth = 4
	v := reflect.New(reflect.TypeOf(example)).Elem()
	v.Set(reflect.ValueOf(example))
	vary(rng, v, depth)
	return v.Interface()
}

func vary(rng *rand.Rand, v reflect.Value, depth int) {
	number := [...]int64{0, 1, rng.Int64N(4), rng.Int64N(10), rng.Int64N(64), -1, int64(rng.Uint64())}[rng.IntN(7)]
	switch kind := v.Kind(); {
	case v.CanInt():
		v.SetInt(number)
	case v.CanUint():
		v.SetUint(uint64(number))
	case v.CanFloat():
		v.SetFloat(float64(int32(number)))
	case kind == reflect.Bool:
		v.SetBool(number&1 != 0)
	case kind == reflect.String:
		v.SetString([...]string{v.String(), "", "a", "word", "\xff語"}[rng.IntN(5)])
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			vary(rng, Unlocked(field), depth)
		}
	case kind == reflect.Array || kind == reflect.Slice && depth > 0:
		if length := rng.IntN(6); kind == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), length, length))
		}
		for i := range v.Len() {
			vary(rng, v.Index(i), depth-1)
		}
	}
}
