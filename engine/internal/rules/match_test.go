package rules

import (
	"testing"

	"github.com/hindsight-netplay/hindsight/engine/fixed"
	"github.com/hindsight-netplay/hindsight/netcode"
)

func TestCountdownAllowsOnlyTurning(t *testing.T) {
	m := newMatch(Config{Fleets: [][]Class{{Swift}, {Swift}}, Gravity: fixed.One / 10, Duration: Second})
	before := m.Players[0]
	m.Inputs[0] = Input{Turn: 1, Buttons: 0xff}
	m.run(Countdown)
	expect(t, "turned", m.ship(0).Heading != before.Ship.Heading, true)
	expect(t, "position", m.ship(0).Pos, before.Ship.Pos)
	expect(t, "shots", m.Players[0].Shots, before.Shots)
}

func TestIdleShipKeepsItsOrbit(t *testing.T) {
	m := newMatch(Config{Fleets: [][]Class{{Swift}, {Swift}}, Gravity: fixed.One / 10, Duration: 120 * Second})
	for range 120 {
		m.run(Second)
		if r := m.ship(0).Pos.Sub(Star()).Len().Floor(); r < SpawnOrbit-10 || r > SpawnOrbit+10 {
			t.Fatalf("the orbit's radius is %d at frame %d", r, m.Number)
		}
	}
}

func TestSparePointsThickenHulls(t *testing.T) {
	m := newMatch(Config{Fleets: [][]Class{{Harrier, Harrier, Harrier}, {Harrier}}})
	expect(t, "hull in a full fleet", m.ship(0).Hull, Harrier.Spec().Hull)
	expect(t, "a lone ship has the hull of three", m.ship(1).Hull >= 3*Harrier.Spec().Hull, true)
}

func TestNextShipEntersAndTheLastFleetWins(t *testing.T) {
	m := shootingRange(Lancer)
	m.ship(0).Hull = 1
	m.press(1, Fire, Second/2)
	expect(t, "kills", m.Players[1].Kills, 1)
	m.until(t, entryWait, m.Players[0].Flying)
	expect(t, "class", m.ship(0).Class, Swift)
	expect(t, "protected", m.ship(0).Protected(), true)
	expect(t, "decided", m.decided(), false)

	m.ship(0).Pos = Star()
	m.until(t, 5*Second, m.decided)
	expect(t, "winners", m.Winners, netcode.SeatsOf(1))
	expect(t, "kills after a loss to the star", m.Players[1].Kills, 1)
}

func TestAbsentPlayerGetsTheSameShipsBack(t *testing.T) {
	m := newMatch(Config{Fleets: [][]Class{{Swift}, {Lancer, Sapper}, {Swift}}, Gravity: fixed.One / 10, Duration: 120 * Second})
	m.run(10 * Second)
	m.ship(1).Hull = 7
	before := m.Players[1]
	m.Present = netcode.SeatsOf(0, 2)
	m.ship(0).Pos, m.ship(0).Vel = before.Ship.Pos, fixed.Vec{}
	m.press(0, Fire, Second/2)
	m.ship(0).Pos, m.ship(0).Vel = Spawn(0), m.orbit(Spawn(0))
	m.run(3 * Patience)
	expect(t, "ship while away", *m.ship(1), before.Ship)

	m.Present = netcode.SeatsOf(0, 1, 2)
	m.run(1)
	expect(t, "flying", m.Players[1].Flying(), true)
	expect(t, "protected", m.ship(1).Protected(), true)
	expect(t, "hull", m.ship(1).Hull, 7)
	expect(t, "fleet", m.Players[1].Fleet, before.Fleet)
}

func TestAbsentPlayerCannotHoldUpTheEnd(t *testing.T) {
	m := shootingRange(Swift)
	m.Present = netcode.SeatsOf(1)
	m.run(Patience - 1)
	expect(t, "decided early", m.decided(), false)
	m.run(1)
	expect(t, "winners", m.Winners, netcode.SeatsOf(1))
}

func TestSuddenDeathKeepsALead(t *testing.T) {
	m := newMatch(Config{Fleets: [][]Class{{Harrier, Harrier, Harrier}, {Harrier, Harrier, Harrier}}, Gravity: fixed.One / 10, Duration: Second})
	m.Players[0].Lost = 1
	m.until(t, Countdown+2*Second, m.SuddenDeath)
	expect(t, "hull with one in reserve", m.ship(0).Hull, 2*Harrier.Spec().Hull)
	expect(t, "hull with two in reserve", m.ship(1).Hull, 3*Harrier.Spec().Hull)
	m.until(t, novaFrames, m.decided)
	expect(t, "winners", m.Winners, netcode.SeatsOf(1))
}

func TestNowhereIsSafeFromSuddenDeath(t *testing.T) {
	m := shootingRange(Bastion)
	m.NovaAt, m.Inputs[0].Buttons = m.State.Frame, Special
	m.ship(0).Pos, m.ship(1).Pos = at(0, 0), at(Width-60, 0)
	m.until(t, novaFrames+5*Second, m.decided)
}
