package graph

import (
	"bytes"
	"container/list"
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"golang.org/x/time/rate"
	"pgregory.net/rapid"
)

const maxBytes = 4 << 20

type fataler interface {
	Helper()
	Fatal(...any)
}

func save(t fataler, s *Schema, state any) []byte {
	t.Helper()
	data, err := s.NewSaver(maxBytes).Append(nil, state)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func load[S any](t fataler, s *Schema, data []byte) *S {
	t.Helper()
	state := new(S)
	if err := s.NewLoader().Load(data, state, new(Memory)); err != nil {
		t.Fatal(err)
	}
	return state
}

func copierOf(s *Schema) *Copier { return NewCopier(s.NewSaver(maxBytes), s.NewLoader()) }

// copyOf fails if the copier has to go by way of bytes.
func copyOf[S any](t fataler, s *Schema, from *S) *S {
	t.Helper()
	state := new(S)
	if err := copierOf(s).copyDirectly(state, from, new(Memory)); err != nil {
		t.Fatal(err)
	}
	return state
}

// bothWays returns a state as loaded, and as copied.
func bothWays[S any](t fataler, s *Schema, from *S) []*S {
	t.Helper()
	return []*S{load[S](t, s, save(t, s, from)), copyOf(t, s, from)}
}

func checkRefused[S any](t *testing.T, s *Schema, state *S, want string) {
	t.Helper()
	_, saving := s.NewSaver(maxBytes).Append(nil, state)
	for _, err := range []error{saving, copierOf(s).Copy(new(S), state, new(Memory))} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEqualStatesGiveEqualBytes(t *testing.T) {
	s := schemaOf[world](t, worldTypes...)
	rapid.Check(t, func(t *rapid.T) {
		seeds := rapid.SliceOfN(rapid.Uint64(), 3, 3).Draw(t, "seeds")
		a, b := newWorld(seeds[0], seeds[1]), newWorld(seeds[0], seeds[2])
		if !bytes.Equal(save(t, s, a), save(t, s, b)) {
			t.Fatal("the bytes differ")
		}
		if b.grid[2][3]++; bytes.Equal(save(t, s, a), save(t, s, b)) {
			t.Fatal("a change does not show")
		}
	})
}

// One saver, loader and memory serve all cases, as they do in a match.
func TestLoadedStateBehavesAsTheSavedOne(t *testing.T) {
	s := schemaOf[world](t, worldTypes...)
	saver, loader, loaded, memory := s.NewSaver(maxBytes), s.NewLoader(), new(world), new(Memory)
	rapid.Check(t, func(t *rapid.T) {
		original := newWorld(rapid.Uint64().Draw(t, "seed"), 0)
		data, err := saver.Append([]byte("prefix"), original)
		if err = errors.Join(err, loader.Load(data[6:], loaded, memory)); err != nil {
			t.Fatal(err)
		}
		clear(data)
		runtime.GC()
		for _, n := range loaded.loose {
			if n.cache != nil || n.image.draw != nil || cap(loaded.nodes) != len(loaded.nodes) {
				t.Fatalf("an omitted field or some capacity is left: %+v", n)
			}
			n.cache, n.image.draw = new(func()), func() {}
		}
		original.stir()
		loaded.stir()
		if diff := s.Inspector.Diff(loaded, original); len(diff) > 0 || !bytes.Equal(save(t, s, loaded), save(t, s, original)) {
			t.Fatalf("the states differ: %v", diff)
		}
	})
}

// Two copies take turns, as the worlds of a match do, and each is changed in between.
func TestCopyIsWhatSavingAndLoadingGive(t *testing.T) {
	s := schemaOf[world](t, worldTypes...)
	copier, copies, memories := copierOf(s), [2]*world{{}, {}}, [2]Memory{}
	rapid.Check(t, func(t *rapid.T) {
		from := newWorld(rapid.Uint64().Draw(t, "seed"), 0)
		for i, copied := range copies {
			data := save(t, s, from)
			loaded := load[world](t, s, data)
			if err := copier.copyDirectly(copied, from, &memories[i]); err != nil || copier.bytes < uint64(len(data)) {
				t.Fatalf("got %v, and a bound of %d for %d bytes", err, copier.bytes, len(data))
			}
			from.stir() // It must share nothing with its copy.
			runtime.GC()
			for j, n := range copied.loose {
				if n.cache != nil || n.image.draw != nil || math.Float64bits(n.heat) != math.Float64bits(loaded.loose[j].heat) || cap(copied.views[j]) != len(copied.views[j]) {
					t.Fatalf("an omitted field, a NaN's bits or some capacity is left: %+v", n)
				}
				n.cache, n.image.draw = new(func()), func() {}
			}
			copied.stir()
			loaded.stir()
			if diff := s.Inspector.Diff(copied, loaded); len(diff) > 0 || !bytes.Equal(save(t, s, copied), save(t, s, loaded)) {
				t.Fatalf("the states differ: %v", diff)
			}
			copied.queue.PushBack(nil)
			from = copied
		}
	})
}

func TestEveryNaNIsCopiedAsOne(t *testing.T) {
	type cell struct {
		on    bool
		heats [2]float32
	}
	type state struct {
		grid   [2][2]cell
		list   []float64
		byName map[string]float64
		byID   map[int]cell
		box    any
	}
	wide, narrow := math.Float64frombits(0xfff0000000000007), math.Float32frombits(0xffc00007)
	c := cell{true, [2]float32{1, narrow}}
	from := &state{[2][2]cell{1: {1: c}}, []float64{0, wide}, map[string]float64{"a": wide}, map[int]cell{1: c}, wide}
	for _, got := range bothWays(t, schemaOf[state](t, 0.0), from) {
		for _, f := range []float64{got.list[1], got.byName["a"], got.box.(float64)} {
			if math.Float64bits(f) != nan64 {
				t.Errorf("got %x", math.Float64bits(f))
			}
		}
		for _, c := range []cell{got.grid[1][1], got.byID[1]} {
			if !c.on || c.heats[0] != 1 || math.Float32bits(c.heats[1]) != nan32 {
				t.Errorf("got %+v", c)
			}
		}
	}
}

func TestStateNearTheLimitIsCopiedByWayOfBytes(t *testing.T) {
	from, copied := make([]*bool, maxBytes/8), new([]*bool)
	from[7] = new(true)
	copier := copierOf(schemaOf[[]*bool](t))
	if err := copier.Copy(copied, &from, new(Memory)); err != nil || len(copier.saved) == 0 || !*(*copied)[7] {
		t.Errorf("got %v", err)
	}
}

func FuzzLoad(f *testing.F) {
	s := schemaOf[world](f, worldTypes...)
	for seed := range uint64(8) {
		f.Add(save(f, s, newWorld(seed, 0)))
	}
	loader, loaded, memory := s.NewLoader(), new(world), new(Memory)
	f.Fuzz(func(t *testing.T, data []byte) { checkAnyBytes(t, s, loader.Load(data, loaded, memory), loaded) })
}

// checkAnyBytes follows every pointer of whatever was loaded.
func checkAnyBytes(t fataler, s *Schema, loading error, loaded *world) {
	data, err := s.NewSaver(maxBytes).Append(nil, loaded)
	if loading != nil || err != nil {
		return
	}
	again := load[world](t, s, data)
	if !bytes.Equal(save(t, s, again), data) {
		t.Fatal("a second load gives another state: ", s.Inspector.Diff(again, loaded))
	}
}

func TestDamagedBytesGiveAnErrorOrAValidState(t *testing.T) {
	s := schemaOf[world](t, worldTypes...)
	loader, loaded, memory := s.NewLoader(), new(world), new(Memory)
	rapid.Check(t, func(t *rapid.T) {
		seed := rapid.Uint64().Draw(t, "seed")
		data, rng := save(t, s, newWorld(seed, 0)), rand.New(rand.NewPCG(seed, 0))
		for range 30 {
			damaged := bytes.Clone(data)
			damaged[rng.IntN(len(data))] = byte(rng.IntN(40))
			checkAnyBytes(t, s, loader.Load(damaged, loaded, memory), loaded)
		}
		if loader.Load(data[:rng.IntN(len(data))], loaded, memory) == nil {
			t.Fatal("a part of a state loads")
		}
	})
}

// forge returns the bytes of a state with the given values and table.
func forge(values []byte, table ...uint64) []byte {
	data := append([]byte{version}, values...)
	for _, number := range table {
		data = binary.AppendUvarint(data, number)
	}
	return binary.LittleEndian.AppendUint32(data, uint32(len(data)-1-len(values)))
}

func TestForgedBytesAreRefusedBeforeTheyCostMemory(t *testing.T) {
	type bulky struct {
		flag  bool
		cache [1 << 20]byte `netcode:"-"`
	}
	type state struct {
		list []bulky
		box  any
	}
	type ring struct{ Next any }
	s := schemaOf[state](t, ring{})
	idOf := func(name string, as role) uint64 {
		for _, shape := range s.shapes {
			if shape.t.Name() == name && shape.role == as {
				return uint64(shape.id)
			}
		}
		panic(name)
	}
	bulk, box := idOf("bulky", ordinary), idOf("ring", boxed)
	if got := load[state](t, s, forge([]byte{2, 3, 1, 5, 7, 0}, bulk, 1, 1, box, 1, 1)); !got.list[0].flag || got.list[0].cache[0] != 0 || got.box != (ring{}) {
		t.Fatal("a forgery that is valid loads wrongly")
	}
	for name, data := range map[string][]byte{
		"more values than bytes":      forge([]byte{0, 0}, bulk, 30, 1),
		"a little data for much room": forge(make([]byte, 1002), bulk, 1, 1000),
		"a type that there isn't":     forge([]byte{0, 0, 0}, 99, 1, 1),
		"a box that holds itself":     forge([]byte{0, 1, 3, 1, 3}, box, 1, 1),
		"a slice of another type":     forge([]byte{2, 3, 0, 0}, box, 1, 1),
		"a slice into a box":          forge([]byte{2, 4, 0, 0, 0}, box, 1, 1),
		"a slice with no block":       forge([]byte{2, 0, 0}),
		"an unlisted type":            forge([]byte{0, 2}),
		"bytes left over":             forge([]byte{0, 0, 0}),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := s.NewLoader().Load(data, new(state), new(Memory))
		if runtime.ReadMemStats(&after); !errors.Is(err, errMalformed) || after.TotalAlloc-before.TotalAlloc > 1<<19 {
			t.Errorf("%s: got %v, after allocating %d bytes", name, err, after.TotalAlloc-before.TotalAlloc)
		}
	}
	if s.NewLoader().Load(forge([]byte{3, 3, 0, 0}, bulk, 1, 1), new(state), new(Memory)) == nil {
		t.Error("a slice is longer than its block")
	}
}

func TestLongChainsTakeNoStack(t *testing.T) {
	type link struct{ rest any }
	type branch []branch
	type state struct {
		queue  *list.List
		boxes  any
		slices branch
	}
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	original := &state{queue: list.New()}
	for range 100_000 {
		original.queue.PushBack(nil)
		original.boxes, original.slices = link{original.boxes}, branch{original.slices}
	}
	s := schemaOf[state](t, link{})
	data := save(t, s, original)
	if loaded := load[state](t, s, data); loaded.queue.Len() != 100_000 || !bytes.Equal(save(t, s, loaded), data) {
		t.Error("the chains changed")
	}
}

func TestSlicesOfOneArrayAreSavedOnce(t *testing.T) {
	buffer := make([]byte, 1<<20)
	var views [][]byte
	for i := range 20 {
		views = append(views, buffer[i:])
	}
	if data := save(t, schemaOf[[][]byte](t), &views); len(data) > len(buffer)+200 {
		t.Errorf("it takes %d bytes", len(data))
	}
}

func TestWhatCantBeSavedIsNamedWithTheFix(t *testing.T) {
	type gun struct{ Orders chan int }
	type ship struct{ Guns map[string][]*gun }
	type fleet struct{ Ships [2]ship }
	type level struct{ Enemies []any }
	type herd struct{ Distances map[*node]int }
	type clock struct{ Timer *time.Timer }
	type tank struct{ Built time.Time }
	type army struct {
		Tanks []*tank
		Gun   gun
		Spare *gun
		Limit *rate.Limiter
	}
	errOf := func(_ *Schema, err error) error { return err }
	for want, err := range map[string]error{
		"fleet.Ships[0].Guns[key][0].Orders has type chan int: a channel can't be saved":   errOf(trySchema[fleet]()),
		"tag the field gun.Orders `netcode:\"-\"`":                                         errOf(trySchema[fleet]()),
		"level.Enemies[0].(*graph.gun).Orders has type chan int":                           errOf(trySchema[level]((*gun)(nil))),
		"herd.Distances has type map[*graph.node]int: keys that hold":                      errOf(trySchema[herd]()),
		"tag the field clock.Timer `netcode:\"-\"` or add (*time.Timer)(nil) to Game.Omit": errOf(trySchema[clock]()),
		"4 fields can't be saved":                                                          errOf(trySchema[army]()),
		"army.Tanks[0].Built has type time.Time: clocks and time zones differ":             errOf(trySchema[army]()),
		"tag the field tank.Built `netcode:\"-\"` or add time.Time{} to Game.Omit":         errOf(trySchema[army]()),
		"add time.Time{} to Game.Omit. If the rules need it, give rate.Limiter an adapter": errOf(trySchema[army]()),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestStateThatCantBeSavedIsNamedWithTheFix(t *testing.T) {
	type pair struct{ a, b any }
	type state struct {
		things  []any
		weights map[float64]int
		text    []string
		count   *int
		cache   int `netcode:"-"`
		hidden  [][1 << 20]*picture
	}
	s := schemaOf[state](t, pair{})
	for want, change := range map[string]func(*state){
		"state.things[1] holds a *graph.node, which the game does not list: add (*node)(nil) to Game.Types": func(s *state) { s.things = []any{nil, new(node)} },
		"state.things[0].b holds a rand.PCG, which the game does not list: add rand.PCG{} to Game.Types":    func(s *state) { s.things = []any{pair{b: rand.PCG{}}} },
		"add a *errors.errorString, as its package returns one, to Game.Types":                              func(s *state) { s.things = []any{errMalformed} },
		"state.weights has NaN for a key more than once":                                                    func(s *state) { s.weights = map[float64]int{math.NaN(): 1, -math.NaN(): 2} },
		"state.count points into a field that is left out":                                                  func(s *state) { s.count = &s.cache },
	} {
		v := new(state)
		change(v)
		checkRefused(t, s, v, want)
	}
	var doubling any
	for range 64 {
		doubling = pair{doubling, doubling}
	}
	for _, huge := range []state{{things: []any{doubling}}, {text: []string{strings.Repeat("x", maxBytes)}}, {hidden: make([][1 << 20]*picture, 5)}} {
		checkRefused(t, s, &huge, ErrTooLarge.Error())
	}
}

func TestOriginalIsWhatTheStatesOwnPointersLeadTo(t *testing.T) {
	s := schemaOf[world](t, worldTypes...)
	original := newWorld(1, 1)
	if got, err := s.NewSaver(maxBytes).Original(new(*original)); got != original || err != nil {
		t.Errorf("got %p and %v, want %p", got, err, original)
	}

	type state struct {
		queue  list.List
		player *node
		saved  node
	}
	s = schemaOf[state](t)
	built := state{player: &node{name: "Ann"}}
	built.saved = *built.player
	if got, err := s.NewSaver(maxBytes).Original(&built); got != &built || err != nil {
		t.Errorf("a copy that was meant gives %v", err)
	}
	built.queue.PushBack(nil)
	const want = "state.queue is a copy of a list.List that is pointed to, since Start returns a copy: make the field a pointer"
	if _, err := s.NewSaver(maxBytes).Original(new(built)); err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestNothingIsAllocatedOnceWarm(t *testing.T) {
	s := schemaOf[world](t, worldTypes...)
	saver, original := s.NewSaver(maxBytes), newWorld(3, 0)
	data := save(t, s, original)
	if n := testing.AllocsPerRun(10, func() { data, _ = saver.Append(data[:0], original) }); n > 0 {
		t.Errorf("saving allocates %v times", n)
	}
	copier, copied, memory := copierOf(s), new(world), new(Memory)
	again := func() { _ = copier.Copy(copied, original, memory) }
	if again(); testing.AllocsPerRun(10, again) > 0 {
		t.Error("copying allocates")
	}
	flock, memory := newSwarm(1000), new(Memory)
	s = schemaOf[swarm](t)
	loader, data := s.NewLoader(), save(t, s, flock)
	again = func() { _ = loader.Load(data, flock, memory) }
	if again(); testing.AllocsPerRun(10, again) > 0 {
		t.Error("loading allocates")
	}
}
