package rules

import (
	"testing"

	"github.com/hindsight-netplay/hindsight/engine/fixed"
)

func TestEveryWeaponCostsEnergyAndHits(t *testing.T) {
	for class := range Class(Classes) {
		m, spec := shootingRange(class), class.Spec()
		m.press(0, Fire, 1)
		expect(t, "energy", m.ship(0).Energy, FullEnergy-spec.FireEnergy)
		m.run(Second)
		if damage, each := m.damage(1), spec.Shot.Spec().Damage; damage < each || damage > each*int16(spec.Volley) {
			t.Errorf("class %d did %d damage", class, damage)
		}
		expect(t, "damage to the shooter", m.damage(0), 0)
	}
}

func TestEmptyBatteryPowersNothing(t *testing.T) {
	for class := range Class(Classes) {
		m, idle := shootingRange(class), shootingRange(class)
		m.ship(0).Energy, idle.ship(0).Energy = 0, 0
		m.press(0, Fire|Special, 5)
		idle.run(5)
		expect(t, "state", m.State == idle.State, true)
	}
}

func TestShotsAndShipsCrossTheEdge(t *testing.T) {
	m := shootingRange(Lancer)
	m.ship(0).Heading, m.ship(1).Pos = fixed.HalfTurn, at(Width-100, 100)
	m.press(0, Fire, Second/2)
	expect(t, "damage", m.damage(1), Slug.Spec().Damage)
	m.ship(0).Vel = at(0, -2)
	m.run(Second)
	expect(t, "position", m.ship(0).Pos, at(100, Height-20))
}

func TestMissileHomes(t *testing.T) {
	m := shootingRange(Harrier)
	m.ship(0).Heading = fixed.QuarterTurn / 3
	m.press(0, Fire, 1)
	m.run(Second)
	expect(t, "damage", m.damage(1), Missile.Spec().Damage)
}

func TestBlinkPassesThroughRock(t *testing.T) {
	m := shootingRange(Swift, Body{Kind: Asteroid, Pos: at(100, 200)})
	m.ship(0).Heading = fixed.QuarterTurn
	m.press(0, Special, 10)
	expect(t, "position", m.ship(0).Pos, at(100, 100+BlinkRange))
	expect(t, "damage", m.damage(0), 0)
}

func TestAnchorStopsAShipAndSpeedsItsReload(t *testing.T) {
	m := shootingRange(Lancer)
	m.ship(0).Vel = at(0, 3)
	m.press(0, Special, Second)
	expect(t, "velocity", m.ship(0).Vel, fixed.Vec{})
	m.press(0, Special|Fire, 11)
	expect(t, "reload", m.ship(0).Reload, Lancer.Spec().Reload-20)
}

func TestMineCreepsUpOnARival(t *testing.T) {
	m := shootingRange(Sapper)
	m.press(0, Special, 1)
	m.run(3 * Second)
	expect(t, "damage from afar", m.damage(1), 0)
	m.ship(1).Pos = at(60, 210)
	m.run(2 * Second)
	expect(t, "damage", m.damage(1), Mine.Spec().Damage)
}

func TestPulseClearsShotsAndThrowsShips(t *testing.T) {
	m := shootingRange(Harrier)
	m.ship(1).Pos = at(230, 100)
	m.press(1, Fire, 2)
	m.press(0, Special, Second/2)
	expect(t, "damage to the Harrier", m.damage(0), 0)
	expect(t, "damage to its rival", m.damage(1), pulseDamage)
	expect(t, "thrown back", m.ship(1).Vel.X > 4*fixed.One, true)
}

func TestShieldLastsAsLongAsTheBattery(t *testing.T) {
	m := shootingRange(Swift)
	m.Inputs[0].Buttons = Fire
	m.press(1, Special, Second)
	expect(t, "damage behind the shield", m.damage(1), 0)
	m.press(1, Special, Second)
	expect(t, "harmed on an empty battery", m.damage(1) > 0, true)
}

func TestRockGivesCoverUntilItShatters(t *testing.T) {
	m := shootingRange(Lancer, Body{Kind: Boulder, Pos: at(200, 100)})
	m.Inputs[0].Buttons = Fire
	m.until(t, 10*Second, func() bool { return m.Bodies[0].Kind == NoBody })
	expect(t, "damage behind the rock", m.damage(1), 0)
	m.until(t, 2*Second, func() bool { return m.damage(1) > 0 })
}

func TestCollisionsBounceAndHurt(t *testing.T) {
	for name, m := range map[string]*match{
		"rock": shootingRange(Swift, Body{Kind: Boulder, Pos: at(200, 100)}),
		"ship": shootingRange(Swift),
	} {
		m.ship(0).Vel = at(4, 0)
		m.run(Second)
		expect(t, name+": stopped", m.ship(0).Vel.X <= 0, true)
		expect(t, name+": damage", m.damage(0), 4)
	}
}

func TestPickupsWorkAndComeBack(t *testing.T) {
	for kind, worked := range map[BodyKind]func(*Ship) bool{
		Repair:    func(s *Ship) bool { return s.Hull == 1+repairHull },
		Battery:   func(s *Ship) bool { return s.Energy == FullEnergy },
		Overdrive: func(s *Ship) bool { return s.Overdrive > 0 },
	} {
		m := shootingRange(Swift, Body{Kind: kind, Pos: at(110, 100)})
		m.ship(0).Hull, m.ship(0).Energy = 1, 0
		m.run(2)
		expect(t, "effect", worked(m.ship(0)), true)
		m.ship(0).Pos = at(100, 400)
		m.run(PickupWait - 2)
		expect(t, "wait", m.Bodies[0].Wait, 1)
	}
}

func TestWellPullsAndFountainPushes(t *testing.T) {
	well, fountain := shootingRange(Swift, Body{Kind: Well, Pos: at(100, 200)}), shootingRange(Swift, Body{Kind: Fountain, Pos: at(100, 200)})
	well.run(10)
	fountain.run(10)
	expect(t, "pulled", well.ship(0).Vel.Y > 0, true)
	expect(t, "pushed", fountain.ship(0).Vel.Y < 0, true)
	expect(t, "velocity out of range", well.ship(1).Vel, fixed.Vec{})
}

func TestOnlyASlingshotBeatsTopSpeed(t *testing.T) {
	speedAlong := func(y int) fixed.Num {
		m := shootingRange(Swift)
		m.Gravity, m.ship(0).Pos, m.ship(1).Pos = 1, at(400, y), at(100, 800)
		m.press(0, Thrust, 100)
		return m.ship(0).Vel.Len()
	}
	top := Swift.Spec().TopSpeed
	if open, past := speedAlong(100), speedAlong(Height/2-100); open > top+fixed.One/100 || past < top*3/2 {
		t.Errorf("top speed is %d: reached %d in the open, and %d past the star", top, open, past)
	}
}
