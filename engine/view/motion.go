package view

import (
	"math"

	"github.com/hindsight-netplay/hindsight/engine/fixed"
	"github.com/hindsight-netplay/hindsight/engine/internal/paint"
	"github.com/hindsight-netplay/hindsight/engine/internal/rules"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

const (
	// easeFrames is how long it takes for two thirds of a correction to show.
	easeFrames = 6
	// Anything that moves more than leap in a frame, or is corrected by more
	// than snap, has jumped on purpose, and is not eased.
	leap = 40
	snap = 150
)

// motion works out where to draw things: between two frames, and after a
// rollback, between where they seemed to be and where they are.
//
// Its clock is the match's, so everything stands still in a pause, and keeps
// pace with a replay at any speed.
type motion struct {
	started bool
	seed    uint64
	// now is the time shown, and elapsed that since the last scene, in frames.
	now, elapsed float64
	// fading is how much of each correction is still hidden after that time.
	fading    float64
	blend     float64
	corrected bool

	ships [netcode.MaxPlayers]track
	shots [netcode.MaxPlayers][rules.MaxShots]track
}

// track is one thing as it is drawn.
type track struct {
	// identity tells one ship or shot from the next in its place. It is 0 for none.
	identity      int
	pos, vel      paint.Vec
	heading, spin float64
	// lag and twist are how far pos and heading are from the truth.
	lag   paint.Vec
	twist float64
}

// pose is one thing at one frame.
type pose struct {
	identity int
	pos      fixed.Vec
	heading  fixed.Angle
}

func shipPose(p *rules.Player) pose {
	if p.Ship.Hull <= 0 {
		return pose{}
	}
	return pose{1 + int(p.Lost), p.Ship.Pos, p.Ship.Heading}
}

// shotPose identifies a shot by the frame on which it runs out.
func shotPose(s *rules.State, shot *rules.Shot) pose {
	if shot.Life == 0 {
		return pose{}
	}
	return pose{identity: int(s.Frame) + int(shot.Life), pos: shot.Pos}
}

func shownTime(scene *ui.Scene[rules.State]) float64 { return float64(scene.Frame) + scene.Blend }

// follows reports whether a scene carries on from the last, rather than being
// from another match or another part of a replay.
func (m *motion) follows(scene *ui.Scene[rules.State]) bool {
	return m.started && m.seed == scene.State.Seed && math.Abs(shownTime(scene)-m.now) < 2*rules.Second
}

func (m *motion) update(scene *ui.Scene[rules.State]) {
	now := shownTime(scene)
	if m.started {
		m.elapsed = max(now-m.now, 0)
	}
	m.started, m.seed, m.now = true, scene.State.Seed, now
	m.fading, m.blend, m.corrected = math.Exp(-m.elapsed/easeFrames), scene.Blend, scene.Corrected

	for seat := range m.ships {
		before, after := &scene.Previous.Players[seat], &scene.State.Players[seat]
		m.move(&m.ships[seat], shipPose(before), shipPose(after))
		for i := range m.shots[seat] {
			m.move(&m.shots[seat][i], shotPose(scene.Previous, &before.Shots[i]), shotPose(scene.State, &after.Shots[i]))
		}
	}
}

func (m *motion) move(t *track, before, after pose) {
	last := *t
	*t = track{identity: after.identity}
	if after.identity == 0 {
		return
	}
	if step := point(rules.Offset(before.pos, after.pos)); before.identity == after.identity && paint.Len(step) < leap {
		t.vel, t.spin = step, shortestTurn(radians(after.heading-before.heading))
	}
	pos, heading := point(after.pos)-paint.Scale(t.vel, 1-m.blend), radians(after.heading)-t.spin*(1-m.blend)

	if last.identity == t.identity {
		t.lag, t.twist = last.lag, last.twist
		if m.corrected {
			// Carry on from where it would be drawn had the prediction held.
			t.lag = shortest(last.pos + paint.Scale(last.vel, m.elapsed) - pos)
			t.twist = shortestTurn(last.heading + last.spin*m.elapsed - heading)
		}
		if paint.Len(t.lag) > snap {
			t.lag, t.twist = 0, 0
		}
		t.lag, t.twist = paint.Scale(t.lag, m.fading), t.twist*m.fading
	}
	t.pos, t.heading = inside(pos+t.lag), heading+t.twist
}

func shortestTurn(radians float64) float64 { return fold(radians, 2*math.Pi) }

// shortest returns the shortest form of an offset in the wrapping arena.
func shortest(d paint.Vec) paint.Vec {
	return complex(fold(real(d), rules.Width), fold(imag(d), rules.Height))
}

func fold(x, period float64) float64 { return x - period*math.Floor(x/period+0.5) }

// inside wraps a point into the arena.
func inside(p paint.Vec) paint.Vec {
	middle := point(rules.Star())
	return middle + shortest(p-middle)
}

// copies calls draw for each place where a thing of some radius shows: more than
// once if it lies across an edge.
func copies(at paint.Vec, radius float64, draw func(at paint.Vec)) {
	beyond := func(x, size float64) float64 {
		switch {
		case x < radius:
			return size
		case x > size-radius:
			return -size
		}
		return 0
	}
	dx, dy := beyond(real(at), rules.Width), beyond(imag(at), rules.Height)
	draw(at)
	if dx != 0 {
		draw(at + complex(dx, 0))
	}
	if dy != 0 {
		draw(at + complex(0, dy))
	}
	if dx != 0 && dy != 0 {
		draw(at + complex(dx, dy))
	}
}
