package fixed

import (
	"math"
	"math/bits"
)

// Num is a number from -32768 to just under 32768, in steps of 1/65536. Add,
// subtract and compare Nums with Go's operators, and use those to multiply or
// divide one by an integer too.
type Num int32

// One is the Num 1. It is untyped, so 3*One/2 is a constant, and float64(n)/One
// converts n for drawing.
const One = 1 << fractionBits

const fractionBits = 16

// Int returns n as a Num.
func Int(n int) Num { return Num(n << fractionBits) }

// Floor returns the greatest integer that is not above a.
func (a Num) Floor() int { return int(a >> fractionBits) }

// Abs returns the size of a.
func (a Num) Abs() Num { return max(a, -a) }

// Mul returns a times b. It rounds toward zero, so that repeated damping brings
// negative and positive speeds to rest alike.
func (a Num) Mul(b Num) Num { return Num(int64(a) * int64(b) / One) }

// Div returns a divided by b, rounded toward zero, or 0 if b is 0.
func (a Num) Div(b Num) Num {
	if b == 0 {
		return 0
	}
	return Num(int64(a) * One / int64(b))
}

// Sqrt returns the square root of a, rounded down, or 0 if a is negative.
func (a Num) Sqrt() Num { return root(uint64(max(a, 0)) * One) }

// root returns the integer square root of n, or the largest Num if that is less.
func root(n uint64) Num {
	if n == 0 {
		return 0
	}
	// Newton's method falls steadily to the root from any guess above it. The
	// first step, from a power of two, needs no division.
	shift := (bits.Len64(n) + 1) / 2
	x := (1<<shift + n>>shift) / 2
	for {
		next := (x + n/x) / 2
		if next >= x {
			return Num(min(x, math.MaxInt32))
		}
		x = next
	}
}
