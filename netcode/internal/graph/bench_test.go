package graph

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"
)

type swarm struct {
	frame int32
	moths []*moth
}

type moth struct {
	x, y, Vx, Vy, heat float64
	life               int32
	Lit                bool
	target             *moth
}

func newSwarm(size int) *swarm {
	s, rng := new(swarm), rand.New(rand.NewPCG(1, 1))
	for range size {
		s.moths = append(s.moths, &moth{x: rng.Float64(), y: rng.Float64(), heat: 1, life: 99})
	}
	for _, m := range s.moths {
		m.target = s.moths[rng.IntN(len(s.moths))]
	}
	return s
}

// swarmCopier is what a careful author would write. It allocates nothing.
type swarmCopier struct {
	copies map[*moth]*moth
	memory []moth
}

func (c *swarmCopier) copy(to, from *swarm) {
	clear(c.copies)
	c.memory, to.moths, to.frame = slices.Grow(c.memory[:0], len(from.moths))[:len(from.moths)], to.moths[:0], from.frame
	for i, m := range from.moths {
		c.memory[i], c.copies[m], to.moths = *m, &c.memory[i], append(to.moths, &c.memory[i])
	}
	for _, m := range to.moths {
		m.target = c.copies[m.target]
	}
}

type (
	census struct{ byID map[int32]citizen }

	citizen struct {
		x, y float64
		life int32
	}

	terrain struct {
		tiles []tile
		swarm swarm
	}

	tile struct {
		Ground, Height uint8
		Seen           bool
	}
)

// BenchmarkCopy copies each kind of large state, and one a tenth of the size. web/e2e runs it in Chromium too.
func BenchmarkCopy(b *testing.B) {
	for _, part := range []int{1, 10} {
		hand := swarmCopier{copies: map[*moth]*moth{}}
		compareCopies(b, fmt.Sprint("objects/", 10_000/part), newSwarm(10_000/part), hand.copy)

		people := &census{map[int32]citizen{}}
		for id := range int32(10_000 / part) {
			people.byID[id] = citizen{1, 2, id}
		}
		spare := map[int32]citizen{}
		compareCopies(b, fmt.Sprint("map/", 10_000/part), people, func(to, from *census) {
			clear(spare)
			maps.Copy(spare, from.byID)
			to.byID = spare
		})

		compareCopies(b, fmt.Sprint("tiles/", 512*512/part), &terrain{make([]tile, 512*512/part), *newSwarm(100 / part)}, func(to, from *terrain) {
			to.tiles = append(to.tiles[:0], from.tiles...)
			hand.copy(&to.swarm, &from.swarm)
		})
	}
}

// compareCopies takes turns with a copy by hand, so that both meet the same noise, and reports the medians.
func compareCopies[S any](b *testing.B, name string, from *S, byHand func(to, from *S)) {
	b.Run(name, func(b *testing.B) {
		const rounds = 8 // A browser's clock is coarse.
		var (
			s            = schemaOf[S](b)
			copier       = copierOf(s)
			mine, theirs = new(S), new(S)
			memory       Memory
			saved        []byte
			times        [3][]float64
		)
		for b.Loop() {
			for i, work := range []func(){
				func() { _ = copier.Copy(mine, from, &memory) },
				func() { byHand(theirs, from) },
				func() { saved, _ = copier.saver.Append(saved[:0], from) },
			} {
				runtime.Gosched()
				began := time.Now()
				for range rounds {
					work()
				}
				times[i] = append(times[i], time.Since(began).Seconds()*1e6/rounds)
			}
		}
		if diff := s.Inspector.Diff(mine, theirs); len(diff) > 0 {
			b.Fatal(diff)
		}
		median := func(i int) float64 { return slices.Sorted(slices.Values(times[i]))[len(times[i])/2] }
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(median(0), "µs")
		b.ReportMetric(median(1), "µs-by-hand")
		b.ReportMetric(median(0)/median(1), "ratio")
		b.ReportMetric(median(2), "µs-to-save")
	})
}
