// Game makes every mistake, and does the same things where they do no harm.
package main

import (
	"container/heap"
	"container/list"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"sort"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/hindsight-netplay/hindsight/cmd/hindsight/internal/vet/testdata/physics"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/files"
	"github.com/hindsight-netplay/hindsight/wasm/play"
)

//hindsight:allow clock in github.com/hindsight-netplay/hindsight/cmd/hindsight/internal/vet/testdata/physics: it only times itself
//hindsight:allow global in github.com/hindsight-netplay/hindsight/cmd/hindsight/internal/vet/testdata/physics.World.Step: a statistic

type state struct {
	scores  map[string]int
	enemies []enemy
	queue   *list.List
	order   byAge
	world   physics.World
	rng     *rand.Rand
	ships   [2]int
	ship    *int
}

type enemy interface {
	move()
	draw()
}

type bat struct{ x int }

func (b *bat) move() { b.x += rand.IntN(3) } // want `rand.IntN draws other numbers on each machine: keep a rand.New.* \[random: Step > step > bat.move\]`
func (b *bat) draw() { b.x = time.Now().Second() }

// A spark moves too, but only in the picture.
type spark struct{ x int }

func (s *spark) move() { s.x += rand.IntN(3) }
func (s *spark) draw() {}

type job struct{}

func (job) run() { fmt.Println("done") } // want `fmt.Println does I/O.*job.run\]`

type byAge struct{ sort.IntSlice }

func (*byAge) Push(any) { time.Sleep(time.Second) } // want `time.Sleep reads the clock.*byAge.Push\]`
func (*byAge) Pop() any { return nil }

type listener struct{}

func (listener) Touched(int) { hits++ } // want `variable hits.*physics.World.Step > listener.Touched\]`

var (
	hits    int
	speeds  = []int{1, 2}
	cache   = map[int]int{}
	dice    = rand.New(rand.NewPCG(1, 2))
	tuning  struct{ gravity int }
	now               = time.Now
	console io.Writer = os.Stdout
)

func start(setup netcode.Setup) state {
	s := state{enemies: []enemy{new(bat)}, queue: list.New(), rng: rand.New(rand.NewPCG(setup.Seed, 0))}
	s.queue.PushBack(job{})
	s.world.Listener = listener{}
	s.ship = &s.ships[0]          // want `Start returns a copy`
	_, _ = files.FS.Open("level") // want `files.FS may differ from player to player`
	_, _ = os.ReadFile("level.1") // want `os.ReadFile does I/O.*\[io: Start > start\]` want `reads the disk`
	return s
}

func step(s *state, f *netcode.Frame[bool]) {
	for _, e := range s.enemies {
		e.move()
	}
	s.queue.Front().Value.(interface{ run() }).run()
	heap.Push(&s.order, 1)
	s.world.Step()
	s.ships[0] += s.rng.IntN(3) + speeds[0]
	f.Emit(netcode.Event{Value: int32(total(s.scores))})
	sortWith(s.enemies, func(_, _ enemy) int { return time.Now().Second() }) // want `time.Now.*Step > step > func\]`

	_ = now()                 // want `time.Now reads the clock`
	_, _ = console.Write(nil) // want `os.File.Write does I/O`
	go func() {}()            // want `goroutine`
	select {                  // want `select picks`
	case <-make(chan int):
	default:
	}
	_ = ebiten.IsKeyPressed(ebiten.KeyA)        // want `ebiten.IsKeyPressed reads this machine's controls: read it in Options.Read or`
	_ = inpututil.IsKeyJustPressed(ebiten.KeyA) // want `inpututil.IsKeyJustPressed`
	_, _ = ebiten.CursorPosition()              // want `CursorPosition`
	useMaps(s.scores)
	useGlobals()
	waived(s.scores)
	share(s)
	convert(s, float64(f.Number))
}

func sortWith(enemies []enemy, compare func(a, b enemy) int) { slices.SortFunc(enemies, compare) }

func total[M ~map[string]int](m M) (sum int) {
	for _, n := range m { // want `ranges over a map.*step > total\]`
		sum = 3*sum + n
	}
	return sum
}

func useMaps(m map[string]int) {
	for name := range maps.Keys(m) { // want `maps.Keys goes through a map`
		m[name]++
	}
	for _, name := range slices.Sorted(maps.Keys(m)) {
		m[name]++
	}
	names := slices.Collect(maps.Keys(m))
	slices.Sort(names)
	for name := range m {
		names = append(names, name)
	}
	sort.Strings(names)
	for name := range m { // want `ranges over a map`
		names = append(names, name)
	}
	m[names[0]]++
}

func bump(n *int)            { *n++ }
func bumpTwice(n *int)       { bump(n); bump(n) }
func sharedMap() map[int]int { return cache }

func useGlobals() {
	speeds[0] = 3              // want `variable speeds, which does not roll back: make it a field`
	delete(cache, 1)           // want `variable cache`
	sharedMap()[1] = 1         // want `variable cache`
	bumpTwice(&tuning.gravity) // want `variable tuning`
	slices.Reverse(speeds)     // want `variable speeds`
	own := tuning
	own.gravity = dice.IntN(6) // want `variable dice`
	bump(&own.gravity)
}

//hindsight:allow io: it only logs
func waived(m map[string]int) {
	fmt.Println(len(m))
	//hindsight:allow map: the order does not matter to a sum
	for _, n := range m {
		hits += n // want `variable hits`
	}
	hits++ //hindsight:allow global: a statistic
	hits++ // want `variable hits`
	/* want `needs a kind and a reason` */ //hindsight:allow global
	/* want `has the kind "all"` */ //hindsight:allow all: why not
}

func draw(_ *ebiten.Image, scene *ui.Scene[state]) {
	drawShared(scene.State)
	var e enemy = new(spark)
	e.move()
	for _, e := range scene.State.enemies {
		e.draw()
	}
	for name := range scene.State.scores {
		hits++
		fmt.Println(name, hits, time.Now(), rand.Int(), ebiten.IsKeyPressed(ebiten.KeyA))
	}
}

func pilot(turns int) func(*state, int) bool {
	return func(*state, int) bool {
		turns++ // want `captured variable turns.*\[global: Computer > func\]`
		return turns%2 == 0
	}
}

func main() {
	game := netcode.Game[state, bool]{ID: "mistakes/1", Start: start, Step: step, Think: ponder}
	game.Computer = pilot(time.Now().Second())
	var pressed bool
	game.Restore = func(s *state) {
		if pressed { // want `reads the captured variable pressed, which Read changes`
			s.ship = nil
		}
	}
	loadAssets()
	_ = play.Run(game, play.Options[state, bool]{Draw: draw, Screens: play.Screens{Home: title}, Read: func(play.Pad) bool {
		pressed = ebiten.IsKeyPressed(ebiten.KeyA)
		return pressed
	}})
}
