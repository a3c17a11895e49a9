package rules

import "github.com/hindsight-netplay/hindsight/engine/fixed"

// Budget is what a fleet may cost. Points left over thicken its hulls.
const Budget = 12

// FullEnergy is what every ship's battery holds.
const FullEnergy = 1000

// Class is a kind of ship.
type Class uint8

// The classes.
const (
	Swift Class = iota
	Lancer
	Sapper
	Harrier
	Bastion
	Classes = iota
)

// ShipSpec is what the ships of one class share.
type ShipSpec struct {
	Cost                     int
	Hull                     int16
	Radius, Thrust, TopSpeed fixed.Num
	// Turn is the angle turned in a frame, and Charge the energy gained.
	Turn   fixed.Angle
	Charge int16

	// The weapon fires Volley shots at once.
	Shot       ShotKind
	Volley     int
	Reload     uint8
	FireEnergy int16

	// A special with no Recharge is held, and costs its energy every frame.
	Recharge      uint8
	SpecialEnergy int16
}

// milli is about a thousandth.
const milli = fixed.One / 1000

var shipSpecs = [Classes]ShipSpec{
	Swift: {
		Cost: 2, Hull: 61, Radius: 18 * fixed.One, Thrust: 130 * milli, TopSpeed: 5000 * milli, Turn: 900, Charge: 4,
		Shot: Bolt, Volley: 1, Reload: 10, FireEnergy: 70, Recharge: 70, SpecialEnergy: 300,
	},
	Lancer: {
		Cost: 3, Hull: 112, Radius: 20 * fixed.One, Thrust: 85 * milli, TopSpeed: 3800 * milli, Turn: 760, Charge: 5,
		Shot: Slug, Volley: 1, Reload: 52, FireEnergy: 220, SpecialEnergy: 2,
	},
	Sapper: {
		Cost: 3, Hull: 114, Radius: 21 * fixed.One, Thrust: 110 * milli, TopSpeed: 4300 * milli, Turn: 780, Charge: 4,
		Shot: Pellet, Volley: 5, Reload: 46, FireEnergy: 260, Recharge: 60, SpecialEnergy: 280,
	},
	Harrier: {
		Cost: 4, Hull: 132, Radius: 22 * fixed.One, Thrust: 90 * milli, TopSpeed: 3900 * milli, Turn: 680, Charge: 4,
		Shot: Missile, Volley: 1, Reload: 40, FireEnergy: 190, Recharge: 100, SpecialEnergy: 350,
	},
	Bastion: {
		Cost: 5, Hull: 180, Radius: 27 * fixed.One, Thrust: 70 * milli, TopSpeed: 3100 * milli, Turn: 540, Charge: 4,
		Shot: Shell, Volley: 1, Reload: 62, FireEnergy: 320, SpecialEnergy: 20,
	},
}

// Spec returns the figures of the class.
func (c Class) Spec() *ShipSpec { return &shipSpecs[c%Classes] }

// ShotKind is a kind of projectile.
type ShotKind uint16

// The kinds of projectile.
const (
	Bolt ShotKind = iota
	Slug
	Pellet
	Missile
	Shell
	Mine
	ShotKinds = iota
)

// ShotSpec is what the shots of one kind share.
type ShotSpec struct {
	Speed, Radius fixed.Num
	Life          uint16
	Damage        int16
}

var shotSpecs = [ShotKinds]ShotSpec{
	Bolt:    {Speed: 10 * fixed.One, Radius: 4 * fixed.One, Life: 38, Damage: 5},
	Slug:    {Speed: 17 * fixed.One, Radius: 4 * fixed.One, Life: 42, Damage: 24},
	Pellet:  {Speed: 9 * fixed.One, Radius: 4 * fixed.One, Life: 32, Damage: 5},
	Missile: {Speed: 6 * fixed.One, Radius: 6 * fixed.One, Life: 100, Damage: 19},
	Shell:   {Speed: 8 * fixed.One, Radius: 10 * fixed.One, Life: 62, Damage: 25},
	Mine:    {Speed: 1 * fixed.One, Radius: 26 * fixed.One, Life: 12 * Second, Damage: 22},
}

// Spec returns the figures of the kind.
func (k ShotKind) Spec() *ShotSpec { return &shotSpecs[k%ShotKinds] }

// BodyKind is a kind of piece. Less one, it is an index into the table's kinds.
type BodyKind uint8

// The kinds of piece: solid ones, fields, then pick-ups.
const (
	NoBody BodyKind = iota
	Asteroid
	Boulder
	Comet
	Well
	Fountain
	Repair
	Battery
	Overdrive
	BodyKinds = iota
)

// Solid reports whether the kind stops ships and shots.
func (k BodyKind) Solid() bool { return k >= Asteroid && k <= Comet }

// Pickup reports whether a ship collects the kind by touching it.
func (k BodyKind) Pickup() bool { return k >= Repair && k <= Overdrive }

var bodyRadii = [BodyKinds]int{
	Asteroid: 40, Boulder: 25, Comet: 18, Well: 30, Fountain: 30, Repair: 18, Battery: 18, Overdrive: 18,
}

// Radius returns the size of the kind.
func (k BodyKind) Radius() fixed.Num { return fixed.Int(bodyRadii[k%BodyKinds]) }
