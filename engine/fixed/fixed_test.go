package fixed_test

import (
	"fmt"
	"hash/crc32"
	"math"
	"math/big"
	"testing"

	"github.com/hindsight-netplay/hindsight/engine/fixed"
)

const stepsPerRadian = 1 << 15 / math.Pi

func TestArithmetic(t *testing.T) {
	const half = fixed.One / 2
	for name, c := range map[string]struct{ got, want fixed.Num }{
		"product":                 {fixed.Int(-3).Mul(half), -3 * half},
		"tiny negative product":   {fixed.Num(-1).Mul(half), 0},
		"quotient":                {fixed.Int(3).Div(fixed.Int(-2)), -3 * half},
		"division by zero":        {fixed.Int(3).Div(0), 0},
		"root":                    {fixed.Int(144).Sqrt(), fixed.Int(12)},
		"negative root":           {fixed.Int(-4).Sqrt(), 0},
		"size":                    {fixed.Int(-4).Abs(), fixed.Int(4)},
		"floor":                   {fixed.Int(fixed.Num(-half).Floor()), -fixed.One},
		"dot product":             {vec(1, 2).Dot(vec(3, -4)), fixed.Int(-5)},
		"resized":                 {vec(-3, 4).Resize(fixed.Int(10)).X, fixed.Int(-6)},
		"resized from nothing":    {vec(0, 0).Resize(fixed.One).Len(), 0},
		"length that is too long": {vec(-32768, -32768).Len(), math.MaxInt32},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %d, want %d", name, c.got, c.want)
		}
	}
}

func vec(x, y int) fixed.Vec { return fixed.Vec{X: fixed.Int(x), Y: fixed.Int(y)} }

func TestSineAndCosineOfEveryAngle(t *testing.T) {
	for i := range 1 << 16 {
		a := fixed.Angle(i)
		sin, cos := math.Sincos(float64(i) / stepsPerRadian)
		tolerance := 1.0
		if a%fixed.QuarterTurn == 0 {
			tolerance = 1e-6
		}
		if math.Abs(float64(a.Sin())-sin*fixed.One) > tolerance || math.Abs(float64(a.Cos())-cos*fixed.One) > tolerance {
			t.Fatalf("angle %d: got %d, %d, want %.2f, %.2f", i, a.Sin(), a.Cos(), sin*fixed.One, cos*fixed.One)
		}
	}
}

func TestLengthAndAngleOfRandomVectors(t *testing.T) {
	const seed = 1
	random := fixed.Rand(seed)
	for range 50_000 {
		shift := 1 + random.IntN(31)
		v := fixed.Vec{X: fixed.Num(random.Uint64()) >> shift, Y: fixed.Num(random.Uint64()) >> shift}
		x, y := int64(v.X), int64(v.Y)
		length := fixed.Num(new(big.Int).Sqrt(big.NewInt(x*x + y*y)).Int64())
		if v.Len() != length || v.Within(length) || !v.Within(length+1) {
			t.Fatalf("seed %d: %v has length %d, not %d, or Within disagrees", seed, v, length, v.Len())
		}
		want := math.Atan2(float64(y), float64(x)) * stepsPerRadian
		if off := math.Remainder(float64(v.Angle())-want, 1<<16); math.Abs(off) > 1 {
			t.Fatalf("seed %d: %v has angle %.2f, not %d", seed, v, want, v.Angle())
		}
	}
}

// Replays depend on the sequence. These are SplitMix64's first outputs from 0.
func TestRandSequenceIsFrozen(t *testing.T) {
	var random fixed.Rand
	for _, want := range []uint64{0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4, 0x06c45d188009454f} {
		if got := random.Uint64(); got != want {
			t.Fatalf("got %#x, want %#x", got, want)
		}
	}
}

// Games' replays depend on every bit, so even a more accurate result is wrong.
func TestResultsAreFrozen(t *testing.T) {
	random, sum := fixed.Rand(1), crc32.NewIEEE()
	number := func() fixed.Num { return fixed.Num(random.Uint64()) >> random.IntN(32) }
	for i := range 1 << 16 {
		angle, a, b := fixed.Angle(i), number(), number()
		v, w := fixed.Vec{X: number(), Y: number()}, angle.Vec(a)
		fmt.Fprintln(sum, angle.Sin(), angle.Cos(), w, fixed.Int(i), a.Floor(), a.Abs(), a.Mul(b), a.Div(b), a.Sqrt(),
			v.Add(w), v.Sub(w), v.Scale(a), v.Dot(w), v.Len(), v.Within(b), v.Resize(b), v.Angle(), random.IntN(i))
	}
	if got := sum.Sum32(); got != 0x0869464b {
		t.Errorf("the results hash to %#x: undo the change, or give the new result a new name", got)
	}
}

func TestIntNIsEvenAndInRange(t *testing.T) {
	random := fixed.Rand(1)
	var counts [6]int
	for range 60_000 {
		counts[random.IntN(len(counts))]++
	}
	for face, count := range counts {
		if count < 9_500 || count > 10_500 {
			t.Errorf("%d came up %d times in 60,000", face, count)
		}
	}
	if random.IntN(0) != 0 || random.IntN(-5) != 0 {
		t.Error("IntN of an empty range is not 0")
	}
}
