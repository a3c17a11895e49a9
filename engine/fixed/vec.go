package fixed

// Vec is a point or a direction in the plane.
type Vec struct{ X, Y Num }

// Add returns v plus w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y} }

// Sub returns v minus w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y} }

// Scale returns v times k.
func (v Vec) Scale(k Num) Vec { return Vec{v.X.Mul(k), v.Y.Mul(k)} }

// Dot returns the dot product. It must fit in a Num, so keep one vector short.
func (v Vec) Dot(w Vec) Num {
	return Num((int64(v.X)*int64(w.X) + int64(v.Y)*int64(w.Y)) / One)
}

// Len returns the length of v, rounded down.
func (v Vec) Len() Num { return root(v.square()) }

// Within reports whether v is shorter than r. It is much cheaper than [Vec.Len].
func (v Vec) Within(r Num) bool { return r > 0 && v.square() < uint64(r)*uint64(r) }

// Resize returns the vector of the given length that points the way v does. The
// zero vector stays zero.
func (v Vec) Resize(length Num) Vec {
	old := int64(v.Len())
	if old == 0 {
		return Vec{}
	}
	return Vec{Num(int64(v.X) * int64(length) / old), Num(int64(v.Y) * int64(length) / old)}
}

func (v Vec) square() uint64 {
	x, y := int64(v.X), int64(v.Y)
	return uint64(x*x) + uint64(y*y)
}
