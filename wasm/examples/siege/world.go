package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode"
)

const (
	width, height = 512, 384
	second        = 60 // frames
	waves         = 8
	seats         = 4
	fullFlame     = 100
)

// The kinds of event.
const (
	fired = iota
	struck
	slain
	dashed
	hurt
	revived
	gathered
	upgraded
	gnawed
	waveBegan
)

type frame = netcode.Frame[input]

type world struct {
	random *rand.Rand
	// darkness is the players' choice, and difficulty that for as many as began the wave.
	darkness, difficulty float64

	lantern body
	flame   int
	keepers [seats]*keeper
	enemies []enemy
	shots   []*shot
	embers  []*ember

	wave     int
	toCome   int // enemies that the wave has yet to bring
	wait     int // frames until the next of them, or the next wave
	gate     float64
	gathered float64 // embers, which count for less in a harder wave
}

type shot struct {
	body
	owner *keeper // nil for an enemy's
	spent bool
}

type ember struct {
	body
	life int
}

func start(setup netcode.Setup) world {
	w := world{
		random:   rand.New(rand.NewPCG(setup.Seed, 0)),
		darkness: []float64{0.7, 1, 1.4}[setup.Settings[0]],
		lantern:  body{pos: vec{width / 2, height / 2}, radius: 14}, flame: fullFlame, wait: 3 * second,
	}
	for seat := range w.keepers {
		w.keepers[seat] = newKeeper(seat)
		w.keepers[seat].present = seat < len(setup.Players)
	}
	w.scaleTo(len(setup.Players))
	return w
}

func (w *world) scaleTo(keepers int) { w.difficulty = w.darkness * (0.4 + 0.6*float64(keepers)) }

func (w *world) step(f *frame) {
	for _, a := range f.Arrivals {
		if !a.Back { // One who is back keeps their score.
			w.keepers[a.Seat] = newKeeper(a.Seat)
		}
		k := w.keepers[a.Seat]
		k.shield, k.fresh = 2*second, 3*second
		emit(f, revived, a.Seat, k.pos)
	}
	for seat, k := range w.keepers {
		if k.present = f.Present.Has(seat); k.present {
			k.update(w, f)
		}
	}
	w.bringEnemies(f)
	for _, e := range w.enemies {
		e.update(w, f)
		e.base().meet(w, f)
	}
	w.moveShots(f)
	w.moveEmbers(f)
	w.enemies = slices.DeleteFunc(w.enemies, func(e enemy) bool { return e.base().health <= 0 })

	switch {
	case w.flame <= 0:
		f.End(w.result(false, fmt.Sprintf("The lantern went out in wave %d", w.wave)))
	case w.wave == waves && w.calm():
		f.End(w.result(true, "You kept it lit till dawn"))
	}
}

func (w *world) result(won bool, headline string) netcode.Result {
	r := netcode.Result{Cooperative: true, Headline: headline}
	for seat, k := range w.keepers {
		if r.Scores[seat] = k.score; won && k.present {
			r.Winners |= netcode.SeatsOf(seat)
		}
	}
	return r
}

// calm reports whether it is between two waves.
func (w *world) calm() bool { return w.toCome == 0 && len(w.enemies) == 0 }

// level is that of everyone's weapon, from 0 to 5. The rest is how near the next is, from 0 to 1.
func (w *world) level() (level int, rest float64) {
	reached, rest := math.Modf(min(math.Sqrt(w.gathered/7), 5))
	return int(reached), rest
}

func (w *world) bringEnemies(f *frame) {
	if w.toCome == 0 && !w.calm() {
		w.wait = 3 * second
	}
	if w.wait--; w.wait > 0 {
		return
	}
	if w.calm() {
		w.wave++
		w.scaleTo(f.Present.Count())
		w.toCome = int(w.difficulty * float64(9+7*w.wave))
		w.flame = min(w.flame+15, fullFlame)
		emit(f, waveBegan, 0, w.lantern.pos)
	}
	if w.toCome%6 == 0 { // They come in packs.
		w.gate = 2 * math.Pi * w.random.Float64()
	}
	w.toCome--
	w.wait = int(float64(62-5*w.wave) / w.difficulty)
	way := polar(w.gate+0.3*w.random.NormFloat64(), 1)
	at := w.lantern.pos.plus(way.times(16 + min(width/2/math.Abs(way.x), height/2/math.Abs(way.y))))
	switch roll := w.random.IntN(10); {
	case w.wave%4 == 0 && w.toCome%(14+7*f.Present.Count()) == 12:
		w.enemies = append(w.enemies, newStag(at))
	case roll < 1 && w.wave >= 3:
		w.enemies = append(w.enemies, newToad(at))
	case roll < 5 && w.wave >= 2:
		w.enemies = append(w.enemies, newMoth(at))
	default:
		w.enemies = append(w.enemies, newBeetle(at))
	}
}

func (w *world) moveShots(f *frame) {
	for _, s := range w.shots {
		if s.pos = s.pos.plus(s.vel); s.owner == nil {
			if k := w.nearestKeeper(s.pos); k != nil && k.touches(&s.body) {
				s.spent = k.hurt(f)
			}
		} else if i := slices.IndexFunc(w.enemies, func(e enemy) bool { return e.base().health > 0 && e.base().touches(&s.body) }); i >= 0 {
			w.enemies[i].base().strike(w, f, s.owner, s.vel.times(0.25))
			s.spent = true
		}
	}
	w.shots = slices.DeleteFunc(w.shots, func(s *shot) bool { return s.spent || !s.inside() })
}

func (w *world) moveEmbers(f *frame) {
	const pull = 56
	for _, e := range w.embers {
		e.life--
		k := w.nearestKeeper(e.pos)
		switch {
		case k == nil || k.pos.distance(e.pos) > pull && !w.calm():
			e.steer(vec{}, 0.1)
		case !k.touches(&e.body):
			e.steer(e.pos.toward(k.pos).times(5), 0.15)
		default:
			before, _ := w.level()
			e.life, w.gathered, k.score = 0, w.gathered+1/w.difficulty, k.score+1
			emit(f, gathered, k.seat, e.pos)
			if after, _ := w.level(); after > before {
				emit(f, upgraded, 0, k.pos)
			}
		}
	}
	w.embers = slices.DeleteFunc(w.embers, func(e *ember) bool { return e.life <= 0 })
}

// nearestKeeper returns nil if none is standing.
func (w *world) nearestKeeper(to vec) (nearest *keeper) {
	for _, k := range w.keepers {
		if k.standing() && (nearest == nil || k.pos.distance(to) < nearest.pos.distance(to)) {
			nearest = k
		}
	}
	return nearest
}

func emit(f *frame, kind, seat int, at vec) {
	f.Emit(netcode.Event{Kind: kind, Seat: seat, X: netcode.ToInt[int32](at.x), Y: netcode.ToInt[int32](at.y)})
}
