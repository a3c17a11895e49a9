package rules

import "github.com/hindsight-netplay/hindsight/engine/fixed"

const (
	// BlinkRange is how far a Swift jumps.
	BlinkRange = 190
	// PulseRange is how far a Harrier's shock wave reaches.
	PulseRange = 150

	blinkGrace  = Second / 4
	anchorDrag  = fixed.One * 4 / 5
	pulseKick   = 5 * fixed.One
	pulseDamage = 12
	// holdReserve is the energy needed to raise a shield or an anchor, so that
	// neither flickers on an empty battery.
	holdReserve = 150
)

// useSpecial works a ship's special, whether or not its button is down.
func (s step) useSpecial(seat int, pressed bool) {
	ship := &s.Players[seat].Ship
	spec := ship.Class.Spec()
	if spec.Recharge == 0 {
		s.hold(seat, pressed)
		return
	}
	if !pressed || ship.Recharge > 0 || !ship.spend(spec.SpecialEnergy) {
		return
	}
	ship.Recharge = spec.Recharge
	switch ship.Class {
	case Swift:
		s.emit(Blinked, seat, ship.Pos, 0)
		ship.Pos = moved(ship.Pos, ship.Heading.Vec(BlinkRange*fixed.One))
		ship.Grace = max(ship.Grace, blinkGrace)
	case Sapper:
		s.emit(Mined, seat, ship.Pos, 0)
		s.shoot(seat, Mine, ship.Heading+fixed.HalfTurn)
	default:
		s.pulse(seat)
	}
}

// hold keeps a Lancer's anchor or a Bastion's shield up.
func (s step) hold(seat int, pressed bool) {
	ship := &s.Players[seat].Ship
	was := ship.Holding
	ship.Holding = pressed && (was || ship.Energy >= holdReserve) && ship.spend(ship.Class.Spec().SpecialEnergy)
	if !ship.Holding {
		return
	}
	event := Shielded
	if ship.Class == Lancer {
		event = Anchored
		ship.Vel = ship.Vel.Scale(anchorDrag)
	}
	if !was {
		s.emit(event, seat, ship.Pos, 0)
	}
}

// pulse wipes out rivals' shots nearby, and throws their ships back.
func (s step) pulse(seat int) {
	at := &s.Players[seat].Ship.Pos
	s.emit(Pulsed, seat, *at, 0)
	for other := range s.Players {
		if other == seat {
			continue
		}
		p := &s.Players[other]
		for i := range p.Shots {
			if Near(at, &p.Shots[i].Pos, PulseRange*fixed.One) {
				p.Shots[i] = Shot{}
			}
		}
		if p.Flying() && Near(at, &p.Ship.Pos, PulseRange*fixed.One) {
			p.Ship.Vel = p.Ship.Vel.Add(Offset(*at, p.Ship.Pos).Resize(pulseKick))
			s.harm(other, seat, pulseDamage)
		}
	}
}
