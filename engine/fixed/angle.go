package fixed

// Angle is a direction in 65,536ths of a turn, from the X axis toward the Y
// axis. Adding and subtracting wrap around by themselves, and int16(b-a) is the
// shorter way from a to b.
type Angle uint16

// Parts of a turn.
const (
	QuarterTurn Angle = 1 << 14
	HalfTurn    Angle = 1 << 15
)

// The polynomials below work with 30 bits of fraction.
const wideBits = 30

// Sin returns the sine of a, to within one step of a [Num]. It is exact at
// multiples of a quarter turn.
func (a Angle) Sin() Num {
	folded := a % HalfTurn
	if folded > QuarterTurn {
		folded = HalfTurn - folded
	}
	// The Taylor series of sin(x·π/2), with the last term trimmed to make up
	// for those left out.
	x := int64(folded) << (wideBits - 14)
	xx := x * x >> wideBits
	sum := int64(168_468)
	sum = sum*xx>>wideBits - 5_026_995
	sum = sum*xx>>wideBits + 85_569_306
	sum = sum*xx>>wideBits - 693_598_668
	sum = sum*xx>>wideBits + 1_686_629_713
	const excess = 2*wideBits - fractionBits
	sin := Num((sum*x + 1<<(excess-1)) >> excess)
	if a >= HalfTurn {
		return -sin
	}
	return sin
}

// Cos returns the cosine of a, as accurately as [Angle.Sin].
func (a Angle) Cos() Num { return (a + QuarterTurn).Sin() }

// Vec returns the vector of the given length that points along a.
func (a Angle) Vec(length Num) Vec { return Vec{a.Cos(), a.Sin()}.Scale(length) }

// Angle returns the direction of v, to within one step of an [Angle]. That of
// the zero vector is 0.
func (v Vec) Angle() Angle {
	x, y := max(int64(v.X), -int64(v.X)), max(int64(v.Y), -int64(v.Y))
	var a Angle
	switch {
	case y > x:
		a = QuarterTurn - arctan(x<<wideBits/y)
	case x > 0:
		a = arctan(y << wideBits / x)
	}
	if v.X < 0 {
		a = HalfTurn - a
	}
	if v.Y < 0 {
		a = -a
	}
	return a
}

// arctan takes a slope from 0 to 1. It uses Hastings's polynomial of degree 9.
func arctan(x int64) Angle {
	xx := x * x >> wideBits
	radians := int64(22_371_518)
	radians = radians*xx>>wideBits - 91_410_863
	radians = radians*xx>>wideBits + 193_424_926
	radians = radians*xx>>wideBits - 354_656_388
	radians = radians*xx>>wideBits + 1_073_597_943
	radians = radians * x >> wideBits
	const step = 102_944 // 2π/65,536
	return Angle((radians + step/2) / step)
}
