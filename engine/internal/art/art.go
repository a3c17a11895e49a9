// Package art describes Perihelion's ships and pieces as flat polygons, so that
// the lobby's pictures and the arena's sprites are the same drawings.
package art

import (
	"fmt"
	"image/color"
	"math"
	"strings"
)

// Point is a place in a drawing. What collides lies within a distance of 1 from
// the origin, and a ship's nose points along X.
type Point struct{ X, Y float64 }

// Extent is how far a drawing may reach from its origin, along either axis.
const Extent = 1.5

// Polygon is a filled shape.
type Polygon struct {
	Color  color.NRGBA
	Points []Point
}

// Drawing is a list of polygons, bottom first.
type Drawing []Polygon

// SVG returns the drawing as a document, turned so that a ship points up.
func (d Drawing) SVG() string {
	var b strings.Builder
	const scale = 100
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="%[1]d %[1]d %[2]d %[2]d">`, -d.reach(scale), 2*d.reach(scale))
	for _, polygon := range d {
		c := polygon.Color
		fmt.Fprintf(&b, `<path fill="#%02x%02x%02x%02x" d="M`, c.R, c.G, c.B, c.A)
		for _, p := range polygon.Points {
			fmt.Fprintf(&b, " %d %d", int(math.Round(p.Y*scale)), int(math.Round(-p.X*scale)))
		}
		b.WriteString(`z"/>`)
	}
	b.WriteString("</svg>")
	return b.String()
}

// reach returns half the side of the smallest centred square around the drawing.
func (d Drawing) reach(scale float64) int {
	reach := 0.0
	for _, polygon := range d {
		for _, p := range polygon.Points {
			reach = max(reach, math.Abs(p.X), math.Abs(p.Y))
		}
	}
	return int(math.Round(reach * scale))
}

// poly makes a polygon from pairs of coordinates.
func poly(c color.NRGBA, xy ...float64) Polygon {
	p := Polygon{Color: c}
	for i := 0; i+1 < len(xy); i += 2 {
		p.Points = append(p.Points, Point{xy[i], xy[i+1]})
	}
	return p
}

// regular makes a polygon with equal sides and a corner on the X axis.
func regular(c color.NRGBA, sides int, x, y, radius float64) Polygon {
	p := Polygon{Color: c}
	for i := range sides {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(sides))
		p.Points = append(p.Points, Point{x + radius*cos, y + radius*sin})
	}
	return p
}

// shade darkens a colour for k below 1, and whitens it for k from 1 to 2.
func shade(c color.NRGBA, k float64) color.NRGBA {
	channel := func(v uint8) uint8 {
		if k > 1 {
			return uint8(math.Round(float64(v) + (255-float64(v))*(k-1)))
		}
		return uint8(math.Round(float64(v) * k))
	}
	return color.NRGBA{channel(c.R), channel(c.G), channel(c.B), c.A}
}
