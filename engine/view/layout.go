package view

import (
	"image"
	"math"

	"github.com/hindsight-netplay/hindsight/engine/internal/paint"
	"github.com/hindsight-netplay/hindsight/engine/internal/rules"
)

// Sizes in the HUD's units.
const (
	gap         = 5
	clockWidth  = 58
	cardHeight  = 31
	narrowCard  = 66
	wideCard    = 170
	menuReserve = 64 // the page's menu button is at the top right
)

// layout is where things go on a screen of one size.
type layout struct {
	size image.Point
	// unit is the HUD's unit of length, in pixels.
	unit float64
	// The players' cards fill rows of so many columns, from the corner cards.
	cards     paint.Vec
	cardWidth float64
	columns   int
	// A point p of the arena is at the pixel origin + p*basis.
	arena         image.Rectangle
	origin, basis paint.Vec
}

// arrange puts the HUD along the top and the arena in the rest. On an upright
// screen the arena is turned on its side: ships steer by their own left and
// right, so they fly the same.
func arrange(size image.Point, seats int) layout {
	w, h := float64(size.X), float64(size.Y)
	u := max(math.Sqrt(w*h)/680, 0.85)
	l := layout{size: size, unit: u}

	left := (gap + clockWidth) * u
	room := max(w-left-menuReserve*u, narrowCard*u)
	perRow := int(room / (narrowCard * u))
	rows := (seats + perRow - 1) / perRow
	l.columns = (seats + rows - 1) / rows
	l.cardWidth = min(room/float64(l.columns), wideCard*u)
	l.cards = complex(left+(room-l.cardWidth*float64(l.columns))/2, gap*u)

	top := (gap + float64(rows)*(cardHeight+gap)) * u
	free := complex(max(w-2*gap*u, 1), max(h-top-gap*u, 1))
	across, down, turn := float64(rules.Width), float64(rules.Height), 1+0i
	if imag(free) > real(free) {
		across, down, turn = down, across, 1i
	}
	scale := min(real(free)/across, imag(free)/down)
	// Spare height goes mostly below, where thumbs are.
	x, y := (w-across*scale)/2, top+(imag(free)-down*scale)/5
	l.arena = image.Rect(int(x), int(y), int(x+across*scale), int(y+down*scale))
	l.basis = paint.Scale(turn, scale)
	l.origin = complex(x+across*scale/2, y+down*scale/2) - point(rules.Star())*l.basis
	return l
}

// scale returns the pixels in one of the arena's units.
func (l *layout) scale() float64 { return paint.Len(l.basis) }

// pixel returns where a point of the arena is on the screen.
func (l *layout) pixel(p paint.Vec) paint.Vec { return l.origin + p*l.basis }

// card returns the top left corner of a seat's card.
func (l *layout) card(seat int) paint.Vec {
	return l.cards + complex(float64(seat%l.columns)*l.cardWidth, float64(seat/l.columns)*(cardHeight+gap)*l.unit)
}

// up returns the arena's heading that points to the top of the screen.
func (l *layout) up() float64 { return -math.Pi/2 - math.Atan2(imag(l.basis), real(l.basis)) }
