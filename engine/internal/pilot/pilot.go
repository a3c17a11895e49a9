package pilot

import (
	"github.com/hindsight-netplay/hindsight/engine/fixed"
	"github.com/hindsight-netplay/hindsight/engine/internal/rules"
	"github.com/hindsight-netplay/hindsight/netcode"
)

// skill is how well a pilot flies.
type skill struct {
	// wobble is the most that its aim is off.
	wobble int
	// alert is the share of the time that it watches for shots, and eager the
	// share that it is willing to fire, in percent.
	alert, eager int
}

var skills = [...]skill{
	{wobble: 9 * degree, alert: 15, eager: 40},
	{wobble: 5 * degree, alert: 55, eager: 70},
	{wobble: 2 * degree, alert: 100, eager: 100},
}

const (
	degree = 182
	// moodFrames is how long a pilot keeps one error of aim and one state of mind.
	moodFrames = 24
)

// pilot is one seat's view of one frame.
type pilot struct {
	state *rules.State
	seat  int
	ship  *rules.Ship
	spec  *rules.ShipSpec

	// rival is the nearest other ship, or nil. It lies at offset, distance away.
	rival    *rules.Ship
	offset   fixed.Vec
	distance fixed.Num
	// threat is the shot that will hit soonest, if the pilot has noticed one.
	threat hazard
}

// Fly returns what the computer presses in a seat.
func Fly(state *rules.State, seat int) rules.Input {
	if seat < 0 || seat >= len(state.Players) || !state.Players[seat].Flying() {
		return rules.Input{}
	}
	ship := &state.Players[seat].Ship
	p := pilot{state: state, seat: seat, ship: ship, spec: ship.Class.Spec()}
	skill := skills[int(state.Skill)%len(skills)]
	mood := fixed.Rand(state.Seed + uint64((int(state.Frame)+5*seat)/moodFrames*netcode.MaxPlayers+seat))
	wobble := fixed.Angle(mood.IntN(2*skill.wobble) - skill.wobble)
	eager := mood.IntN(100) < skill.eager
	if mood.IntN(100) < skill.alert {
		p.threat = p.incoming()
	}

	var aim fixed.Angle
	if p.rival = state.Rival(seat, ship.Pos, rules.Width*fixed.One); p.rival != nil {
		p.offset = rules.Offset(ship.Pos, p.rival.Pos)
		p.distance = p.offset.Len()
		aim = p.lead() + wobble
	}
	in := p.navigate(aim)
	if eager && p.canHit(aim) {
		in.Buttons |= rules.Fire
	}
	if p.wantsSpecial(aim) {
		in.Buttons |= rules.Special
	}
	return in
}

// navigate steers by the most pressing concern.
func (p *pilot) navigate(aim fixed.Angle) rules.Input {
	if away, ok := p.avoidStar(); ok {
		return p.head(away.Angle(), true)
	}
	if rock := p.obstacle(); rock.seen {
		in := p.head(rock.escape.Angle(), true)
		in.Buttons |= rules.Brake
		return in
	}
	if p.threat.seen && !p.parries() {
		return p.head(p.threat.escape.Angle(), true)
	}
	if prize := p.prize(); prize != nil {
		return p.travel(rules.Offset(p.ship.Pos, prize.Pos))
	}
	switch {
	case p.rival == nil:
		return rules.Input{Buttons: rules.Brake}
	case p.distance > p.reach():
		return p.travel(p.offset)
	}
	in := p.head(aim, p.distance > p.reach()/2)
	// Braking near the star is the way to fall into it.
	if p.distance < p.reach()/2 && !p.ship.Vel.Within(p.spec.TopSpeed/2) && !p.ship.Pos.Sub(rules.Star()).Within(250*fixed.One) {
		in.Buttons |= rules.Brake
	}
	return in
}

// head turns toward a heading, and if asked, thrusts once it is near.
func (p *pilot) head(heading fixed.Angle, thrust bool) rules.Input {
	var in rules.Input
	switch turn, slack := int(int16(heading-p.ship.Heading)), int(p.spec.Turn/2); {
	case turn > slack:
		in.Turn = 1
	case turn < -slack:
		in.Turn = -1
	}
	if thrust && p.faces(heading, 55*degree) {
		in.Buttons = rules.Thrust
	}
	return in
}

func (p *pilot) travel(offset fixed.Vec) rules.Input { return p.head(p.course(offset).Angle(), true) }

// course returns the way to thrust so as to fly along an offset, and cancel any
// drift across it.
func (p *pilot) course(offset fixed.Vec) fixed.Vec {
	return offset.Resize(p.spec.TopSpeed * 3 / 2).Sub(p.ship.Vel)
}

func (p *pilot) faces(heading fixed.Angle, within int) bool {
	off := int(int16(heading - p.ship.Heading))
	return -within < off && off < within
}

// prize returns a pick-up that is close by and worth having, or nil.
func (p *pilot) prize() *rules.Body {
	for i := range p.state.Bodies {
		b := &p.state.Bodies[i]
		if !b.Kind.Pickup() || b.Wait > 0 || !rules.Near(&p.ship.Pos, &b.Pos, 240*fixed.One) {
			continue
		}
		if b.Kind == rules.Overdrive ||
			b.Kind == rules.Repair && p.ship.Hull < p.ship.FullHull-30 ||
			b.Kind == rules.Battery && p.ship.Energy < rules.FullEnergy/5 {
			return b
		}
	}
	return nil
}
