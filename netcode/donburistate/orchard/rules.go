package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/events"
	dmath "github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"
	"github.com/yohamta/donburi/filter"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/donburistate"
	"github.com/hindsight-netplay/hindsight/wasm/play"
)

const (
	width, height, ground = 320, 240, 220
	matchFrames           = 45 * 60
)

// State is a donburi world, and what is simpler to keep beside it.
type State struct {
	World donburi.World
	Rand  *rand.Rand
}

// A Kind is a row of a table that every machine has. Entities point to it.
type Kind struct {
	Worth  int32
	Sprite *ebiten.Image
}

var (
	kinds       = []Kind{{1, disc(5, 0xd5, 0x3e, 0x30)}, {3, disc(4, 0xf0, 0xd0, 0x42)}, {-2, disc(6, 0x7a, 0x5c, 0x3e)}}
	rottenApple = &kinds[2]
)

type (
	pickerData struct {
		Seat  int
		Score int32
	}
	fruitData struct{ Kind *Kind }
	// A timer moves an entity, or ends an effect.
	timerData struct {
		Frame, Frames int
		Ease          func(float64) float64
	}
	catch struct{ Picker, Fruit *donburi.Entry }
)

var (
	Picker = donburi.NewComponentType[pickerData]()
	Fruit  = donburi.NewComponentType[fruitData]()
	// These come and go with what players press, so their archetypes first appear in frames that are rolled back.
	Falling = donburi.NewComponentType[timerData]()
	Jumping = donburi.NewComponentType[timerData]()
	Queasy  = donburi.NewComponentType[timerData]()
	Worn    = donburi.NewTag("Worn")

	Caught = events.NewEventType[catch]()

	hanging = donburi.NewQuery(filter.And(filter.Contains(Fruit), filter.Not(filter.Or(filter.Contains(Falling), filter.Contains(Worn)))))
)

var game = donburistate.Adapt(netcode.Game[State, play.Pad]{
	ID: "orchard/1", Title: "Orchard", MaxPlayers: 4, Start: start, Step: step, Computer: pilot,
	Types:     []any{(*rand.PCG)(nil)},
	Constants: []any{kinds, drop, arc, Caught, onCatch, hanging},
})

func drop(t float64) float64 { return t * t }
func arc(t float64) float64  { return 4 * t * (1 - t) }

func at(e *donburi.Entry) *dmath.Vec2 { return &transform.Transform.Get(e).LocalPosition }

// all lets a loop add and remove components, which one over a query must not.
func all[T any](w donburi.World, c *donburi.ComponentType[T]) []*donburi.Entry {
	return slices.Collect(c.Iter(w))
}

func start(setup netcode.Setup) State {
	w := donburi.NewWorld()
	for seat := range setup.Players {
		e := w.Entry(w.Create(Picker, transform.Transform))
		Picker.Get(e).Seat, *at(e) = seat, dmath.NewVec2(float64(width*(seat+1)/(len(setup.Players)+1)), ground)
	}
	Caught.Subscribe(w, onCatch)
	return State{w, rand.New(rand.NewPCG(setup.Seed, 0))}
}

func step(s *State, f *netcode.Frame[play.Pad]) {
	w := s.World
	if hanging.Count(w) < 12 && f.Number%15 == 0 {
		e := w.Entry(w.Create(Fruit, transform.Transform))
		Fruit.Get(e).Kind, *at(e) = &kinds[s.Rand.IntN(len(kinds))], dmath.NewVec2(10+s.Rand.Float64()*(width-20), 40)
	}
	for _, e := range all(w, Picker) {
		move(w, e, f.Inputs[Picker.Get(e).Seat])
	}
	for _, e := range all(w, Falling) {
		fall(w, e)
	}
	events.ProcessAllEvents(w)
	if f.Number == matchFrames {
		f.End(result(w))
	}
}

// tick returns how far a timer has come, and removes it at its end.
func tick(e *donburi.Entry, timer *donburi.ComponentType[timerData]) float64 {
	t := timer.Get(e)
	if t.Frame++; t.Frame == t.Frames {
		e.RemoveComponent(timer)
	}
	if t.Ease == nil {
		return 0
	}
	return t.Ease(float64(t.Frame) / float64(t.Frames))
}

// move walks a picker. A jump shakes down the fruit above them.
func move(w donburi.World, e *donburi.Entry, pad play.Pad) {
	x, y := pad.Direction()
	speed := 2.5
	if e.HasComponent(Queasy) {
		tick(e, Queasy)
		speed = 1
	}
	at(e).X = min(max(at(e).X+speed*float64(x), 10), width-10)
	if e.HasComponent(Jumping) {
		at(e).Y = ground - 30*tick(e, Jumping)
	} else if y < 0 {
		donburi.Add(e, Jumping, &timerData{Frames: 30, Ease: arc})
		for _, fruit := range slices.Collect(hanging.Iter(w)) {
			if math.Abs(at(fruit).X-at(e).X) < 30 {
				donburi.Add(fruit, Falling, &timerData{Frames: 70, Ease: drop})
			}
		}
	}
}

func fall(w donburi.World, fruit *donburi.Entry) {
	at(fruit).Y = 40 + (height-40)*tick(fruit, Falling)
	if !fruit.HasComponent(Falling) {
		fruit.Remove()
		return
	}
	for _, picker := range all(w, Picker) {
		if at(picker).Distance(*at(fruit)) < 14 {
			Caught.Publish(w, catch{picker, fruit})
			return
		}
	}
}

// onCatch scores a fruit. The picker wears it as a hat, until the next.
func onCatch(_ donburi.World, c catch) {
	kind := Fruit.Get(c.Fruit).Kind
	if Picker.Get(c.Picker).Score += kind.Worth; kind == rottenApple {
		donburi.Add(c.Picker, Queasy, &timerData{Frames: 120})
	}
	if hat, ok := transform.FindChildWithComponent(c.Picker, Worn); ok {
		Fruit.Get(hat).Kind = kind
		c.Fruit.Remove()
		return
	}
	c.Fruit.RemoveComponent(Falling)
	c.Fruit.AddComponent(Worn)
	*at(c.Fruit) = dmath.NewVec2(0, -14)
	transform.AppendChild(c.Picker, c.Fruit, false)
}

func result(w donburi.World) (r netcode.Result) {
	best := int32(math.MinInt32)
	for e := range Picker.Iter(w) {
		p := Picker.Get(e)
		if r.Scores[p.Seat] = p.Score; p.Score > best {
			best, r.Winners = p.Score, 0
		}
		if p.Score == best {
			r.Winners |= netcode.SeatsOf(p.Seat)
		}
	}
	return r
}

// pilot walks to the nearest good fruit, and jumps under one that hangs.
func pilot(s *State, seat int) (pad play.Pad) {
	var me dmath.Vec2
	for e := range Picker.Iter(s.World) {
		if Picker.Get(e).Seat == seat {
			me = *at(e)
		}
	}
	away, hangs := math.Inf(1), false
	for e := range Fruit.Iter(s.World) {
		if dx := at(e).X - me.X; Fruit.Get(e).Kind != rottenApple && !e.HasComponent(Worn) && math.Abs(dx) < math.Abs(away) {
			away, hangs = dx, !e.HasComponent(Falling)
		}
	}
	return play.Pad{Left: away < -6, Right: away > 6, Up: hangs && math.Abs(away) <= 6}
}
