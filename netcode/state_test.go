package netcode_test

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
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
	g, calls := idleGame(flockOf(5)), 0.0
	g.Step = func(f *Flock, _ *netcode.Frame[bool]) { calls++; f.moths[3].target = &moth{heat: calls} }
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

type Kind struct{ Speed float64 }

var bat, rat = Kind{Speed: 2}, Kind{Speed: 1}

type Monster struct {
	Kind *Kind
	Ease func(float64) float64
	X    float64
}

var zoo = netcode.Game[[]Monster, Pedals]{
	ID:    "zoo/1",
	Start: func(netcode.Setup) []Monster { return []Monster{{Kind: &bat, Ease: math.Sqrt}} },
	Step: func(monsters *[]Monster, f *netcode.Frame[Pedals]) {
		for i, m := range *monsters {
			if m.Kind == &bat || m.Kind == &rat {
				(*monsters)[i].X += m.Ease(m.Kind.Speed)
			}
		}
		if f.Number == 20 {
			*monsters = append(*monsters, Monster{Kind: &rat, Ease: math.Cbrt})
		}
	},
	Constants: []any{&bat, &rat, math.Sqrt, math.Cbrt},
}

// A state holds functions and package variables by identity. SyncTest names one that is not listed.
func ExampleGame_constants() {
	fmt.Println(netcode.SyncTest(zoo))

	forgetful := zoo
	forgetful.Constants = []any{&bat, &rat, math.Sqrt}
	_, cause, _ := strings.Cut(netcode.SyncTest(forgetful).Error(), "at frame")
	fmt.Println("at frame" + cause)
	// Output:
	// <nil>
	// at frame 21: value[1].Ease holds the function math.Cbrt, which the game does not list: add math.Cbrt to Game.Constants
}

func TestSyncTestNamesAPackageVariableThatIsNotListed(t *testing.T) {
	for listed, want := range map[*Kind]string{&bat: "at frame 21: value[1].Kind", &rat: "at frame 0: value[0].Kind"} {
		g := zoo
		g.Constants = []any{listed, math.Sqrt, math.Cbrt}
		if err := netcode.SyncTest(g); err == nil || !strings.Contains(err.Error(), want+" points to a netcode_test.Kind outside the state") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// A time.Time has a pointer to its zone, so it is saved as a number.
func ExampleAdapt() {
	type Farm struct{ Date time.Time }
	farm := netcode.Game[Farm, Pedals]{
		ID:    "farm/1",
		Start: func(netcode.Setup) Farm { return Farm{time.Date(1850, time.March, 1, 0, 0, 0, 0, time.UTC)} },
		Step:  func(f *Farm, _ *netcode.Frame[Pedals]) { f.Date = f.Date.Add(time.Hour) },
		Adapters: []netcode.Adapter{netcode.Adapt(
			func(from *time.Time, to *int64) error { *to = from.Unix(); return nil },
			func(from *int64, to *time.Time) error { *to = time.Unix(*from, 0).UTC(); return nil },
		)},
	}
	fmt.Println(netcode.SyncTest(farm))
	// Output: <nil>
}
