package main

import (
	"fmt"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/play"
)

// view has what is only for show. It is no part of the state, so it may use the clock and
// any randomness.
type view struct {
	music  *music
	sparks []spark
	shaken time.Time

	screen *ebiten.Image
	offset vec
	blend  float64
}

type spark struct {
	from, way vec
	paint     color.RGBA
	born      time.Time
}

const sparkLife = 400 * time.Millisecond

func (v *view) draw(screen *ebiten.Image, scene *ui.Scene[world]) {
	w := scene.State
	v.music.follow(w)
	for _, e := range scene.Events {
		v.show(e, scene.Local)
	}
	v.screen, v.blend, v.offset = screen, scene.Blend, vec{}
	v.stamp(ground, vec{width / 2, height / 2}, 2, 0, white)
	if time.Since(v.shaken) < 150*time.Millisecond && !play.ReducedMotion() {
		v.offset = polar(2*math.Pi*rand.Float64(), 2.5)
	}

	flame := max(float64(w.flame), 0) / fullFlame
	v.stamp(glow, w.lantern.pos, 1.5+3.5*flame+0.08*math.Sin(float64(scene.Frame)/7), 0, gold)
	v.stamp(lanternSprite, w.lantern.pos, 3, 0, white)
	v.bar(w.lantern.pos.plus(vec{0, 21}), 36, flame, gold)
	for _, e := range w.embers {
		if e.life > 2*second || e.life%16 < 10 {
			v.stamp(emberSprite, v.at(&e.body), 2, 0, white)
		}
	}
	for _, e := range w.enemies {
		v.drawEnemy(e)
	}
	for _, k := range w.keepers {
		if k.present {
			v.drawKeeper(k)
		}
		if k.present && (w.calm() || k.fresh > 0) {
			v.drawName(k, scene)
		}
	}
	for _, s := range w.shots {
		if s.owner == nil {
			v.stamp(ballSprite, v.at(&s.body), 3, 0, venom)
		} else {
			v.stamp(ballSprite, v.at(&s.body), 2, s.vel.angle(), play.SeatColor(s.owner.seat))
		}
	}
	v.sparks = slices.DeleteFunc(v.sparks, func(s spark) bool { return time.Since(s.born) > sparkLife })
	for _, s := range v.sparks {
		left := 1 - time.Since(s.born).Seconds()/sparkLife.Seconds()
		v.stamp(dot, s.from.plus(s.way.times(1-left*left)), 1+2*left, 0, s.paint)
	}
	v.offset = vec{}
	v.drawStatus(w)
}

func (v *view) show(e netcode.Event, local netcode.Seats) {
	burst := func(count int, reach float64, paint color.RGBA) {
		for range count {
			way := polar(2*math.Pi*rand.Float64(), reach*(0.3+rand.Float64()))
			v.sparks = append(v.sparks, spark{vec{float64(e.X), float64(e.Y)}, way, paint, time.Now()})
		}
	}
	switch e.Kind {
	case struck:
		burst(2, 10, white)
	case slain:
		burst(10, 18, palette['p'])
	case dashed, revived:
		burst(10, 16, play.SeatColor(e.Seat))
	case upgraded:
		burst(40, 60, gold)
	case hurt, gnawed:
		burst(12, 24, red)
	}
	if e.Kind == gnawed || e.Kind == hurt && local.Has(e.Seat) {
		v.shaken = time.Now()
	}
}

func (v *view) drawEnemy(e enemy) {
	c := e.base()
	picture, scale := beetleSprite, 2.0
	switch e.(type) {
	case *moth:
		picture = mothSprite
	case *toad:
		picture = toadSprite
	case *stag:
		picture, scale = stagSprite, 4
	}
	paint := white
	if c.flash > 0 {
		paint, scale = red, scale*1.15
	}
	v.stamp(picture, v.at(&c.body), scale, c.vel.angle()+0.12*math.Sin(float64(c.age)/3), paint)
}

func (v *view) drawKeeper(k *keeper) {
	at, paint := v.at(&k.body), play.SeatColor(k.seat)
	if k.down > 0 {
		v.stamp(glow, at, 1.2, 0, paint)
		v.stamp(keeperSprite, at, 2, math.Pi/2, palette['+'])
		v.bar(at.plus(vec{0, -14}), 20, 1-float64(k.down)/downFrames, paint)
		return
	}
	if k.dash == 0 {
		v.stamp(glow, at, 0.7, 0, paint)
	}
	if k.shield%12 < 8 {
		v.stamp(keeperSprite, at, 2, 0, paint)
	}
	v.stamp(dot, at.plus(k.facing.times(13)), 3, 0, white)
	for i := range k.hearts {
		v.stamp(heartSprite, at.plus(vec{float64(6*i - 6), -13}), 1, 0, white)
	}
}

func (v *view) drawName(k *keeper, scene *ui.Scene[world]) {
	name := scene.Names[k.seat]
	if scene.Local == netcode.SeatsOf(k.seat) {
		name = "YOU"
	}
	v.write(name, v.at(&k.body).plus(vec{0, 18}), 1, play.SeatColor(k.seat))
}

func (v *view) drawStatus(w *world) {
	level, rest := w.level()
	v.write(fmt.Sprintf("WAVE %d/%d", max(w.wave, 1), waves), vec{42, 12}, 1, white)
	v.write(fmt.Sprint("POWER ", level+1), vec{124, 12}, 1, gold)
	v.bar(vec{184, 12}, 56, rest, gold)
	switch {
	case w.wave == 0:
		v.write("KEEP THE LANTERN LIT", vec{width / 2, 70}, 2, white)
		v.write("Gather embers for power. Stand by the fallen to raise them.", vec{width / 2, 96}, 1, gold)
	case w.calm() && w.wave < waves:
		v.write(fmt.Sprintf("WAVE %d IS COMING", w.wave+1), vec{width / 2, 70}, 2, white)
	}
}

// at is where a body was between the last two frames, which is smooth on any display.
func (v *view) at(b *body) vec { return b.pos.minus(b.vel.times(1 - v.blend)) }

// stamp draws a picture around a point.
func (v *view) stamp(picture *ebiten.Image, at vec, scale, angle float64, paint color.RGBA) {
	var op ebiten.DrawImageOptions
	size := picture.Bounds().Size()
	op.GeoM.Translate(-float64(size.X)/2, -float64(size.Y)/2)
	op.GeoM.Scale(scale, scale)
	op.GeoM.Rotate(angle)
	op.GeoM.Translate(at.x+v.offset.x, at.y+v.offset.y)
	op.ColorScale.ScaleWithColor(paint)
	v.screen.DrawImage(picture, &op)
}

func (v *view) write(text string, at vec, scale float64, paint color.RGBA) {
	v.stamp(label(text), at.plus(vec{scale, scale}), scale, 0, shadow)
	v.stamp(label(text), at, scale, 0, paint)
}

func (v *view) bar(at vec, length int, filled float64, paint color.RGBA) {
	for x := 0; x < length; x += 4 {
		if float64(x) >= filled*float64(length) {
			paint = shadow
		}
		v.stamp(dot, at.plus(vec{float64(x - length/2 + 2), 0}), 4, 0, paint)
	}
}
