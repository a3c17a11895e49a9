package view

import (
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/hindsight-netplay/hindsight/engine/fixed"
	"github.com/hindsight-netplay/hindsight/engine/internal/paint"
	"github.com/hindsight-netplay/hindsight/engine/internal/rules"
)

// The kinds of sprite.
const (
	nebulaSprite = iota
	sunSprite
	bodySprite
	shipSprite
)

// renderBackdrop draws all that never moves, once for each layout.
func (v *View) renderBackdrop() {
	l, c := &v.layout, &v.canvas
	if v.backdrop != nil {
		v.backdrop.Deallocate()
	}
	v.backdrop = ebiten.NewImageWithOptions(image.Rectangle{Max: l.size}, &ebiten.NewImageOptions{Unmanaged: true})
	size := corner(l.size)
	c.Begin(v.backdrop, 0, 1)
	c.Draw(c.Sprite(paint.Key{Kind: nebulaSprite}, nebula), size/2, complex(0.52*max(real(size), imag(size)), 0), white)
	v.scatterStars()

	c.Begin(v.backdrop, l.origin, l.basis)
	star := point(rules.Star())
	var halo [12]paint.Stop
	for i := range halo {
		far := float64(i) / float64(len(halo)-1)
		halo[i] = paint.Stop{Radius: 30 + 480*far*far, Color: ember.Mix(gold, 0.2-far).Light(0.5 * math.Pow(1-far, 2.2))}
	}
	c.Disc(star, 64, nil, halo[:]...)
	c.Arc(star, rules.SpawnOrbit, 1.2, 0, 2*math.Pi, slate.Light(0.1))
	for i := range rules.Spawns {
		c.Arc(point(rules.Spawn(i)), 5, 1.2, 0, 2*math.Pi, slate.Light(0.25))
	}

	c.Begin(v.backdrop, 0, 1)
	v.frameArena()
	c.Flush()
}

func corner(p image.Point) paint.Vec { return complex(float64(p.X), float64(p.Y)) }

// chance is a source of random numbers for decoration.
type chance struct{ fixed.Rand }

func (c *chance) between(low, high float64) float64 {
	return low + (high-low)*float64(c.Uint64()>>11)/(1<<53)
}

// burst returns a vector in any direction.
func (c *chance) burst(shortest, longest float64) paint.Vec {
	return paint.Polar(c.between(shortest, longest), c.between(0, 2*math.Pi))
}

func (v *View) scatterStars() {
	random, size, u := chance{7}, corner(v.layout.size), v.layout.unit
	for i := range 520 {
		at := complex(random.between(0, real(size)), random.between(0, imag(size)))
		tint := plasma.Mix(gold, random.between(-0.5, 1)).Mix(white, 0.5)
		brightness := math.Pow(random.between(0, 1), 3)
		v.canvas.Glow(at, (1.1+1.1*brightness)*u, tint.Light(0.35+0.65*brightness))
		if i%40 == 0 {
			v.canvas.Glow(at, 6*u, tint.Light(0.3))
			for _, ray := range [...]paint.Vec{1, 1i, -1, -1i} {
				v.canvas.Taper(at, at+paint.Scale(ray, 5*u), 1, 1, tint.Light(0.5), paint.Color{})
			}
		}
	}
}

// frameArena dims the sky outside the arena, and marks its edges.
func (v *View) frameArena() {
	c, u := &v.canvas, v.layout.unit
	size, from, to := corner(v.layout.size), corner(v.layout.arena.Min), corner(v.layout.arena.Max)
	shadow := night.Fade(0.72)
	c.Rect(0, complex(real(size), imag(from)), shadow)
	c.Rect(complex(0, imag(to)), size, shadow)
	c.Rect(complex(0, imag(from)), complex(real(from), imag(to)), shadow)
	c.Rect(complex(real(to), imag(from)), complex(real(size), imag(to)), shadow)

	corners := [...]paint.Vec{from, complex(real(to), imag(from)), to, complex(real(from), imag(to))}
	for i, a := range corners {
		b := corners[(i+1)%len(corners)]
		tick := paint.Scale(b-a, 14*u/max(paint.Len(b-a), 1))
		c.Line(a, b, 1, slate.Fade(0.22))
		c.Line(a, a+tick, 1.5*u, slate.Fade(0.7))
		c.Line(b-tick, b, 1.5*u, slate.Fade(0.7))
	}
}

// clouds is smooth noise from 0 to 1, with detail at several sizes.
func clouds(p paint.Vec, octaves int) float64 {
	lattice := func(x, y float64) float64 {
		return (&chance{fixed.Rand(int64(x)<<20 + int64(y))}).between(0, 1)
	}
	sum, weight := 0.0, 0.5
	for range octaves {
		x, y := math.Floor(real(p)), math.Floor(imag(p))
		s, t := real(p)-x, imag(p)-y
		s, t = s*s*(3-2*s), t*t*(3-2*t)
		sum += weight * ((lattice(x, y)*(1-s)+lattice(x+1, y)*s)*(1-t) + (lattice(x, y+1)*(1-s)+lattice(x+1, y+1)*s)*t)
		p, weight = p*(1.7+1.1i)+5, weight/2
	}
	return sum + weight
}

func nebula() *image.RGBA {
	var (
		deep   = paint.Color{R: 0.022, G: 0.03, B: 0.08, A: 1}
		violet = paint.Color{R: 0.17, G: 0.08, B: 0.29, A: 1}
		teal   = paint.Color{R: 0.03, G: 0.16, B: 0.27, A: 1}
	)
	return paint.Shade(160, func(p paint.Vec) paint.Color {
		// The cloud is thickest along a band that crosses the sky.
		band := max(1-math.Abs(imag(p*(0.85+0.5i)))*0.9, 0.25)
		density := (clouds(p*3.4+23, 6) - 0.22) * 1.9 * band
		return deep.Mix(teal.Mix(violet, 0.5+0.6*real(p)+2*(clouds(p*2+40, 2)-0.5)), density*math.Abs(density)*1.6)
	})
}

func sun() *image.RGBA {
	const side = 128
	return paint.Shade(side, func(p paint.Vec) paint.Color {
		r := paint.Len(p)
		facing := math.Sqrt(max(1-r*r, 0))
		heat := 0.95*facing + 0.7*(clouds(paint.Scale(p, 9/(1+facing))+20, 3)-0.5) + 0.2
		return ember.Mix(gold, 2*heat).Mix(white, 1.5*heat-0.75).Fade((1 - r) * side / 4)
	})
}

// drawStar draws the star and its corona, and in sudden death the fire that
// spreads from it.
func (v *View) drawStar(s *rules.State) {
	c, at, now := &v.canvas, point(rules.Star()), v.motion.now
	if v.calm {
		now = 0
	}
	surface := number(s.Surface())
	flames := func(a float64) float64 {
		return 0.45*math.Sin(7*a+now/31) + 0.35*math.Sin(12*a-now/23) + 0.2*math.Sin(23*a+now/13)
	}
	if swell := surface - rules.StarRadius; swell > 0 {
		blood := paint.Color{R: 0.42, G: 0.05, B: 0.07, A: 1}
		c.Disc(at, 144, flames,
			paint.Stop{Color: ember.Fade(0.9)},
			paint.Stop{Radius: surface * 0.45, Color: blood.Mix(ember, 0.3).Fade(0.85)},
			paint.Stop{Radius: max(surface-70, surface*0.6), Ripple: min(swell/8, 14), Color: blood.Fade(0.85)},
			paint.Stop{Radius: surface - 12, Ripple: 5, Color: ember.Fade(0.9)},
			paint.Stop{Radius: surface, Ripple: 2, Color: gold.Mix(white, 0.4)},
			paint.Stop{Radius: surface + 7, Ripple: 3, Color: ember.Light(0.6)},
			paint.Stop{Radius: surface + 48, Ripple: 22})
		// That can cover the screen, so keep it out of the filtered batch.
		c.Flush()
	}
	const dashes = 48
	for i := range dashes {
		c.Arc(at, surface+rules.CoronaDepth, 1.4, 2*math.Pi*float64(i)/dashes+now/900, math.Pi/dashes/2, gold.Light(0.28))
	}
	c.Disc(at, 120, flames,
		paint.Stop{Radius: rules.StarRadius - 3, Color: ember.Mix(gold, 0.6).Light(0.9)},
		paint.Stop{Radius: rules.StarRadius + 6, Ripple: 1.5, Color: ember.Mix(gold, 0.2).Light(0.5)},
		paint.Stop{Radius: rules.StarRadius + 19, Ripple: 6, Color: ember.Light(0.2)},
		paint.Stop{Radius: rules.StarRadius + 38, Ripple: 13, Color: ember.Light(0.06)},
		paint.Stop{Radius: rules.StarRadius + 64, Ripple: 20})
	face := c.Sprite(paint.Key{Kind: sunSprite}, sun)
	c.Draw(face, at, paint.Polar(rules.StarRadius, now/500), white)
	c.Draw(face, at, paint.Polar(rules.StarRadius, -now/370), white.Fade(0.45))
	c.Glow(at, 1.7*rules.StarRadius, gold.Light(0.18))
}
