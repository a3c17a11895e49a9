package rules

import "github.com/hindsight-netplay/hindsight/engine/fixed"

// The arena wraps around at its edges, and has the star in its middle.
const (
	Width  = 1440
	Height = 900

	// StarRadius is the star's size until sudden death.
	StarRadius = 46
	// CoronaDepth is how far above the star's surface a slingshot works.
	CoronaDepth = 110
	// FieldRange is how far a well or a fountain reaches.
	FieldRange = 170

	// Spawns points lie on a circle of radius SpawnOrbit around the star.
	Spawns     = 8
	SpawnOrbit = 320
)

const (
	fieldStrength = 110 * milli
	// novaGrowth takes the star's surface to the corners in about 20 seconds.
	novaGrowth = 660 * milli
	novaFrames = 21 * Second
)

// Star returns the middle of the arena.
func Star() fixed.Vec { return fixed.Vec{X: Width / 2 * fixed.One, Y: Height / 2 * fixed.One} }

// Spawn returns one of the points where ships enter.
func Spawn(i int) fixed.Vec {
	return Star().Add((fixed.HalfTurn + fixed.Angle(i)*(fixed.QuarterTurn/2)).Vec(SpawnOrbit * fixed.One))
}

// Offset returns the shortest way from one point to another, which may cross an
// edge.
func Offset(from, to fixed.Vec) fixed.Vec {
	return fixed.Vec{X: shortest(to.X-from.X, Width*fixed.One), Y: shortest(to.Y-from.Y, Height*fixed.One)}
}

func shortest(d, size fixed.Num) fixed.Num {
	if d > size/2 {
		return d - size
	}
	if d < -size/2 {
		return d + size
	}
	return d
}

// Near reports whether two points are less than r apart. It is the inner loop
// of the rules and the pilots, so it turns most pairs away on X alone.
func Near(a, b *fixed.Vec, r fixed.Num) bool {
	if d := a.X - b.X; (d > r || d < -r) && d < Width*fixed.One-r && d > r-Width*fixed.One {
		return false
	}
	return within(a, b, r)
}

func within(a, b *fixed.Vec, r fixed.Num) bool { return Offset(*a, *b).Within(r) }

// moved returns the point that is d away from p.
func moved(p, d fixed.Vec) fixed.Vec {
	return fixed.Vec{X: wrap(p.X+d.X, Width*fixed.One), Y: wrap(p.Y+d.Y, Height*fixed.One)}
}

func wrap(x, size fixed.Num) fixed.Num {
	if x < 0 {
		return x + size
	}
	if x >= size {
		return x - size
	}
	return x
}

// SuddenDeath reports whether the star has begun to swell.
func (s *State) SuddenDeath() bool { return s.Frame > s.NovaAt }

// Surface returns the star's radius now.
func (s *State) Surface() fixed.Num {
	swollen := min(max(s.Frame-int32(s.Outro)-s.NovaAt, 0), novaFrames)
	return StarRadius*fixed.One + fixed.Num(swollen)*novaGrowth
}

// StarPull returns the acceleration toward the star at a point. It follows the
// inverse square law down to a distance from which every engine can escape.
func (s *State) StarPull(at fixed.Vec) fixed.Vec {
	d := Star().Sub(at)
	distance := d.Len()
	ratio := fixed.Int(100).Div(max(distance, 110*fixed.One))
	return d.Scale(fixed.Int(100).Div(max(distance, fixed.One))).Scale(s.Gravity.Mul(ratio).Mul(ratio)).Scale(fixed.One / 100)
}

// orbit returns the velocity of a circular orbit through a point.
func (s *State) orbit(at fixed.Vec) fixed.Vec {
	d := at.Sub(Star())
	speed := s.StarPull(at).Len().Mul(d.Len()).Sqrt()
	return fixed.Vec{X: -d.Y, Y: d.X}.Resize(speed)
}

// fieldPull returns the acceleration that a well or a fountain gives a ship.
func fieldPull(b *Body, at fixed.Vec) fixed.Vec {
	d := Offset(at, b.Pos)
	strength := (fixed.One - d.Len()/FieldRange).Mul(fieldStrength)
	if b.Kind == Fountain {
		strength *= -2
	}
	return d.Resize(strength)
}
