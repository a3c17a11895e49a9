package view

import (
	"image"
	"math"

	"github.com/hindsight-netplay/hindsight/engine/internal/art"
	"github.com/hindsight-netplay/hindsight/engine/internal/paint"
	"github.com/hindsight-netplay/hindsight/engine/internal/rules"
)

// figure draws a drawing with the given radius. Its sprite has some detail to
// spare, so that it stays sharp at any angle.
func (v *View) figure(key paint.Key, drawing func() art.Drawing, at paint.Vec, radius, heading float64, color paint.Color) {
	const detail = 1.5
	reach := radius * art.Extent
	key.Size = min(int(2*reach/v.canvas.Pixel()*detail)+1, paint.MaxSprite)
	sprite := v.canvas.Sprite(key, func() *image.RGBA { return paint.Rasterize(key.Size, drawing()) })
	v.canvas.Draw(sprite, at, paint.Polar(reach, heading), color)
}

func (v *View) drawBodies(s *rules.State) {
	for i := range s.Bodies {
		if b := &s.Bodies[i]; b.Kind != rules.NoBody {
			at := point(b.Pos) - paint.Scale(point(b.Vel), 1-v.motion.blend)
			copies(at, rules.FieldRange, func(at paint.Vec) { v.drawBody(b, i, at) })
		}
	}
}

func (v *View) drawBody(b *rules.Body, index int, at paint.Vec) {
	c, now := &v.canvas, v.motion.now
	if v.calm {
		now = 0
	}
	tint, radius := paint.From(art.Tint(b.Kind)), number(b.Kind.Radius())
	heading := float64(index) + now/float64(300-index%2*700)
	switch {
	case b.Kind == rules.Comet:
		tail := at - point(rules.Star())
		tail = paint.Scale(tail, 1/max(paint.Len(tail), 1))
		for i := range 7 {
			c.Glow(at+paint.Scale(tail, float64(i)*13), 36-float64(i)*2, tint.Light(0.3-0.04*float64(i)))
		}
	case b.Kind == rules.Well || b.Kind == rules.Fountain:
		v.drawField(at, tint, now, b.Kind == rules.Well)
		heading = now / 45
	case b.Kind.Pickup() && b.Wait > 0:
		c.Arc(at, radius*0.7, 1.5, 0, 2*math.Pi, tint.Light(0.12))
		c.Arc(at, radius*0.7, 2, v.layout.up(), 2*math.Pi*max(1-float64(b.Wait)/rules.PickupWait, 0), tint.Light(0.35))
		return
	case b.Kind.Pickup():
		c.Glow(at, radius*2.4, tint.Light(0.3+0.1*math.Sin(now/14)))
		heading = v.layout.up()
	}
	v.figure(paint.Key{Kind: bodySprite, Variant: int(b.Kind)}, func() art.Drawing { return art.Body(b.Kind) }, at, radius, heading, white)
}

// drawField shows a field's reach, by rings that move the way it pushes.
func (v *View) drawField(at paint.Vec, tint paint.Color, now float64, inward bool) {
	const rings = 3
	for i := range rings {
		_, out := math.Modf(now/240 + float64(i)/rings)
		if inward {
			out = 1 - out
		}
		v.canvas.Arc(at, 25+out*(rules.FieldRange-25), 1.5, 0, 2*math.Pi, tint.Light(0.3*(1-out)*min(8*out, 1)))
	}
	v.canvas.Glow(at, 70, tint.Light(0.5))
}

func (v *View) drawShots(s *rules.State) {
	for seat := range s.Players {
		color := seatColor(seat)
		for i := range s.Players[seat].Shots {
			if shot := &s.Players[seat].Shots[i]; shot.Life > 0 {
				copies(v.motion.shots[seat][i].pos, 40, func(at paint.Vec) { v.drawShot(shot, at, color) })
			}
		}
	}
}

func (v *View) drawShot(shot *rules.Shot, at paint.Vec, color paint.Color) {
	c, vel := &v.canvas, point(shot.Vel)
	age := float64(shot.Kind.Spec().Life) - float64(shot.Life)
	strength := min(float64(shot.Life)/6, 1)
	hot := color.Mix(white, 0.7).Fade(strength)
	// On a small screen shots are drawn larger than they are, to be seen at all.
	bold := max(1, 0.6*c.Pixel())
	streak := func(frames, width float64) {
		tail := at - paint.Scale(vel, min(frames, max(age, 0.5)))
		c.Taper(at, tail, width*bold, 1, color.Light(strength), paint.Color{})
		c.Taper(at, (at+tail)/2, width*bold/2, 1, hot, paint.Color{})
		c.Glow(at, 3*width*bold, color.Light(0.7*strength))
	}
	switch shot.Kind {
	case rules.Slug:
		streak(8, 5.5)
	case rules.Pellet:
		streak(2, 4)
	case rules.Missile:
		ahead := paint.Scale(vel, 1/max(paint.Len(vel), 0.1))
		c.Taper(at, at-paint.Scale(ahead, min(48, 4*age)), 5, 1, color.Light(0.7*strength), paint.Color{})
		c.Glow(at-ahead*8, 14, gold.Light(0.8*strength))
		c.Taper(at-ahead*7, at+ahead*9, 8*bold, 1.5, color.Fade(strength), hot)
	case rules.Shell:
		streak(5, 10)
		c.Glow(at, 13, white.Light(strength))
		c.Arc(at, 7, 2.5, 0, 2*math.Pi, hot)
	case rules.Mine:
		c.Glow(at, 26, color.Light((0.4+0.15*math.Sin(age/8))*strength))
		for spike := range 3 {
			ray := paint.Polar(13, age/40+float64(spike)*math.Pi/3)
			c.Line(at-ray, at+ray, 2.2*bold, color.Fade(strength))
		}
		c.Arc(at, 5, 5, 0, 2*math.Pi, hot)
		c.Arc(at, number(shot.Kind.Spec().Radius), 1, 0, 2*math.Pi, color.Light(0.3*strength))
	default:
		streak(3, 4.5)
	}
}
