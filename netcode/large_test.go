package netcode_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/ticks"
)

type (
	Flock struct{ moths []*moth }

	moth struct {
		x, y, vx, vy, heat float64
		life               int32
		lit                bool
		target             *moth
	}

	Town struct{ byID map[int32]citizen }

	citizen struct {
		x, y float64
		life int32
	}

	Land struct {
		tiles [][]tile
		Flock
	}

	tile struct {
		Ground, Height uint8
		Seen           bool
	}
)

func flockOf(size int) (f Flock) {
	for range size {
		f.moths = append(f.moths, &moth{x: 1, y: 2, vx: 3, vy: 4, life: 99, lit: true})
	}
	for i, m := range f.moths {
		m.target = f.moths[i*389%size]
	}
	return f
}

func townOf(size int32) Town {
	t := Town{map[int32]citizen{}}
	for id := range size {
		t.byID[id] = citizen{1, 2, id}
	}
	return t
}

func landOf(rows, moths int) Land {
	l := Land{Flock: flockOf(moths)}
	for range rows {
		l.tiles = append(l.tiles, make([]tile, 512))
	}
	return l
}

// idleGame has a step that does nothing.
func idleGame[S any](start S) netcode.Game[S, bool] {
	g := gameOf[S, bool]()
	g.Start = func(netcode.Setup) S { return start }
	return g
}

// web/e2e runs this in Chromium.
func BenchmarkRollback(b *testing.B) {
	for _, part := range []int{1, 10} {
		ticks.Benchmark(b, fmt.Sprint("objects/", 10_000/part), idleGame(flockOf(10_000/part)))
		ticks.Benchmark(b, fmt.Sprint("map/", 10_000/part), idleGame(townOf(int32(10_000/part))))
		ticks.Benchmark(b, fmt.Sprint("tiles/", 512/part*512), idleGame(landOf(512/part, 100/part)))
	}
}

func TestRollbackOfALargeStateAllocatesNothing(t *testing.T) {
	for name, tick := range map[string]func(func(time.Duration)){
		"objects": ticks.NewMatch(t, idleGame(flockOf(3000))).Tick,
		"a map":   ticks.NewMatch(t, idleGame(townOf(1000))).Tick,
		"tiles":   ticks.NewMatch(t, idleGame(landOf(64, 100))).Tick,
	} {
		tenTicks := func() {
			for range 10 {
				tick(func(time.Duration) {})
			}
		}
		if n := testing.AllocsPerRun(5, tenTicks); n > 0 {
			t.Errorf("%s: ten ticks allocate %v times", name, n)
		}
	}
}

func TestMeasureNamesTheHeaviestPaths(t *testing.T) {
	type Realm struct {
		Land   *Land
		Town   Town
		Things []any
		Kind   *[1 << 20]byte
	}
	realm := Realm{new(landOf(64, 10)), townOf(1000), []any{[4000]byte{}, 1}, new([1 << 20]byte)}
	g := idleGame(realm)
	g.Types, g.Constants = []any{[4000]byte{}, 1}, []any{realm.Kind}
	cost, err := netcode.Measure(g, &realm)
	const want = "[{Realm.Land.tiles 99864} {Realm.Town.byID 28008} {Realm.Things.([4000]uint8) 4000} {Realm.Land.Flock.moths 634} {Realm.Things 56}]"
	if err != nil || fmt.Sprint(cost.Heaviest) != want || cost.Bytes < 120_000 || cost.Bytes > 130_000 || cost.Copies != 3 || min(cost.Copy, cost.Save, cost.Load) <= 0 {
		t.Errorf("got %+v and %v", cost, err)
	}
}
