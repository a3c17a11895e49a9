package pilot

import (
	"github.com/hindsight-netplay/hindsight/engine/fixed"
	"github.com/hindsight-netplay/hindsight/engine/internal/rules"
)

// hazard is something that the ship is about to meet.
type hazard struct {
	seen   bool
	frames int
	// escape is the direction that widens the miss.
	escape fixed.Vec
}

// approach looks at a thing that moves in a straight line. It is a hazard if it
// comes within clearance of the ship in the next horizon frames.
func (p *pilot) approach(pos, vel fixed.Vec, clearance fixed.Num, horizon int) hazard {
	offset, drift := rules.Offset(p.ship.Pos, pos), vel.Sub(p.ship.Vel)
	closing := -offset.Dot(drift)
	if closing <= 0 {
		return hazard{}
	}
	frames := min(closing.Div(max(drift.Dot(drift), fixed.One/4)), fixed.Int(horizon))
	miss := offset.Add(drift.Scale(frames))
	if !miss.Within(clearance) {
		return hazard{}
	}
	escape := fixed.Vec{X: -drift.Y, Y: drift.X}
	if escape.Dot(miss) > 0 {
		escape = fixed.Vec{}.Sub(escape)
	}
	return hazard{seen: true, frames: frames.Floor(), escape: escape}
}

func (h hazard) sooner(other hazard) hazard {
	if !h.seen || other.seen && other.frames < h.frames {
		return other
	}
	return h
}

// incoming returns the rival's shot that will hit first.
func (p *pilot) incoming() hazard {
	var first hazard
	for seat := range p.state.Players {
		if seat == p.seat {
			continue
		}
		for i := range p.state.Players[seat].Shots {
			shot := &p.state.Players[seat].Shots[i]
			if shot.Life > 0 && rules.Near(&p.ship.Pos, &shot.Pos, 220*fixed.One) {
				clearance := p.spec.Radius + shot.Kind.Spec().Radius + 6*fixed.One
				first = first.sooner(p.approach(shot.Pos, shot.Vel, clearance, min(int(shot.Life), 30)))
			}
		}
	}
	return first
}

// obstacle returns the solid body that the ship will run into first.
func (p *pilot) obstacle() hazard {
	var first hazard
	for i := range p.state.Bodies {
		if b := &p.state.Bodies[i]; b.Hull > 0 && rules.Near(&p.ship.Pos, &b.Pos, 170*fixed.One) {
			first = first.sooner(p.approach(b.Pos, b.Vel, p.spec.Radius+b.Kind.Radius(), 26))
		}
	}
	return first
}

// avoidStar returns the way to thrust if the ship is falling into the star. It
// swerves rather than stops, which makes a slingshot of the escape.
func (p *pilot) avoidStar() (fixed.Vec, bool) {
	out := p.ship.Pos.Sub(rules.Star())
	if p.state.SuddenDeath() {
		// The corners, which are all one point, are the last place to burn.
		return p.course(rules.Offset(p.ship.Pos, fixed.Vec{})), out.Within(p.state.Surface() + 150*fixed.One)
	}
	const clearance = (rules.StarRadius + 60) * fixed.One
	if out.Within(clearance) {
		return out, true
	}
	star := p.approach(rules.Star(), fixed.Vec{}, clearance, 75)
	if !star.seen {
		return fixed.Vec{}, false
	}
	return star.escape.Resize(2 * fixed.One).Add(out.Resize(fixed.One)), true
}
