package rules

import "github.com/hindsight-netplay/hindsight/engine/fixed"

const (
	// A turn starts slowly for this many frames, so that a tap aims finely.
	fineTurnFrames = 4

	// In the corona an engine is slingBoost times as strong, may go as many times
	// as fast, and feeds the battery.
	slingBoost  = 2
	slingCharge = 10

	// A ship above its top speed keeps this much of its speed each frame.
	overspeedDrag = fixed.One - 6*milli
	brakeDrag     = fixed.One - 30*milli
	// speedLimit keeps ships from passing through things between two frames.
	speedLimit = 12 * fixed.One

	starBurn = 2
	// Collisions hurt above a closing speed of safeSpeed.
	safeSpeed = 3 * fixed.One / 2
)

// fly moves one ship as its player asks.
func (s step) fly(seat int, in Input) {
	ship := &s.Players[seat].Ship
	ship.tick()
	ship.steer(in.Turn)
	s.propel(seat, in.Buttons)
	ship.Vel = ship.Vel.Add(s.StarPull(ship.Pos))
	s.meetBodies(seat)
	if ship.Hull <= 0 {
		return
	}
	s.useSpecial(seat, in.Buttons.has(Special))
	if in.Buttons.has(Fire) {
		s.fire(seat)
	}
	if !ship.Vel.Within(speedLimit) {
		ship.Vel = ship.Vel.Resize(speedLimit)
	}
	ship.Pos = moved(ship.Pos, ship.Vel)
}

// tick runs the ship's timers and charges its battery.
func (ship *Ship) tick() {
	haste := uint8(1)
	if ship.Overdrive > 0 {
		ship.Overdrive--
		haste++
	}
	ship.charge(ship.Class.Spec().Charge * int16(haste))
	if ship.Holding && ship.Class == Lancer {
		haste++
	}
	ship.Reload -= min(ship.Reload, haste)
	ship.Recharge -= min(ship.Recharge, 1)
	ship.Grace -= min(ship.Grace, 1)
}

func (ship *Ship) charge(energy int16) { ship.Energy = min(ship.Energy+energy, FullEnergy) }

// spend takes energy from the battery, if it holds enough.
func (ship *Ship) spend(energy int16) bool {
	if ship.Energy < energy {
		return false
	}
	ship.Energy -= energy
	return true
}

func (ship *Ship) steer(turn int8) {
	if turn == 0 {
		ship.Turning = 0
		return
	}
	rate := ship.Class.Spec().Turn
	if ship.Turning < fineTurnFrames {
		ship.Turning++
		rate /= 2
	}
	if turn < 0 {
		rate = -rate
	}
	ship.Heading += rate
}

// propel applies the engine and the brake. The engine alone can't pass the top
// speed, but gravity can, and that extra speed fades only slowly.
func (s step) propel(seat int, buttons Buttons) {
	ship := &s.Players[seat].Ship
	thrust, top := ship.Class.Spec().Thrust, ship.Class.Spec().TopSpeed
	ship.Thrusting = buttons.has(Thrust)
	slinging := ship.Thrusting && ship.Pos.Sub(Star()).Within(s.Surface()+CoronaDepth*fixed.One)
	if slinging {
		if !ship.Slinging {
			s.emit(Slung, seat, ship.Pos, 0)
		}
		thrust, top = thrust*slingBoost, top*slingBoost
		ship.charge(slingCharge)
	}
	ship.Slinging = slinging

	switch {
	case buttons.has(Brake):
		ship.Vel = ship.Vel.Scale(brakeDrag)
	case !ship.Vel.Within(top):
		ship.Vel = ship.Vel.Scale(overspeedDrag)
	}
	if ship.Thrusting {
		vel := ship.Vel.Add(ship.Heading.Vec(thrust))
		if !vel.Within(top) {
			vel = vel.Resize(min(vel.Len(), max(top, ship.Vel.Len())))
		}
		ship.Vel = vel
	}
}

// collideShips bounces ships off each other.
func (s step) collideShips() {
	for i := range s.Players {
		for j := range i {
			if !s.Players[i].Flying() || !s.Players[j].Flying() {
				continue
			}
			a, b := &s.Players[i].Ship, &s.Players[j].Ship
			reach := a.Class.Spec().Radius + b.Class.Spec().Radius
			if !Near(&a.Pos, &b.Pos, reach) {
				continue
			}
			normal := Offset(b.Pos, a.Pos).Resize(fixed.One)
			if closing := b.Vel.Sub(a.Vel).Dot(normal); closing > 0 {
				// The least kick parts two ships that gravity presses together.
				kick := normal.Scale(max(closing, fixed.One/2))
				a.Vel, b.Vel = a.Vel.Add(kick), b.Vel.Sub(kick)
				s.bump(i, j, closing)
				s.bump(j, i, closing)
			}
		}
	}
}

// bump is a collision at the given closing speed, with a seat or with nobody.
func (s step) bump(seat, with int, closing fixed.Num) {
	if closing > safeSpeed {
		s.emit(Bumped, seat, s.Players[seat].Ship.Pos, 0)
		s.harm(seat, with, int16(closing.Floor()))
	}
}

// burn harms a ship that is inside the star. No shield helps, and in sudden
// death neither does being absent: that is what ends every match.
func (s step) burn(seat int) {
	p := &s.Players[seat]
	if p.Ship.Hull <= 0 || s.Outro > 0 || !p.Ship.Pos.Sub(Star()).Within(s.Surface()) {
		return
	}
	damage := int16(starBurn)
	if !s.SuddenDeath() {
		if p.Away > 0 {
			return
		}
		damage /= 2
	}
	if s.Frame%10 == 0 {
		s.emit(Hit, seat, p.Ship.Pos, int(damage))
	}
	s.damage(seat, damage)
}

// nobody stands for the arena where a seat is expected.
const nobody = -1

// Protected reports whether shots and collisions leave the ship unharmed.
func (ship *Ship) Protected() bool { return ship.Grace > 0 || ship.Holding && ship.Class == Bastion }

// harm is an attack on a ship, which may be protected from it.
func (s step) harm(seat, by int, damage int16) {
	ship := &s.Players[seat].Ship
	if ship.Protected() || s.Outro > 0 {
		s.emit(Deflected, seat, ship.Pos, 0)
		return
	}
	if by != nobody {
		ship.Attacker = uint8(by + 1)
	}
	s.emit(Hit, seat, ship.Pos, int(damage))
	s.damage(seat, damage)
}

// damage takes hull from a ship. Whoever hit it last gets the credit for its
// loss, so that driving a rival into the star counts.
func (s step) damage(seat int, damage int16) {
	p := &s.Players[seat]
	if p.Ship.Hull -= damage; p.Ship.Hull > 0 {
		return
	}
	by := int(p.Ship.Attacker) - 1
	if by != nobody && by < len(s.Players) {
		s.Players[by].Kills++
	}
	s.emit(Destroyed, seat, p.Ship.Pos, by)
	p.Ship = Ship{Pos: p.Ship.Pos}
	p.Lost++
	p.Wait = entryWait
}
