package main

import (
	"math"
)

const (
	fullHearts = 3
	dashRest   = 70
	dashFrames = 12
	// A fallen keeper is up again after so long, or much sooner with a friend near.
	downFrames  = 8 * second
	reviveRange = 30
)

// A keeper is a player.
type keeper struct {
	body
	seat    int
	present bool
	facing  vec
	hearts  int
	score   int32
	// These count frames down.
	reload, dash, shield, down, fresh int
}

// newKeeper returns one beside the lantern.
func newKeeper(seat int) *keeper {
	at := vec{width / 2, height / 2}.plus(polar(math.Pi/2*float64(seat+1), 44))
	return &keeper{body: body{pos: at, radius: 6}, seat: seat, facing: vec{1, 0}, hearts: fullHearts}
}

func (k *keeper) standing() bool { return k.present && k.down == 0 }
func (k *keeper) dashing() bool  { return k.dash > dashRest-dashFrames }

func (k *keeper) update(w *world, f *frame) {
	k.reload, k.dash, k.shield, k.fresh = max(k.reload-1, 0), max(k.dash-1, 0), max(k.shield-1, 0), max(k.fresh-1, 0)
	if k.down > 0 {
		k.recover(w, f)
		return
	}
	if w.calm() {
		k.hearts = fullHearts
	}
	in := f.Inputs[k.seat]
	k.walk(fromTilt(in.Move), in.Dash, f)
	if aim := fromTilt(in.Aim); aim != (vec{}) {
		k.facing = polar(aim.angle(), 1)
		k.shoot(w, f)
	}
}

func (k *keeper) walk(way vec, dash bool, f *frame) {
	if way != (vec{}) {
		k.facing = polar(way.angle(), 1)
	}
	if dash && k.dash == 0 {
		k.dash, k.vel = dashRest, k.facing.times(6.5)
		emit(f, dashed, k.seat, k.pos)
	}
	if k.dashing() {
		k.steer(k.vel, 0)
	} else {
		k.steer(way.times(2.1), 0.3)
	}
	k.pos = vec{max(8, min(k.pos.x, width-8)), max(8, min(k.pos.y, height-8))}
}

func (k *keeper) shoot(w *world, f *frame) {
	if k.reload > 0 {
		return
	}
	level, _ := w.level()
	k.reload = 13 - 2*((level+1)/2)
	for i, n := 0, 1+level/2; i < n; i++ {
		way := polar(k.facing.angle()+0.13*(float64(i)-float64(n-1)/2)+0.02*w.random.NormFloat64(), 1)
		w.shots = append(w.shots, &shot{body: body{pos: k.pos.plus(way.times(6)), vel: way.times(6), radius: 3}, owner: k})
	}
	emit(f, fired, k.seat, k.pos)
}

// hurt reports whether the blow landed.
func (k *keeper) hurt(f *frame) bool {
	if k.shield > 0 || k.dashing() {
		return false
	}
	if k.hearts, k.shield = k.hearts-1, 3*second/2; k.hearts == 0 {
		k.down, k.vel = downFrames, vec{}
	}
	emit(f, hurt, k.seat, k.pos)
	return true
}

func (k *keeper) recover(w *world, f *frame) {
	pace := 1
	if friend := w.nearestKeeper(k.pos); w.calm() || friend != nil && friend.pos.distance(k.pos) < reviveRange {
		pace = 8
	}
	if k.down = max(k.down-pace, 0); k.down == 0 {
		k.hearts, k.shield = fullHearts, 2*second
		emit(f, revived, k.seat, k.pos)
	}
}
