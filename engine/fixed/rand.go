package fixed

import "math/bits"

// Rand is a random generator (SplitMix64) whose whole state is its value. Make
// one by converting a seed, and keep it in the game's state so that it is
// rolled back too. It is no good for secrets.
type Rand uint64

// Uint64 returns 64 random bits.
func (r *Rand) Uint64() uint64 {
	*r += 0x9e3779b97f4a7c15
	z := uint64(*r)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// IntN returns an integer from 0 to n-1, or 0 if n is not positive.
func (r *Rand) IntN(n int) int {
	high, _ := bits.Mul64(r.Uint64(), uint64(max(n, 0)))
	return int(high)
}
