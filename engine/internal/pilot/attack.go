package pilot

import (
	"github.com/hindsight-netplay/hindsight/engine/fixed"
	"github.com/hindsight-netplay/hindsight/engine/internal/rules"
)

// reach returns the distance from which the ship's weapon is worth firing.
func (p *pilot) reach() fixed.Num {
	shot := p.spec.Shot.Spec()
	return shot.Speed * fixed.Num(shot.Life) * 4 / 5
}

// lead returns the heading on which a shot meets the rival, if neither turns.
func (p *pilot) lead() fixed.Angle {
	drift := p.rival.Vel.Sub(p.ship.Vel)
	if p.spec.Shot == rules.Missile {
		drift = p.rival.Vel.Scale(fixed.One / 3)
	}
	// The second guess at the time of flight is close enough.
	speed := p.spec.Shot.Spec().Speed
	meeting := p.offset.Add(drift.Scale(p.distance.Div(speed)))
	return p.offset.Add(drift.Scale(meeting.Len().Div(speed))).Angle()
}

// canHit reports whether a shot fired now is worth its energy.
func (p *pilot) canHit(aim fixed.Angle) bool {
	if p.rival == nil || p.distance > p.reach() || p.rival.Grace > rules.Second/2 {
		return false
	}
	if p.spec.Shot == rules.Missile {
		return p.faces(aim, 30*degree)
	}
	// A ship 100 away covers about 14 degrees on either side of its middle.
	return p.faces(aim, 2*degree+1400*degree/max(p.distance.Floor(), 50))
}

// parries reports whether the ship's special answers a shot better than dodging.
func (p *pilot) parries() bool {
	class := p.ship.Class
	return (class == rules.Bastion || class == rules.Harrier) && p.ship.Recharge == 0 && p.ship.Energy > rules.FullEnergy/3
}

func (p *pilot) wantsSpecial(aim fixed.Angle) bool {
	imminent := p.threat.seen && p.threat.frames < 10
	near := func(distance int) bool { return p.rival != nil && p.distance < fixed.Int(distance) }
	switch p.ship.Class {
	case rules.Swift:
		chasing := p.rival != nil && !near(450) && p.faces(aim, 20*degree) && p.ship.Energy == rules.FullEnergy
		landing := p.ship.Pos.Add(p.ship.Heading.Vec(rules.BlinkRange * fixed.One))
		return (imminent || chasing) && !rules.Offset(landing, rules.Star()).Within(p.state.Surface()+90*fixed.One)
	case rules.Lancer:
		sniping := p.rival != nil && !near(250) && p.distance < p.reach() && p.faces(aim, 15*degree)
		return sniping && !p.threat.seen && !p.state.SuddenDeath() && p.ship.Energy > rules.FullEnergy/3
	case rules.Sapper:
		return near(260) && !p.faces(aim, 80*degree)
	case rules.Harrier:
		return imminent || near(rules.PulseRange*2/3)
	default:
		return imminent
	}
}
