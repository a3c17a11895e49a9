package view

import (
	"math"
	"slices"

	"github.com/hindsight-netplay/hindsight/engine/internal/art"
	"github.com/hindsight-netplay/hindsight/engine/internal/paint"
	"github.com/hindsight-netplay/hindsight/engine/internal/rules"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

const maxParticles = 500

// effects is everything that events leave behind.
type effects struct {
	random    chance
	particles []particle
	trails    [netcode.MaxPlayers]trail
	// flashes lights up each ship that was hit, and shake is how far the arena
	// is thrown. Both die away.
	flashes [netcode.MaxPlayers]float64
	shake   float64
	// losses are the latest ships lost, oldest first.
	losses []loss
}

// loss is a ship that a seat lost to another, or to -1.
type loss struct {
	seat, by int
	at       float64
}

type shape int

const (
	spark shape = iota // a streak along its velocity
	puff               // a glow that swells
	flash              // a puff that is left out for those who want no flashing
	shard              // a tumbling splinter
	ring               // a circle that grows to its size
	halo               // a circle that shrinks from its size
)

type particle struct {
	shape     shape
	pos, vel  paint.Vec
	size      float64
	age, life float64
	color     paint.Color
}

func (e *effects) update(scene *ui.Scene[rules.State], m *motion) {
	drag, decay := math.Pow(0.95, m.elapsed), math.Pow(0.85, m.elapsed)
	for i := range e.particles {
		p := &e.particles[i]
		p.pos, p.vel, p.age = p.pos+paint.Scale(p.vel, m.elapsed), paint.Scale(p.vel, drag), p.age+m.elapsed
	}
	e.particles = slices.DeleteFunc(e.particles, func(p particle) bool { return p.age >= p.life })
	e.losses = slices.DeleteFunc(e.losses, func(l loss) bool { return m.now-l.at > lossFrames })
	e.shake *= decay
	for seat := range e.trails {
		e.flashes[seat] *= decay
		e.trails[seat].follow(&m.ships[seat], m.elapsed)
	}
	for _, event := range scene.Events {
		e.show(event, scene.Local, m)
	}
}

func (e *effects) add(s shape, at, vel paint.Vec, size, life float64, color paint.Color) {
	if len(e.particles) < maxParticles {
		e.particles = append(e.particles, particle{shape: s, pos: at, vel: vel, size: size, life: life, color: color})
	}
}

// scatter throws out particles of about the given speed, size and life.
func (e *effects) scatter(count int, s shape, at paint.Vec, speed, size, life float64, color paint.Color) {
	for range count {
		e.add(s, at, e.random.burst(speed/4, speed), size*e.random.between(0.6, 1.2), life*e.random.between(0.5, 1.2), color)
	}
}

// show starts the effect of an event.
func (e *effects) show(event netcode.Event, local netcode.Seats, m *motion) {
	at, color := complex(float64(event.X), float64(event.Y)), seatColor(event.Seat)
	ship := &m.ships[event.Seat]
	// What happens to a ship shows where the ship is drawn.
	onShip := at
	if ship.identity != 0 {
		onShip = ship.pos
	}
	jolt := func(own, other float64) {
		if local.Has(event.Seat) {
			other = own
		}
		e.shake = max(e.shake, other)
	}
	switch event.Kind {
	case rules.Entered:
		e.add(halo, onShip, ship.vel, 150, 30, color)
		e.add(flash, onShip, 0, 90, 24, color)
	case rules.Hit:
		e.flashes[event.Seat] = 1
		e.scatter(3+min(int(event.Value), 30)/2, spark, onShip, 6, 2.4, 24, gold)
		jolt(2.5, 0)
	case rules.Deflected:
		e.add(ring, onShip, ship.vel, 55, 14, white)
	case rules.Bumped, rules.Chipped:
		e.scatter(4, spark, at, 3.5, 2, 18, slate)
	case rules.Destroyed:
		e.explode(at, color)
		e.losses = append(e.losses[max(len(e.losses)-2, 0):], loss{event.Seat, int(event.Value), m.now})
		jolt(7, 3)
	case rules.Shattered:
		e.scatter(6, puff, at, 2, float64(event.Value)*1.5, 45, slate.Fade(0.3))
		e.scatter(16, shard, at, 4.5, float64(event.Value)/4, 70, paint.From(art.Tint(rules.Asteroid)))
	case rules.Collected:
		tint := paint.From(art.Tint(rules.BodyKind(event.Value)))
		e.add(ring, at, 0, 70, 24, tint)
		e.scatter(12, spark, at, 4, 2.4, 30, tint)
	case rules.Slung:
		e.scatter(8, spark, onShip, 3, 2.4, 30, gold)
	case rules.Blinked:
		e.add(halo, at, 0, 55, 18, color)
		for i := range 10 {
			along := float64(i) / 10
			e.add(puff, inside(at+paint.Polar(along*rules.BlinkRange, ship.heading)), 0, 24, 10+14*along, color)
		}
	case rules.Pulsed:
		e.add(ring, onShip, 0, rules.PulseRange, 20, color)
		e.add(ring, onShip, 0, rules.PulseRange*0.7, 26, color.Fade(0.6))
	case rules.Nova:
		e.add(ring, at, 0, 900, 70, gold)
		jolt(6, 6)
	default:
		if event.Kind >= rules.Fired {
			e.add(flash, onShip+paint.Polar(28, ship.heading), ship.vel, 24, 6, color.Mix(white, 0.5))
		}
	}
}

func (e *effects) explode(at paint.Vec, color paint.Color) {
	e.add(flash, at, 0, 150, 16, white)
	e.add(ring, at, 0, 170, 38, color.Mix(white, 0.3))
	e.scatter(9, puff, at, 5.5, 44, 56, ember.Mix(color, 0.25))
	e.scatter(4, puff, at, 3.5, 32, 34, gold)
	e.scatter(34, spark, at, 11, 3, 50, color.Mix(gold, 0.5))
	e.scatter(10, shard, at, 5, 7, 95, color)
}

func (e *effects) draw(c *paint.Canvas, calm bool) {
	for i := range e.particles {
		p := &e.particles[i]
		left := 1 - p.age/p.life
		switch p.shape {
		case spark:
			c.Taper(p.pos, p.pos-p.vel*3.5, p.size, p.size/3, p.color.Mix(white, left/2).Light(1.5*left), paint.Color{})
		case puff, flash:
			if p.shape == puff || !calm {
				c.Glow(p.pos, p.size*(1.2-0.6*left*left), p.color.Light(left*left))
			}
		case shard:
			edge := paint.Polar(p.size, p.life+p.age*(p.size-6)/9)
			c.Taper(p.pos-edge, p.pos+edge, p.size, 1, p.color.Fade(2*left), p.color.Mix(white, 0.4).Fade(2*left))
		case ring:
			radius := p.size * (1 - left*left*left)
			c.Disc(p.pos, 48, nil, paint.Stop{Radius: max(radius-26, 0)}, paint.Stop{Radius: radius, Color: p.color.Light(0.3 * left)})
			c.Arc(p.pos, radius, 1+3*left, 0, 2*math.Pi, p.color.Light(left))
		case halo:
			c.Arc(p.pos, p.size*left*left, 3, 0, 2*math.Pi, p.color.Light(1.2-left))
		}
	}
}
