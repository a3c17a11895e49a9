package netcode_test

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
)

type Enemy interface{ Move() }

type Bat struct {
	X      float64
	Sprite *image.RGBA
}

func (b *Bat) Move() { b.X += math.Sin(b.X) + 1 }

type Cave struct {
	Enemies []Enemy
	Rand    *rand.Rand
}

var batSprite = image.NewRGBA(image.Rect(0, 0, 16, 16))

var cave = netcode.Game[Cave, Pedals]{
	ID:    "cave/1",
	Start: func(setup netcode.Setup) Cave { return Cave{Rand: rand.New(rand.NewPCG(setup.Seed, 0))} },
	Step: func(c *Cave, f *netcode.Frame[Pedals]) {
		if f.Number%100 == 50 {
			c.Enemies = append(c.Enemies, &Bat{X: c.Rand.Float64(), Sprite: batSprite})
		}
		for _, e := range c.Enemies {
			e.Move()
		}
	},
	Types: []any{(*rand.PCG)(nil), (*Bat)(nil)},
	Omit:  []any{(*image.RGBA)(nil)},
	Restore: func(c *Cave) {
		for _, e := range c.Enemies {
			if bat, ok := e.(*Bat); ok {
				bat.Sprite = batSprite
			}
		}
	},
}

// A state may hold slices, pointers and interfaces. The game lists the types in its
// interfaces, and SyncTest names one that it forgot.
func ExampleGame_types() {
	fmt.Println(netcode.SyncTest(cave))

	forgetful := cave
	forgetful.Types = []any{(*rand.PCG)(nil)}
	_, cause, _ := strings.Cut(netcode.SyncTest(forgetful).Error(), "at frame")
	fmt.Println("at frame" + cause)
	// Output:
	// <nil>
	// at frame 51: Cave.Enemies[0] holds a *netcode_test.Bat, which the game does not list: add (*Bat)(nil) to Game.Types
}

// playAlone returns the state of a match of one player, after so long.
func playAlone[S any](t *testing.T, g netcode.Game[S, Pedals], length time.Duration) *S {
	t.Helper()
	g.MinPlayers = 1
	session, err := netcode.NewSession(g, netcode.SessionConfig[Pedals]{
		Setup: g.Lobby.DefaultSetup(1, 1), Read: func() Pedals { return Pedals{} }, Send: func(int, []byte) {},
	})
	for now := time.Duration(0); err == nil && now < length; err = session.Err() {
		now = session.Advance(now)
	}
	if err != nil {
		t.Fatal(err)
	}
	return session.State()
}

func TestOmittedFieldIsZeroAfterALoadUnlessRestored(t *testing.T) {
	if bat := playAlone(t, cave, time.Second).Enemies[0].(*Bat); bat.Sprite != batSprite {
		t.Error("the sprite is not the game's own")
	}
	bare := cave
	bare.Restore = nil
	if bat := playAlone(t, bare, time.Second).Enemies[0].(*Bat); bat.Sprite != nil {
		t.Error("the sprite was saved")
	}
	bare.Step = func(c *Cave, f *netcode.Frame[Pedals]) {
		cave.Step(c, f)
		for _, e := range c.Enemies {
			e.(*Bat).X += float64(e.(*Bat).Sprite.Stride)
		}
	}
	if err := netcode.SyncTest(bare); err == nil || !strings.Contains(err.Error(), "an omitted field that Restore does not set") {
		t.Errorf("got %v", err)
	}
}

func TestPlainStateLeavesItsTaggedFieldsOut(t *testing.T) {
	type Counter struct {
		Kept, _ int32
		Parts   [1]struct {
			Cache int32 `netcode:"-"`
		}
	}
	g := gameOf[Counter, Pedals]()
	g.Step = func(c *Counter, _ *netcode.Frame[Pedals]) { c.Kept++; c.Parts[0].Cache++ }
	if c := playAlone(t, g, time.Second); c.Parts[0].Cache != 1 || c.Kept < 50 {
		t.Errorf("got %+v", c)
	}
}

func TestSyncTestNamesAPathThroughPointers(t *testing.T) {
	g, calls := flockGame(5), 0.0
	g.Step = func(f *Flock, _ *netcode.Frame[Pedals]) { calls++; f.moths[3].target = &moth{heat: calls} }
	if err := netcode.SyncTest(g); err == nil || !strings.Contains(err.Error(), "at frame 1: Flock.moths[3].target.heat is 2 after a rollback but 1 without one") {
		t.Errorf("got %v", err)
	}
}

func TestStateThatOutgrowsTheLimitEndsTheMatchWithAdvice(t *testing.T) {
	g := gameOf[[]byte, Pedals]()
	g.Step = func(s *[]byte, _ *netcode.Frame[Pedals]) { *s = append(*s, make([]byte, 1<<20)...) }
	if err := netcode.SyncTest(g); err == nil || !strings.Contains(err.Error(), "at frame 4: value takes over 4 MiB when saved") {
		t.Errorf("got %v", err)
	}
}

type Flock struct{ moths []*moth }

type moth struct {
	x, y, vx, vy, heat float64
	life               int32
	lit                bool
	target             *moth
}

func flockGame(size int) netcode.Game[Flock, Pedals] {
	g := gameOf[Flock, Pedals]()
	g.Start = func(netcode.Setup) (f Flock) {
		for range size {
			f.moths = append(f.moths, &moth{x: 1, y: 2, vx: 3, vy: 4, life: 99, lit: true})
		}
		for i, m := range f.moths {
			m.target = f.moths[i*389%size]
		}
		return f
	}
	return g
}

// BenchmarkRollback times whole ticks that roll back 8 frames of 1,000 objects linked by
// pointers, and whose step does nothing. web/e2e runs this in Chromium.
func BenchmarkRollback(b *testing.B) {
	b.Run("8", func(b *testing.B) {
		const depth = 8
		var (
			g        = flockGame(1000)
			sessions [2]*netcode.Session[Flock, Pedals]
			inbox    = map[[2]int][]byte{} // by tick and seat
			ticks    []time.Duration
			tick     int
		)
		for seat := range sessions {
			sessions[seat], _ = netcode.NewSession(g, netcode.SessionConfig[Pedals]{
				Setup: g.Lobby.DefaultSetup(2, 1), Seat: seat,
				Read: func() Pedals { return Pedals{Gas: tick > 60 && tick%3 == 0} },
				Send: func(to int, data []byte) { inbox[[2]int{tick + depth, to}] = slices.Clone(data) },
			})
			sessions[seat].SetInputDelay(0)
		}
		for ; len(ticks) < b.N; tick++ {
			// WASM has one thread. Without the pause that a game has between ticks, a
			// collection would never end, and every write of a pointer would pay for it.
			runtime.Gosched()
			now := (2*time.Duration(tick) + 1) * time.Second / 120
			for seat, session := range sessions {
				_ = session.Receive(now, 1-seat, inbox[[2]int{tick, seat}]) // There may be none.
				delete(inbox, [2]int{tick, seat})
				before, start := session.Stats().RollbackFrames, time.Now()
				if session.Advance(now); session.Stats().RollbackFrames-before == depth {
					ticks = append(ticks, time.Since(start))
				}
			}
			if tick > 1000 && len(ticks) == 0 {
				b.Fatal("no tick rolls back so far")
			}
		}
		slices.Sort(ticks)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(ticks[len(ticks)/2].Seconds()*1e3, "median-ms")
		b.ReportMetric(ticks[len(ticks)*99/100].Seconds()*1e3, "p99-ms")
	})
}
