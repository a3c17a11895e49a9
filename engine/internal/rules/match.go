package rules

import (
	"math"

	"github.com/hindsight-netplay/hindsight/engine/fixed"
	"github.com/hindsight-netplay/hindsight/netcode"
)

const (
	// Countdown is the frame on which ships are let go.
	Countdown = 3 * Second
	// Patience is how long a match stays open for an absent player who is the
	// only rival left.
	Patience = 10 * Second

	// spareArmour is the hull that a point left over buys, in percent of what it
	// would buy as a ship. It is over 100 because a ship also brings a full battery.
	spareArmour = 108

	entryWait   = 2 * Second
	entryGrace  = 2 * Second
	outroFrames = 2 * Second
)

// Config is what a match starts from.
type Config struct {
	Seed uint64
	// Fleets has a fleet for each seat. Ships past MaxFleet are left out, as
	// are Bodies past MaxBodies.
	Fleets [][]Class
	// Bodies need only a Kind and a Pos.
	Bodies []Body
	// Duration is the number of frames from the countdown to sudden death.
	Duration int32
	Gravity  fixed.Num
	Skill    uint8
}

// Start returns the state before frame 0.
func Start(c Config) State {
	s := State{Seed: c.Seed, NovaAt: Countdown + c.Duration, Gravity: c.Gravity, Skill: c.Skill}
	copy(s.Bodies[:], c.Bodies)
	for i := range s.Bodies {
		s.place(&s.Bodies[i])
	}
	// Seats are spread evenly, from a point that changes with the match.
	random := fixed.Rand(c.Seed)
	first := random.IntN(Spawns)
	for seat, fleet := range c.Fleets {
		p := &s.Players[seat]
		p.Size = uint8(copy(p.Fleet[:], fleet))
		cost := 0
		for _, class := range p.Fleet[:p.Size] {
			cost += class.Spec().Cost
		}
		p.Armour = int16(100 + spareArmour*(Budget-cost)/max(cost, 1))
		s.launch(p, Spawn(first+seat*Spawns/len(c.Fleets)))
	}
	return s
}

// Step advances the match by one frame.
func Step(state *State, frame *netcode.Frame[Input]) {
	s := step{state, frame}
	s.Frame = int32(frame.Number) + 1
	s.takeAttendance()
	if s.Frame <= Countdown {
		s.countDown()
		return
	}
	if s.Frame == s.NovaAt+1 && s.Outro == 0 {
		s.beginSuddenDeath()
	}
	s.moveBodies()
	for seat := range s.Players {
		if s.Players[seat].Flying() {
			s.fly(seat, s.input(seat))
		}
	}
	s.collideShips()
	s.moveShots()
	for seat := range s.Players {
		s.burn(seat)
		s.replace(seat)
	}
	s.judge()
}

func (s step) input(seat int) Input {
	if seat < len(s.frame.Inputs) {
		return s.frame.Inputs[seat]
	}
	return Input{}
}

// takeAttendance lifts an absent player's ship out of play, and puts it back as
// it was when they return.
func (s step) takeAttendance() {
	for seat := range s.Players {
		switch p := &s.Players[seat]; {
		case p.Beaten():
		case !s.frame.Present.Has(seat):
			p.Away = min(p.Away, math.MaxUint16-1) + 1
		case p.Away > 0:
			p.Away = 0
			if p.Flying() {
				p.Ship.Grace = entryGrace
				s.emit(Entered, seat, p.Ship.Pos, 0)
			}
		}
	}
}

// countDown lets ships turn on the spot, so that players can find their own.
func (s step) countDown() {
	switch {
	case s.Frame == Countdown:
		s.emit(Started, 0, Star(), 0)
	case s.Frame%Second == 1:
		s.emit(Counted, 0, Star(), 0)
	}
	for seat := range s.Players {
		if p := &s.Players[seat]; p.Flying() {
			p.Ship.steer(s.input(seat).Turn)
		}
	}
}

// launch puts the player's next ship into orbit.
func (s *State) launch(p *Player, at fixed.Vec) {
	class, vel := p.Fleet[p.Lost%MaxFleet], s.orbit(at)
	p.Wait = 0
	p.Ship = Ship{
		Pos: at, Vel: vel, Heading: vel.Angle(), Class: class,
		Hull: p.hull(class), FullHull: p.hull(class), Energy: FullEnergy, Grace: entryGrace,
	}
}

func (p *Player) hull(c Class) int16 { return int16(int(c.Spec().Hull) * int(p.Armour) / 100) }

// replace brings in the player's next ship once it is due.
func (s step) replace(seat int) {
	p := &s.Players[seat]
	if p.Beaten() || p.Ship.Hull > 0 || p.Away > 0 {
		return
	}
	if p.Wait > 0 {
		p.Wait--
		return
	}
	s.enter(seat)
}

// enter launches a ship at the spawn point that is farthest from any other.
func (s step) enter(seat int) {
	best, bestRoom := Spawn(seat), fixed.Num(0)
	for i := range Spawns {
		at, room := Spawn(seat+i), fixed.Int(Width)
		for other := range s.Players {
			if p := &s.Players[other]; p.Ship.Hull > 0 {
				room = min(room, Offset(at, p.Ship.Pos).Len())
			}
		}
		if room > bestRoom {
			best, bestRoom = at, room
		}
	}
	s.launch(&s.Players[seat], best)
	s.emit(Entered, seat, best, 0)
}

// beginSuddenDeath makes each player's ship their last. The reserves are added
// to its hull, so that a lead is kept.
func (s step) beginSuddenDeath() {
	s.emit(Nova, 0, Star(), 0)
	for seat := range s.Players {
		p := &s.Players[seat]
		if p.Beaten() {
			continue
		}
		if p.Ship.Hull <= 0 {
			s.enter(seat)
		}
		for i := int(p.Lost) + 1; i < min(int(p.Size), MaxFleet); i++ {
			p.Ship.Hull += p.hull(p.Fleet[i])
		}
		p.Ship.FullHull = max(p.Ship.FullHull, p.Ship.Hull)
		p.Size = p.Lost + 1
	}
}

// judge decides the match when at most one fleet is left in it, and ends it
// once the last explosion has been seen.
func (s step) judge() {
	if s.Outro == 0 {
		var left netcode.Seats
		for seat := range s.Players {
			if p := &s.Players[seat]; !p.Beaten() && p.Away < Patience {
				left |= 1 << seat
			}
		}
		if left.Count() > 1 {
			return
		}
		s.Winners = left
		s.emit(Decided, 0, Star(), 0)
	}
	if s.Outro++; s.Outro >= outroFrames {
		result := netcode.Result{Winners: s.Winners}
		for seat := range s.Players {
			result.Scores[seat] = int32(s.Players[seat].Kills)
		}
		s.frame.End(result)
	}
}
