package art

import (
	"image/color"
	"math"

	"github.com/hindsight-netplay/hindsight/engine/fixed"
	"github.com/hindsight-netplay/hindsight/engine/internal/rules"
)

// Tint returns the main colour of a kind of piece.
func Tint(kind rules.BodyKind) color.NRGBA {
	return [rules.BodyKinds]color.NRGBA{
		rules.Asteroid:  {0x7f, 0x7d, 0x96, 0xff},
		rules.Boulder:   {0x94, 0x83, 0x80, 0xff},
		rules.Comet:     {0xa8, 0xdc, 0xf0, 0xff},
		rules.Well:      {0x9a, 0x6c, 0xf5, 0xff},
		rules.Fountain:  {0x7a, 0xe6, 0xe0, 0xff},
		rules.Repair:    {0x6e, 0xe7, 0xa8, 0xff},
		rules.Battery:   {0xff, 0xd8, 0x66, 0xff},
		rules.Overdrive: {0xff, 0x7e, 0x9d, 0xff},
	}[kind%rules.BodyKinds]
}

// Body returns a piece. Pick-ups differ in shape as well as in colour.
func Body(kind rules.BodyKind) Drawing {
	tint := Tint(kind)
	switch kind {
	case rules.Asteroid:
		return rock(tint, 11, 5)
	case rules.Boulder:
		return rock(tint, 8, 12)
	case rules.Comet:
		return rock(tint, 7, 3)
	case rules.Well:
		return append(whirl(tint, 3, 2.6), regular(shade(tint, 1.5), 24, 0, 0, 0.36), regular(color.NRGBA{3, 2, 12, 0xff}, 24, 0, 0, 0.31))
	case rules.Fountain:
		return append(whirl(tint, 8, 0), regular(shade(tint, 1.85), 24, 0, 0, 0.34))
	case rules.Repair:
		const a, b = 0.17, 0.52
		return badge(tint, poly(tint, b, -a, b, a, a, a, a, b, -a, b, -a, a, -b, a, -b, -a, -a, -a, -a, -b, a, -b, a, -a))
	case rules.Battery:
		return badge(tint, poly(tint, 0.64, 0.16, 0.1, 0.06, 0.1, 0.4, -0.64, -0.16, -0.1, -0.06, -0.1, -0.4))
	default:
		chevron := func(x float64) Polygon {
			return poly(tint, x, 0, x-0.36, 0.44, x-0.62, 0.44, x-0.28, 0, x-0.62, -0.44, x-0.36, -0.44)
		}
		return badge(tint, chevron(0.58), chevron(0.14))
	}
}

// rock is a ring of facets around a flat top, lit from one side.
func rock(c color.NRGBA, corners int, random fixed.Rand) Drawing {
	rim, top := Polygon{Color: shade(c, 0.6)}, Polygon{Color: c}
	vary := func(by float64) float64 { return by * (float64(random.IntN(201))/100 - 1) }
	for i := range corners {
		sin, cos := math.Sincos(2 * math.Pi * (float64(i) + vary(0.25)) / float64(corners))
		outer, inner := 1+vary(0.1), 0.6+vary(0.14)
		rim.Points = append(rim.Points, Point{outer * cos, outer * sin})
		top.Points = append(top.Points, Point{inner*cos + 0.08, inner*sin - 0.06})
	}
	d := Drawing{rim}
	for i, p := range rim.Points {
		j := (i + 1) % corners
		lit := 0.8 + 0.3*(p.X-p.Y)
		d = append(d,
			Polygon{shade(c, lit), []Point{p, rim.Points[j], top.Points[i]}},
			Polygon{shade(c, lit-0.1), []Point{rim.Points[j], top.Points[j], top.Points[i]}})
	}
	return append(d, top,
		regular(shade(c, 0.74), 7, 0.24, 0.1, 0.18),
		regular(shade(c, 0.8), 6, -0.16, -0.26, 0.11))
}

// whirl is a wheel of tapering arms, each bent through twist radians.
func whirl(c color.NRGBA, arms int, twist float64) Drawing {
	const steps = 12
	var d Drawing
	for arm := range arms {
		p := Polygon{Color: shade(c, 1-0.25*float64(arm%2)), Points: make([]Point, 2*steps+2)}
		for i := range steps + 1 {
			t := float64(i) / steps
			angle := 2*math.Pi*float64(arm)/float64(arms) + twist*t
			radius, width := 0.25+0.8*t, (1-t)*2.1/float64(arms)
			p.Points[i] = Point{radius * math.Cos(angle-width), radius * math.Sin(angle-width)}
			p.Points[2*steps+1-i] = Point{radius * math.Cos(angle+width), radius * math.Sin(angle+width)}
		}
		d = append(d, p)
	}
	return d
}

// badge is a hexagon that frames a pick-up's sign.
func badge(c color.NRGBA, sign ...Polygon) Drawing {
	return append(Drawing{regular(c, 6, 0, 0, 1.05), regular(shade(c, 0.16), 6, 0, 0, 0.9)}, sign...)
}
