// Package rating is Glicko-2, as in Mark Glickman's "Example of the Glicko-2 system" (2022). Each match is one
// rating period, in which a player has a game against each side that they have beaten, lost to or drawn with.
package rating

import "math"

// Rating is what is known of a player's strength.
type Rating struct {
	// Deviation is how far off the Value may be, and Volatility how fast that grows.
	Value, Deviation, Volatility float64
}

// New is that of a player who has never been rated.
var New = Rating{1500, 350, 0.06}

const (
	// scale turns ratings into the paper's inner units, and tau limits the change of volatility.
	scale, tau = 173.7178, 0.5
	precision  = 0.000001
)

// Game is one against an opponent. Its Score is 1 for a win, and 0.5 for a draw.
type Game struct {
	Opponent Rating
	Score    float64
}

// After returns the rating after a period with at least one game. The names are the paper's.
func (r Rating) After(games []Game) Rating {
	phi := r.Deviation / scale
	var information, surprise float64
	for _, game := range games {
		g := 1 / math.Hypot(1, math.Sqrt(3)*game.Opponent.Deviation/scale/math.Pi)
		expected := 1 / (1 + math.Exp(-g*(r.Value-game.Opponent.Value)/scale))
		information += g * g * expected * (1 - expected)
		surprise += g * (game.Score - expected)
	}
	v := 1 / information
	sigma := volatility(r.Volatility, phi, v, v*surprise)
	phi = 1 / math.Sqrt(1/(phi*phi+sigma*sigma)+1/v)
	return Rating{r.Value + scale*phi*phi*surprise, min(scale*phi, New.Deviation), sigma}
}

// volatility is the paper's step 5.
func volatility(sigma, phi, v, delta float64) float64 {
	start := math.Log(sigma * sigma)
	f := func(x float64) float64 {
		spread := phi*phi + v + math.Exp(x)
		return math.Exp(x)*(delta*delta-spread)/(2*spread*spread) - (x-start)/(tau*tau)
	}
	a, b := start, start-tau
	if excess := delta*delta - phi*phi - v; excess > 0 {
		b = math.Log(excess)
	} else {
		for f(b) < 0 {
			b -= tau
		}
	}
	for fa, fb := f(a), f(b); math.Abs(b-a) > precision; {
		c := a + (a-b)*fa/(fb-fa)
		fc := f(c)
		if fc*fb <= 0 {
			a, fa = b, fb
		} else {
			fa /= 2
		}
		b, fb = c, fc
	}
	return math.Exp(a / 2)
}

// Rested returns the rating after so many periods without a game.
func (r Rating) Rested(periods float64) Rating {
	r.Deviation = min(math.Hypot(r.Deviation, math.Sqrt(max(periods, 0))*r.Volatility*scale), New.Deviation)
	return r
}
