package view

import (
	"image/color"
	"math"

	"github.com/hindsight-netplay/hindsight/engine/internal/art"
	"github.com/hindsight-netplay/hindsight/engine/internal/paint"
	"github.com/hindsight-netplay/hindsight/engine/internal/rules"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/play"
)

// gaugeGap is the distance from a ship's hull to the gauges around it.
const gaugeGap = 17

func (v *View) drawShips(scene *ui.Scene[rules.State]) {
	for seat := range scene.State.Players {
		v.effects.trails[seat].draw(&v.canvas, seatColor(seat))
	}
	for seat := range scene.State.Players {
		p := &scene.State.Players[seat]
		if p.Ship.Hull <= 0 {
			continue
		}
		if scene.Local.Has(seat) && p.Flying() {
			v.drawCourse(scene.State, &p.Ship, v.motion.ships[seat].pos)
		}
		copies(v.motion.ships[seat].pos, 80, func(at paint.Vec) {
			v.drawShip(p, seat, at)
			if scene.Local.Has(seat) {
				v.drawGauges(&p.Ship, seat, at)
			}
		})
	}
}

func (v *View) hull(class rules.Class, seat int, at paint.Vec, radius, heading float64, tint paint.Color) {
	key := paint.Key{Kind: shipSprite, Variant: int(class)<<8 | seat}
	drawing := func() art.Drawing { return art.Ship(class, color.NRGBA(play.SeatColor(seat))) }
	v.figure(key, drawing, at, radius, heading, tint)
}

func (v *View) drawShip(p *rules.Player, seat int, at paint.Vec) {
	c, ship, now := &v.canvas, &p.Ship, v.motion.now
	radius, heading, color := number(ship.Class.Spec().Radius), v.motion.ships[seat].heading, seatColor(seat)
	if !p.Flying() {
		v.hull(ship.Class, seat, at, radius, heading, white.Fade(0.25))
		return
	}
	c.Glow(at, radius*2.6, color.Light(0.3))
	if ship.Overdrive > 0 {
		c.Glow(at, radius*3, paint.From(art.Tint(rules.Overdrive)).Light(0.55))
	}
	if ship.Thrusting {
		flame, length := plasma, 1.5+0.25*math.Sin(now*1.9+float64(seat))
		if ship.Slinging {
			flame, length = gold, 2*length
		}
		back := paint.Polar(-radius, heading)
		nozzle := at + back*0.8
		c.Glow(at+back*1.2, radius*1.2, flame.Light(0.8))
		c.Taper(nozzle, nozzle+paint.Scale(back, length), radius*0.55, 1, flame.Light(1), flame.Light(0.1))
		c.Taper(nozzle, nozzle+paint.Scale(back, length/1.7), radius*0.3, 1, white, white.Light(0.2))
	}
	v.hull(ship.Class, seat, at, radius, heading, white)
	if flash := v.effects.flashes[seat]; flash > 0.05 && !v.calm {
		v.hull(ship.Class, seat, at, radius, heading, white.Light(flash))
		c.Glow(at, radius*1.8, white.Light(flash*0.6))
	}

	switch {
	case ship.Protected():
		strength := min(float64(ship.Grace)/30, 0.6)
		if ship.Holding && ship.Class == rules.Bastion {
			strength = 1
		}
		glass := color.Mix(white, 0.4)
		c.Disc(at, 28, nil, paint.Stop{Radius: radius * 0.7}, paint.Stop{Radius: radius + 11, Color: glass.Light(0.4 * strength)})
		c.Arc(at, radius+11, 2, 0, 2*math.Pi, glass.Light(strength))
	case ship.Holding:
		for i := range 4 {
			out := paint.Polar(1, heading+math.Pi*(0.25+0.5*float64(i)))
			c.Taper(at+paint.Scale(out, radius+4), at+paint.Scale(out, radius+20), 5, 1, color.Light(0.9), white.Light(0.6))
		}
	}
}

// drawGauges marks the player's own ship: hull on its left, energy on its right,
// and an arrow where it aims.
func (v *View) drawGauges(ship *rules.Ship, seat int, at paint.Vec) {
	c := &v.canvas
	radius, width := number(ship.Class.Spec().Radius)+gaugeGap, max(3, 1.6*c.Pixel())
	const span = 0.72 * math.Pi
	gauge := func(side, level float64, color paint.Color) {
		start := v.layout.up() + math.Pi + side*(math.Pi-span)/2
		c.Arc(at, radius, width, start, side*span, white.Fade(0.14))
		c.Arc(at, radius, width, start, side*span*level, color.Fade(0.9))
	}
	gauge(1, hullLevel(ship), hullColor(ship, white))
	gauge(-1, energyLevel(ship), gold)

	aim := paint.Polar(1, v.motion.ships[seat].heading)
	tip := at + paint.Scale(aim, radius+20)
	for _, barb := range [...]paint.Vec{-9 + 7i, -9 - 7i} {
		c.Line(tip, tip+aim*barb, width*0.8, white.Fade(0.9))
	}
}

// drawCourse dots the path that the star alone would give a ship.
func (v *View) drawCourse(s *rules.State, ship *rules.Ship, at paint.Vec) {
	const frames, spacing = 96, 8
	pos, vel := ship.Pos, ship.Vel
	for i := 1; i <= frames; i++ {
		vel = vel.Add(s.StarPull(pos))
		pos = pos.Add(vel)
		if way := point(pos.Sub(ship.Pos)); i%spacing == 0 && paint.Len(way) > 50 {
			v.canvas.Glow(inside(at+way), max(3.5, 2*v.canvas.Pixel()), white.Light(0.8-0.65*float64(i)/frames))
		}
	}
}

func hullLevel(ship *rules.Ship) float64 {
	return min(max(float64(ship.Hull)/max(float64(ship.FullHull), 1), 0), 1)
}

func energyLevel(ship *rules.Ship) float64 {
	return min(max(float64(ship.Energy)/rules.FullEnergy, 0), 1)
}

func hullColor(ship *rules.Ship, healthy paint.Color) paint.Color {
	if hullLevel(ship) < 0.3 {
		return alarm
	}
	return healthy
}

// trail is where a ship has lately been, newest first.
type trail struct {
	points [26]paint.Vec
	length int
	// due counts down the frames until the newest point is left behind.
	due float64
}

const trailSpacing = 2

func (t *trail) follow(ship *track, elapsed float64) {
	if ship.identity == 0 || paint.Len(shortest(ship.pos-t.points[0])) > leap+12*elapsed {
		t.length = 0
	}
	// A slow display leaves several points at once, along the way that it skipped.
	from := t.points[0]
	for t.due -= elapsed; t.due <= 0; t.due += trailSpacing {
		t.points[0] = inside(ship.pos + paint.Scale(shortest(from-ship.pos), -t.due/max(elapsed, trailSpacing)))
		copy(t.points[1:], t.points[:])
		t.length = min(t.length+1, len(t.points))
	}
	t.points[0] = ship.pos
}

func (t *trail) draw(c *paint.Canvas, color paint.Color) {
	for i := 1; i < t.length; i++ {
		from := t.points[i-1]
		near, far := 1-float64(i-1)/float64(len(t.points)-1), 1-float64(i)/float64(len(t.points)-1)
		c.Taper(from, from+shortest(t.points[i]-from), 7*near, 7*far, color.Light(0.45*near), color.Light(0.45*far))
	}
}
