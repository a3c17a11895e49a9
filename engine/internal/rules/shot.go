package rules

import "github.com/hindsight-netplay/hindsight/engine/fixed"

const (
	volleySpread = fixed.Angle(800)
	mineDrag     = fixed.One - 65*milli
	// A missile seeks ships within missileSight, and a mine those within mineSight.
	missileSight = 420 * fixed.One
	missileTurn  = 290
	mineSight    = 130 * fixed.One
	mineSteer    = 130 * milli
	// A hit pushes a ship by this share of the shot's velocity for each point of damage.
	knockback = 4 * milli
)

// fire shoots a ship's weapon, if it is ready.
func (s step) fire(seat int) {
	ship := &s.Players[seat].Ship
	spec := ship.Class.Spec()
	if ship.Reload > 0 || !ship.spend(spec.FireEnergy) {
		return
	}
	ship.Reload, ship.Grace = spec.Reload, min(ship.Grace, blinkGrace)
	s.emit(Fired+int(spec.Shot), seat, ship.Pos, 0)
	aim := ship.Heading - volleySpread/2*fixed.Angle(spec.Volley-1)
	for range spec.Volley {
		s.shoot(seat, spec.Shot, aim)
		aim += volleySpread
	}
}

// shoot adds a shot. If the player has too many, it replaces the one that is
// nearest its end.
func (s step) shoot(seat int, kind ShotKind, aim fixed.Angle) {
	p := &s.Players[seat]
	slot := &p.Shots[0]
	for i := range p.Shots {
		if p.Shots[i].Life < slot.Life {
			slot = &p.Shots[i]
		}
	}
	*slot = Shot{
		Pos:  moved(p.Ship.Pos, aim.Vec(p.Ship.Class.Spec().Radius)),
		Vel:  p.Ship.Vel.Add(aim.Vec(kind.Spec().Speed)),
		Life: kind.Spec().Life,
		Kind: kind,
	}
}

func (s step) moveShots() {
	star, surface := Star(), s.Surface()
	for seat := range s.Players {
		for i := range s.Players[seat].Shots {
			shot := &s.Players[seat].Shots[i]
			if shot.Life == 0 {
				continue
			}
			shot.Life--
			s.guide(seat, shot)
			shot.Pos = moved(shot.Pos, shot.Vel)
			if shot.Life == 0 || Near(&shot.Pos, &star, surface) || s.strikeShip(seat, shot) || s.strikeBody(seat, shot) {
				*shot = Shot{}
			}
		}
	}
}

// guide steers missiles and mines toward the nearest rival.
func (s step) guide(seat int, shot *Shot) {
	switch shot.Kind {
	case Missile:
		heading := shot.Vel.Angle()
		if rival := s.Rival(seat, shot.Pos, missileSight); rival != nil {
			turn := int16(Offset(shot.Pos, rival.Pos).Angle() - heading)
			heading += fixed.Angle(min(max(turn, -missileTurn), missileTurn))
		}
		shot.Vel = heading.Vec(Missile.Spec().Speed)
	case Mine:
		if rival := s.Rival(seat, shot.Pos, mineSight); rival != nil {
			shot.Vel = shot.Vel.Add(Offset(shot.Pos, rival.Pos).Resize(mineSteer))
		}
		shot.Vel = shot.Vel.Scale(mineDrag)
	default:
	}
}

// Rival returns the nearest ship within sight of a point that is not the seat's
// own, or nil.
func (s *State) Rival(seat int, at fixed.Vec, sight fixed.Num) *Ship {
	var nearest *Ship
	least := sight.Floor() * sight.Floor()
	for other := range s.Players {
		if p := &s.Players[other]; other != seat && p.Flying() {
			d := Offset(at, p.Ship.Pos)
			if square := d.X.Floor()*d.X.Floor() + d.Y.Floor()*d.Y.Floor(); square < least {
				nearest, least = &p.Ship, square
			}
		}
	}
	return nearest
}

func (s step) strikeShip(seat int, shot *Shot) bool {
	spec := shot.Kind.Spec()
	for other := range s.Players {
		p := &s.Players[other]
		if other == seat || !p.Flying() || !Near(&shot.Pos, &p.Ship.Pos, spec.Radius+p.Ship.Class.Spec().Radius) {
			continue
		}
		p.Ship.Vel = p.Ship.Vel.Add(shot.Vel.Scale(knockback * fixed.Num(spec.Damage)))
		s.harm(other, seat, spec.Damage)
		return true
	}
	return false
}

func (s step) strikeBody(seat int, shot *Shot) bool {
	for i := range s.Bodies {
		b := &s.Bodies[i]
		if b.Hull <= 0 || !Near(&shot.Pos, &b.Pos, b.Kind.Radius()) {
			continue
		}
		s.emit(Chipped, seat, shot.Pos, 0)
		if b.Hull -= shot.Kind.Spec().Damage; b.Hull <= 0 {
			s.emit(Shattered, seat, b.Pos, b.Kind.Radius().Floor())
			*b = Body{}
		}
		return true
	}
	return false
}
