package donburistate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/ecs"
	"github.com/yohamta/donburi/features/events"
	"github.com/yohamta/donburi/filter"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/donburistate"
	"github.com/hindsight-netplay/hindsight/netcode/internal/ticks"
	"github.com/hindsight-netplay/hindsight/netcode/netsim"
)

type (
	State struct {
		World donburi.World
		// Visits is a hash of each entity that a query has come to, in order.
		Visits uint64
	}

	vector struct{ X, Y float64 }
	health struct{ Now, Most int32 }
	chase  struct{ Prey *donburi.Entry }
	blow   struct{ At donburi.Entity }
)

var (
	Position = donburi.NewComponentType[vector]()
	Velocity = donburi.NewComponentType[vector]()
	Health   = donburi.NewComponentType[health](health{3, 3})
	Chase    = donburi.NewComponentType[chase]()
	marks    = []donburi.IComponentType{donburi.NewTag(), donburi.NewTag(), donburi.NewTag("third"), Velocity}

	Struck = events.NewEventType[blow]()
	living = donburi.NewQuery(filter.Contains(Position, Health))
)

func onStruck(w donburi.World, b blow) {
	if e := w.Entry(b.At); e.Valid() {
		if Health.Get(e).Now--; Health.Get(e).Now == 0 {
			e.Remove()
		}
	}
}

func onCreate(w donburi.World, entity donburi.Entity) {
	if e := w.Entry(entity); e.HasComponent(Position) {
		Position.Get(e).X = float64(entity.Id())
	}
}

func start(netcode.Setup) State {
	w := donburi.NewWorld()
	w.OnCreate(onCreate)
	Struck.Subscribe(w, onStruck)
	return State{World: w}
}

// step makes, marks and strikes entities as the inputs say, so each wrong guess changes the archetypes.
func step(s *State, f *netcode.Frame[uint8]) {
	events.ProcessAllEvents(s.World)
	all := slices.Collect(living.Iter(s.World))
	for _, e := range all {
		s.Visits = 31*s.Visits + uint64(e.Entity()) + uint64(Position.Get(e).X)
	}
	if len(all) < 12 {
		s.World.Create(Position, Health)
		return
	}
	for seat, input := range f.Inputs {
		e, mark := all[(int(f.Number)+seat)%len(all)], marks[int(input)%len(marks)]
		if e.HasComponent(mark) {
			Struck.Publish(s.World, blow{e.Entity()})
		} else {
			e.AddComponent(mark)
		}
	}
}

func gameWith(constants ...any) netcode.Game[State, uint8] {
	return donburistate.Adapt(netcode.Game[State, uint8]{ID: "marks/1", MaxPlayers: 3, Start: start, Step: step, Constants: constants})
}

func Example() {
	game := donburistate.Adapt(netcode.Game[State, uint8]{
		ID: "marks/1", Start: start, Step: step,
		Constants: []any{Struck, onStruck, onCreate, living},
	})
	fmt.Println(netcode.SyncTest(game, netcode.SyncOptions{Frames: 200}))
	// Output: <nil>
}

func TestEveryPeerVisitsTheSameEntitiesInTheSameOrder(t *testing.T) {
	game := gameWith(Struck, onStruck, onCreate)
	for seed := range uint64(4) {
		report, err := netsim.Run(game, netsim.Config{Players: 3, Frames: 300, Seed: seed, Network: netsim.Network{RTT: 200 * time.Millisecond, Loss: 0.1}})
		if err != nil || !report.Agreed {
			t.Errorf("with seed %d: agreed %t, and %v", seed, report.Agreed, err)
		}
	}
}

func TestLookingUpARemovedEntityChangesNothing(t *testing.T) {
	game := gameWith(Struck, onStruck, onCreate)
	game.Computer = func(s *State, _ int) uint8 { // Draw might do the same.
		for _, a := range s.World.Archetypes() {
			for _, entity := range a.Entities() {
				s.World.Entry(entity + 7)
			}
		}
		return uint8(s.Visits)
	}
	report, err := netsim.Run(game, netsim.Config{Players: 2, Frames: 200, Computer: true, Network: netsim.Network{RTT: 200 * time.Millisecond}})
	if err != nil || !report.Agreed {
		t.Errorf("agreed %t, and %v", report.Agreed, err)
	}
}

func TestWhatIsNotListedIsNamed(t *testing.T) {
	late := gameWith(Struck, onStruck, onCreate)
	tag := donburi.NewTag("Late")
	late.Step = func(s *State, _ *netcode.Frame[uint8]) { s.World.Create(tag) }
	for want, game := range map[string]netcode.Game[State, uint8]{
		"does not list its event type for donburistate_test.blow: add the variable": gameWith(onStruck, onCreate),
		"add onStruck to Game.Constants":                                            gameWith(Struck, onCreate),
		"the component type Late was made after donburistate.Adapt":                 late,
	} {
		if err := netcode.SyncTest(game); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func spawn(e *ecs.ECS)                 { e.Create(3, Position) }
func paint(*ecs.ECS, *strings.Builder) {}

func TestStateMayHoldAnECS(t *testing.T) {
	game := donburistate.Adapt(netcode.Game[*ecs.ECS, uint8]{
		ID: "systems/1",
		Start: func(netcode.Setup) *ecs.ECS {
			return ecs.NewECS(donburi.NewWorld()).AddSystem(spawn).AddRenderer(3, paint)
		},
		Step:      func(e **ecs.ECS, _ *netcode.Frame[uint8]) { (*e).Update() },
		Constants: []any{spawn, paint},
	})
	if err := netcode.SyncTest(game, netcode.SyncOptions{Frames: 50}); err != nil {
		t.Error(err)
	}
}

func TestDrawingALayerLeavesTheSavedStateAlone(t *testing.T) {
	for _, renderers := range [][]ecs.LayerID{nil, {3}} {
		e := ecs.NewECS(donburi.NewWorld())
		for _, layer := range renderers {
			e.AddRenderer(layer, paint)
		}
		game := donburistate.Adapt(netcode.Game[*ecs.ECS, uint8]{
			ID: "layers/1", Start: func(netcode.Setup) *ecs.ECS { return e }, Step: func(**ecs.ECS, *netcode.Frame[uint8]) {}, Constants: []any{paint},
		})
		before, err := netcode.Measure(game, &e)
		e.DrawLayer(2, new(strings.Builder))
		e.DrawLayer(5, new(strings.Builder))
		if after, err2 := netcode.Measure(game, &e); err != nil || err2 != nil || after.Bytes != before.Bytes {
			t.Errorf("it had %d bytes (%v), and has %d (%v)", before.Bytes, err, after.Bytes, err2)
		}
	}
}

// crowd has entities of four components, and a step that does nothing.
func crowd(size int) netcode.Game[State, bool] {
	return donburistate.Adapt(netcode.Game[State, bool]{
		ID: "crowd/1", Step: func(*State, *netcode.Frame[bool]) {},
		Start: func(netcode.Setup) State {
			w := donburi.NewWorld()
			entities := w.CreateMany(size, Position, Velocity, Health, Chase)
			for i, entity := range entities {
				Chase.Get(w.Entry(entity)).Prey = w.Entry(entities[i*389%size])
			}
			return State{World: w}
		},
	})
}

func TestRollbackAllocatesNothing(t *testing.T) {
	match := ticks.NewMatch(t, crowd(500))
	if n := testing.AllocsPerRun(20, func() { match.Tick(func(time.Duration) {}) }); n > 0 {
		t.Errorf("a tick allocates %v times", n)
	}
}

// web/e2e runs these in Chromium.
func BenchmarkRollback(b *testing.B) {
	for _, size := range []int{1000, 100} {
		ticks.Benchmark(b, fmt.Sprint("entities/", size), crowd(size))
	}
}

// BenchmarkCopy compares with the least that an author could do: setting each value in a
// second world, which is right only while no entity comes, goes or changes its components.
func BenchmarkCopy(b *testing.B) {
	for _, size := range []int{1000, 100} {
		b.Run(fmt.Sprint("entities/", size), func(b *testing.B) {
			const rounds = 8
			game := crowd(size)
			from, to := game.Start(netcode.Setup{}), game.Start(netcode.Setup{})
			var ours, theirs, saves []float64
			for b.Loop() {
				cost, err := netcode.Measure(game, &from)
				if err != nil {
					b.Fatal(err)
				}
				began := time.Now()
				for range rounds {
					copyByHand(to.World, from.World)
				}
				theirs = append(theirs, time.Since(began).Seconds()*1e6/rounds)
				ours, saves = append(ours, cost.Copy.Seconds()*1e6), append(saves, cost.Save.Seconds()*1e6)
			}
			median := func(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(ours), "µs")
			b.ReportMetric(median(theirs), "µs-by-hand")
			b.ReportMetric(median(ours)/median(theirs), "ratio")
			b.ReportMetric(median(saves), "µs-to-save")
		})
	}
}

func copyByHand(to, from donburi.World) {
	for e := range living.Iter(from) {
		twin := to.Entry(e.Entity())
		*Position.Get(twin), *Velocity.Get(twin), *Health.Get(twin) = *Position.Get(e), *Velocity.Get(e), *Health.Get(e)
		Chase.Get(twin).Prey = to.Entry(Chase.Get(e).Prey.Entity())
	}
}
