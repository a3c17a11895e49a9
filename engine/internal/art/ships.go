package art

import (
	"image/color"

	"github.com/hindsight-netplay/hindsight/engine/internal/rules"
)

// Ship returns a ship of the class, painted in a player's colour.
func Ship(class rules.Class, paint color.NRGBA) Drawing {
	var (
		dark  = shade(paint, 0.55)
		light = shade(paint, 1.55)
		steel = color.NRGBA{0x8e, 0x9b, 0xb8, 0xff}
		glass = color.NRGBA{0x0b, 0x12, 0x28, 0xff}
	)
	switch class {
	case rules.Swift:
		return mirrored(
			poly(steel, -0.4, 0, -0.4, 0.24, -0.85, 0.18, -0.85, 0),
			poly(dark, 0.2, 0.1, -0.55, 1.05, -1.15, 1.12, -0.6, 0.55, -0.55, 0.1),
			poly(paint, 1.35, 0, 0.3, 0.36, -0.9, 0.92, -0.4, 0.3, -0.62, 0),
			poly(light, 1.35, 0, 0.2, 0.2, -0.55, 0),
			poly(glass, 0.62, 0, 0.18, 0.13, -0.05, 0),
		)
	case rules.Lancer:
		return mirrored(
			poly(steel, -0.6, 0, -0.6, 0.26, -1.1, 0.2, -1.1, 0),
			poly(dark, -0.1, 0.2, -0.5, 0.95, -1.1, 1.0, -0.8, 0.2),
			poly(light, -0.42, 0.82, -0.5, 0.98, -1.15, 1.04, -1.02, 0.82),
			poly(light, 1.48, 0.07, 1.2, 0.22, 0, 0.28, 0, 0.07),
			poly(paint, 0.45, 0, 0.3, 0.34, -0.3, 0.54, -0.88, 0.34, -0.88, 0),
			poly(glass, 0.1, 0, -0.15, 0.18, -0.5, 0.13, -0.55, 0),
		)
	case rules.Sapper:
		return mirrored(
			poly(steel, -0.5, 0, -0.5, 0.36, -1.02, 0.28, -1.02, 0),
			poly(steel, 0.8, 0, 0.8, 0.24, 0.2, 0.16, 0.2, 0),
			poly(dark, 0.2, 0.3, 0.2, 0.8, -0.5, 0.85, -0.6, 0.3),
			poly(paint, 1.18, 0.48, 0.6, 1.0, -0.3, 1.08, -0.85, 0.72, -0.1, 0.68, 0.5, 0.62),
			poly(light, 1.18, 0.48, 0.6, 1.0, 0.25, 1.03, 0.6, 0.74),
			poly(paint, 0.52, 0, 0.36, 0.36, -0.3, 0.52, -0.8, 0.3, -0.8, 0),
			poly(glass, 0.24, 0, 0.1, 0.2, -0.25, 0.2, -0.36, 0),
		)
	case rules.Harrier:
		return mirrored(
			poly(steel, -0.5, 0, -0.5, 0.22, -1.0, 0.17, -1.0, 0),
			poly(steel, 0.68, 0.6, 0.45, 0.71, -0.3, 0.71, -0.3, 0.49, 0.45, 0.49),
			poly(dark, -0.4, 0.1, -0.85, 0.62, -1.15, 0.62, -0.82, 0.1),
			poly(paint, 0.3, 0.1, 0.05, 0.6, 0.55, 1.25, -0.2, 1.12, -0.6, 0.55, -0.5, 0.1),
			poly(light, 0.55, 1.25, -0.2, 1.12, -0.33, 0.93, 0.33, 0.97),
			poly(light, 1.15, 0, 0.6, 0.24, -0.3, 0.28, -0.85, 0.14, -0.85, 0),
			poly(glass, 0.72, 0, 0.45, 0.14, 0.1, 0.12, 0.05, 0),
		)
	default:
		return mirrored(
			poly(steel, -0.6, 0.14, -0.6, 0.56, -1.08, 0.5, -1.08, 0.2),
			poly(dark, 0.7, 0, 0.55, 0.7, -0.7, 0.8, -0.88, 0.4, -0.88, 0),
			poly(paint, 0.95, 0.36, 0.5, 0.95, -0.5, 1.02, -0.85, 0.72, -0.45, 0.52, 0.3, 0.5),
			poly(light, 0.95, 0.36, 0.5, 0.95, 0.25, 0.97, 0.62, 0.43),
			poly(steel, 1.2, 0, 1.2, 0.19, 1.0, 0.19, 0.95, 0.14, 0.1, 0.14, 0.1, 0),
			poly(paint, 0.36, 0, 0.28, 0.26, -0.05, 0.4, -0.5, 0.32, -0.64, 0),
			poly(glass, 0.08, 0, -0.04, 0.17, -0.3, 0.15, -0.38, 0),
		)
	}
}

// mirrored completes a ship from its right half, which it puts in shadow.
func mirrored(half ...Polygon) Drawing {
	var d Drawing
	for _, right := range half {
		left := Polygon{Color: right.Color}
		for _, p := range right.Points {
			left.Points = append(left.Points, Point{p.X, -p.Y})
			if p.Y == 0 {
				// Overlap the halves, or a seam shows between them.
				left.Points[len(left.Points)-1].Y = 0.03
			}
		}
		right.Color = shade(right.Color, 0.8)
		d = append(d, left, right)
	}
	return d
}
