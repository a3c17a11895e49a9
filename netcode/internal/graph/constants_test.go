package graph

import (
	"bytes"
	"cmp"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

type (
	// A sprite can't be copied, as an image can't.
	sprite struct{ Pixels chan byte }
	kind   struct {
		speed  float64
		sprite *sprite
		drops  [3]int16
	}
	easing  func(float64) float64
	monster struct {
		kind    *kind
		sprite  *sprite
		frames  []*sprite
		drops   []int16
		ease    easing
		order   func(a, b int) int
		pending []func()
		thing   any
		kills   map[*kind]int
	}
)

func linear(x float64) float64 { return x }

func (k *kind) scale(x float64) float64 { return k.speed * x }

// assets is made anew for each machine, so that addresses and the order of maps differ.
type assets struct {
	kinds   []kind
	boss    *kind
	sprites map[string]*sprite
	walk    []*sprite
	bounce  easing
}

func newAssets() *assets {
	a := &assets{kinds: make([]kind, 3), boss: new(kind), sprites: map[string]*sprite{}, walk: []*sprite{{}, nil, {}}}
	for i := range 300 {
		a.sprites[strings.Repeat("x", i)] = new(sprite)
	}
	a.kinds[2].sprite, a.bounce = new(sprite), a.boss.scale
	return a
}

func (a *assets) schema(tb testing.TB) *Schema {
	tb.Helper()
	s, err := NewSchema(reflect.TypeFor[monster](), Lists{
		Types:     []reflect.Type{reflect.TypeFor[easing]()},
		Constants: []any{a.kinds, &a.kinds[1], &a.boss, a.sprites, a.walk, []any{linear, math.Sqrt}, a.bounce, cmp.Compare[int]},
	})
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func (a *assets) monsters() []*monster {
	return []*monster{
		{kind: &a.kinds[1], sprite: a.sprites["xxx"], frames: a.walk[1:], ease: math.Sqrt, order: cmp.Compare[int], thing: a.boss},
		{kind: a.boss, sprite: a.kinds[2].sprite, drops: a.kinds[0].drops[1:], ease: a.bounce, thing: easing(linear), pending: []func(){}},
		{kind: &kind{speed: 3, sprite: a.walk[2]}, frames: []*sprite{a.walk[0]}, kills: map[*kind]int{a.boss: 1, &a.kinds[0]: 2, nil: 3}},
	}
}

func TestConstantsAreHeldByIdentityOnEachMachine(t *testing.T) {
	here, there := newAssets(), newAssets()
	mine, theirs := here.schema(t), there.schema(t)
	if mine.Sum() != theirs.Sum() {
		t.Error("the machines' schemas differ")
	}
	for i, want := range there.monsters() {
		data := save(t, mine, here.monsters()[i])
		for _, got := range []*monster{load[monster](t, theirs, data), copyOf(t, theirs, want)} {
			if diff := theirs.Inspector.Diff(got, want); len(diff) > 0 || !bytes.Equal(save(t, theirs, got), data) {
				t.Errorf("monster %d differs: %v", i, diff)
			}
			if ownKind := i == 2; got.sprite != want.sprite || (got.kind == want.kind) == ownKind || got.kills[there.boss] != want.kills[there.boss] {
				t.Errorf("monster %d is %+v, want %+v", i, got, want)
			}
			if i == 0 && (got.ease(9) != 3 || &got.frames[0] != &there.walk[1]) || i == 1 && &got.drops[0] != &there.kinds[0].drops[1] {
				t.Errorf("monster %d is %+v", i, got)
			}
			if !reflect.DeepEqual(theirs.Inspector.Parts(got), mine.Inspector.Parts(here.monsters()[i])) {
				t.Errorf("monster %d hashes differently on each machine", i)
			}
		}
	}
	a, b := here.monsters()[0], here.monsters()[0]
	b.kind, b.ease = here.boss, linear
	if diff := mine.Inspector.Diff(a, b); len(diff) != 2 || diff[1].Field != "monster.ease" || diff[1].Want != "Game.Constants[5][0]" {
		t.Errorf("got %v", diff)
	}
}

func TestWhatIsNotListedIsNamedWithTheFix(t *testing.T) {
	a, factor := newAssets(), rand.Float64()
	for want, m := range map[string]monster{
		"monster.ease holds the function math.Cbrt, which the game does not list: add math.Cbrt to Game.Constants": {ease: math.Cbrt},
		"monster.pending[1] holds the function idle, which the game does not list: add idle to":                    {pending: []func(){nil, idle}},
		"monster.ease holds the function literal at constants_test.go:":                                            {ease: func(x float64) float64 { return x * factor }},
		"monster.ease holds the method (*kind).scale bound to a value":                                             {ease: a.boss.scale},
		"monster.kind.sprite points to a graph.sprite that the game does not list":                                 {kind: &kind{sprite: new(sprite)}},
		"monster.kills has a pointer for a key that is not in Game.Constants":                                      {kills: map[*kind]int{{}: 1}},
	} {
		checkRefused(t, a.schema(t), &m, want)
	}
}

func idle() {}

func TestListThatCantWorkIsRefused(t *testing.T) {
	for want, constant := range map[string]any{
		"is nil: if it is a variable that is set later": (*sprite)(nil),
		"Game.Constants[0] is nil":                      nil,
		"is a copy of a [2]graph.kind":                  [2]kind{},
		"is a copy of a graph.spot":                     spot{},
		"has keys of type *graph.kind":                  map[*kind]*sprite{},
		"Game.Omit leaves those out":                    new(picture),
	} {
		_, err := NewSchema(reflect.TypeFor[[]int](), Lists{Constants: []any{constant}, Omit: []reflect.Type{reflect.TypeFor[picture]()}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// A constant of another type, or a place in one that is not of the type, would corrupt memory.
func FuzzLoadConstants(f *testing.F) {
	a := newAssets()
	s := a.schema(f)
	for _, m := range a.monsters() {
		data := save(f, s, m)
		for i := range data {
			for _, b := range []byte{1, 2, 8, data[i] + 1, data[i] - 1} {
				f.Add(append(append(bytes.Clone(data[:i]), b), data[i+1:]...))
			}
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m := new(monster)
		if s.NewLoader().Load(data, m, new(Memory)) != nil {
			return
		}
		if m.order != nil && m.order(1, 2) != -1 || len(m.pending) > 0 && m.pending[0] != nil {
			t.Error("a function is of another type")
		}
		name := s.constants.nameOf(reflect.ValueOf(m.kind))
		if name != "" && m.kind != a.boss && m.kind != &a.kinds[0] && m.kind != &a.kinds[1] && m.kind != &a.kinds[2] {
			t.Errorf("the kind is %s", name)
		}
	})
}
