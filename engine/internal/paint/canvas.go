// Package paint draws sprites, strokes and text in very few draw calls.
//
// Everything becomes triangles over one atlas. Strokes get their soft edges from
// vertex colours, and light adds to what is under it by having no alpha, so one
// call can mix them all. That is what keeps a software renderer playable.
package paint

import (
	"image/color"
	"math"
	"math/cmplx"

	"github.com/hajimehoshi/ebiten/v2"
)

// Vec is a point or a direction: X is the real part. Multiplying by one turns and
// scales.
type Vec = complex128

// Polar returns the vector with the given length and angle.
func Polar(length, radians float64) Vec { return cmplx.Rect(length, radians) }

// Scale returns v times k.
func Scale(v Vec, k float64) Vec { return complex(real(v)*k, imag(v)*k) }

// Len returns the length of v.
func Len(v Vec) float64 { return math.Sqrt(real(v)*real(v) + imag(v)*imag(v)) }

// Color is a colour with premultiplied alpha.
type Color struct{ R, G, B, A float32 }

// From converts a colour.
func From(c color.Color) Color {
	r, g, b, a := c.RGBA()
	return Color{float32(r) / 0xffff, float32(g) / 0xffff, float32(b) / 0xffff, float32(a) / 0xffff}
}

// Fade returns the colour at k times its strength.
func (c Color) Fade(k float64) Color { return Color{}.Mix(c, k) }

// Light returns the colour as light of strength k, which hides nothing.
func (c Color) Light(k float64) Color { return Color{c.R, c.G, c.B, 0}.Fade(k) }

// Mix returns the colour that is k of the way to another.
func (c Color) Mix(to Color, k float64) Color {
	t := float32(min(max(k, 0), 1))
	return Color{c.R + (to.R-c.R)*t, c.G + (to.G-c.G)*t, c.B + (to.B-c.B)*t, c.A + (to.A-c.A)*t}
}

// Canvas gathers triangles for one image. The zero value is ready for Begin.
type Canvas struct {
	atlas    atlas
	target   *ebiten.Image
	vertices []ebiten.Vertex
	indices  []uint32
	// A point p lands on the pixel origin + p*basis.
	origin, basis Vec
	// textured is set once the batch needs the costlier, smooth filter.
	textured bool
}

// Begin draws what has been gathered, and starts on an image. A point p will
// land on the pixel origin + p*basis.
func (c *Canvas) Begin(target *ebiten.Image, origin, basis Vec) {
	c.Flush()
	c.target, c.origin, c.basis = target, origin, basis
}

// Flush draws what has been gathered.
func (c *Canvas) Flush() {
	if len(c.indices) > 0 {
		options := ebiten.DrawTrianglesOptions{ColorScaleMode: ebiten.ColorScaleModePremultipliedAlpha, DisableMipmaps: true}
		if c.textured {
			options.Filter = ebiten.FilterLinear
		}
		c.target.DrawTriangles32(c.vertices, c.indices, c.atlas.image(), &options)
	}
	c.vertices, c.indices, c.textured = c.vertices[:0], c.indices[:0], false
}

// Pixel returns the size of a pixel in the current units.
func (c *Canvas) Pixel() float64 { return 1 / Len(c.basis) }

func (c *Canvas) vertex(at, texel Vec, color Color) {
	at = c.origin + at*c.basis
	c.vertices = append(c.vertices, ebiten.Vertex{
		DstX: float32(real(at)), DstY: float32(imag(at)), SrcX: float32(real(texel)), SrcY: float32(imag(texel)),
		ColorR: color.R, ColorG: color.G, ColorB: color.B, ColorA: color.A,
	})
}

// join fills the space between the last two rows of n vertices.
func (c *Canvas) join(n int) {
	row := uint32(len(c.vertices) - n)
	for i := row; i+1 < row+uint32(n); i++ {
		above := i - uint32(n)
		c.indices = append(c.indices, above, above+1, i, above+1, i+1, i)
	}
}

// Rect fills a rectangle, given by two opposite corners.
func (c *Canvas) Rect(from, to Vec, color Color) {
	c.vertex(from, solid, color)
	c.vertex(complex(real(to), imag(from)), solid, color)
	c.vertex(complex(real(from), imag(to)), solid, color)
	c.vertex(to, solid, color)
	c.join(2)
}

// section adds a row of vertices across a stroke, along a unit vector.
func (c *Canvas) section(at, across Vec, width float64, color Color) {
	pixel := c.Pixel()
	if width < pixel {
		color, width = color.Fade(width/pixel), pixel
	}
	core, edge := Scale(across, (width-pixel)/2), Scale(across, (width+pixel)/2)
	c.vertex(at-edge, solid, Color{})
	c.vertex(at-core, solid, color)
	c.vertex(at+core, solid, color)
	c.vertex(at+edge, solid, Color{})
}

// Line strokes a line.
func (c *Canvas) Line(from, to Vec, width float64, color Color) {
	c.Taper(from, to, width, width, color, color)
}

// Taper strokes a line whose width and colour change along it.
func (c *Canvas) Taper(from, to Vec, fromWidth, toWidth float64, fromColor, toColor Color) {
	if length := Len(to - from); length > 0 {
		across := Scale((to-from)*1i, 1/length)
		c.section(from, across, fromWidth, fromColor)
		c.section(to, across, toWidth, toColor)
		c.join(4)
	}
}

// Arc strokes part of a circle. A sweep of 2π is all of it.
func (c *Canvas) Arc(center Vec, radius, width, start, sweep float64, color Color) {
	steps := 1 + int(math.Abs(sweep)*math.Sqrt(min(max(radius/c.Pixel(), 1), 400))*0.7)
	out, step := Polar(1, start), Polar(1, sweep/float64(steps))
	for i := range steps + 1 {
		c.section(center+Scale(out, radius), out, width, color)
		if i > 0 {
			c.join(4)
		}
		out *= step
	}
}

// Stop is a colour at some distance from the middle of a [Canvas.Disc]. Ripple
// is how far the disc's wave moves it.
type Stop struct {
	Radius, Ripple float64
	Color          Color
}

// Disc fills rings that blend from one stop to the next. Wave, if not nil, gives
// a number from -1 to 1 for each angle.
func (c *Canvas) Disc(center Vec, steps int, wave func(radians float64) float64, stops ...Stop) {
	for i := range steps + 1 {
		angle, swell := 2*math.Pi*float64(i)/float64(steps), 0.0
		if wave != nil {
			swell = wave(angle)
		}
		out := Polar(1, angle)
		for _, stop := range stops {
			c.vertex(center+Scale(out, stop.Radius+stop.Ripple*swell), solid, stop.Color)
		}
		if i > 0 {
			c.join(len(stops))
		}
	}
}

// Draw places a sprite. Its middle goes to center, and the middle of its right
// edge to center+reach.
func (c *Canvas) Draw(s Sprite, center, reach Vec, color Color) {
	down := Scale(reach*1i, imag(s.size)/real(s.size))
	c.vertex(center-reach-down, s.corner, color)
	c.vertex(center+reach-down, s.corner+complex(real(s.size), 0), color)
	c.vertex(center-reach+down, s.corner+complex(0, imag(s.size)), color)
	c.vertex(center+reach+down, s.corner+s.size, color)
	c.join(2)
	c.textured = true
}

// Glow places a soft spot.
func (c *Canvas) Glow(center Vec, radius float64, color Color) {
	c.Draw(c.Sprite(Key{Kind: glowSprite}, glow), center, complex(radius, 0), color)
}
