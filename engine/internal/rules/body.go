package rules

import "github.com/hindsight-netplay/hindsight/engine/fixed"

const (
	// PickupWait is how long a pick-up takes to come back.
	PickupWait = 20 * Second

	repairHull      = 30
	overdriveFrames = 8 * Second
	// A solid body takes this much damage for each unit of its radius.
	hullPerRadius = 4
	// bounce is the change of speed in a collision, as a share of the closing speed.
	bounce = 1700 * milli
)

// place readies a piece from the table.
func (s *State) place(b *Body) {
	b.Pos = moved(b.Pos, fixed.Vec{})
	if b.Kind.Solid() {
		b.Hull = int16(b.Kind.Radius().Floor() * hullPerRadius)
	}
	if b.Kind == Comet {
		b.Vel = s.orbit(b.Pos).Scale(3 * fixed.One / 4)
	}
}

// moveBodies flies the comets, brings pick-ups back, and lets the swelling star
// swallow what it reaches.
func (s step) moveBodies() {
	star, surface := Star(), s.Surface()
	for i := range s.Bodies {
		b := &s.Bodies[i]
		if b.Kind == Comet {
			b.Vel = b.Vel.Add(s.StarPull(b.Pos))
			b.Pos = moved(b.Pos, b.Vel)
		}
		b.Wait -= min(b.Wait, 1)
		if Near(&b.Pos, &star, surface) {
			*b = Body{}
		}
	}
}

// meetBodies applies every body that a ship is in reach of.
func (s step) meetBodies(seat int) {
	ship := &s.Players[seat].Ship
	radius := ship.Class.Spec().Radius
	for i := range s.Bodies {
		b := &s.Bodies[i]
		if b.Kind == NoBody || b.Wait > 0 || !Near(&ship.Pos, &b.Pos, FieldRange*fixed.One) {
			continue
		}
		switch {
		case b.Kind == Well || b.Kind == Fountain:
			ship.Vel = ship.Vel.Add(fieldPull(b, ship.Pos))
		case !Near(&ship.Pos, &b.Pos, radius+b.Kind.Radius()):
		case b.Kind.Solid():
			s.rebound(seat, b)
			if ship.Hull <= 0 {
				return
			}
		default:
			s.collect(seat, b)
		}
	}
}

// rebound puts a ship back on a body's surface, and turns its speed outward.
func (s step) rebound(seat int, b *Body) {
	ship := &s.Players[seat].Ship
	normal := Offset(b.Pos, ship.Pos).Angle().Vec(fixed.One)
	ship.Pos = moved(b.Pos, normal.Scale(ship.Class.Spec().Radius+b.Kind.Radius()))
	if closing := b.Vel.Sub(ship.Vel).Dot(normal); closing > 0 {
		ship.Vel = ship.Vel.Add(normal.Scale(closing.Mul(bounce)))
		s.bump(seat, nobody, closing)
	}
}

func (s step) collect(seat int, b *Body) {
	ship := &s.Players[seat].Ship
	switch b.Kind {
	case Repair:
		ship.Hull = min(ship.Hull+repairHull, ship.FullHull)
	case Battery:
		ship.Energy = FullEnergy
	default:
		ship.Overdrive = overdriveFrames
	}
	b.Wait = PickupWait
	s.emit(Collected, seat, b.Pos, int(b.Kind))
}
