package progress

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
)

type store map[string][]byte

func (s store) Load() [][]byte { return slices.Collect(maps.Values(s)) }

func (s store) Store(name string, data []byte) error {
	if s == nil {
		return errors.New("it is full")
	}
	s[name] = data
	return nil
}

// world is a clock, and a server's copy.
type world struct {
	now  int64
	kept *proto.Progress
}

func (w *world) keeper(s store, account string, p netcode.Progress) *Keeper {
	return New(Config{Game: fmt.Sprint("quest/", p.Version), Account: account, Progress: p, Store: s, Now: func() time.Time {
		w.now++
		return time.UnixMilli(w.now)
	}})
}

func (w *world) ask(r proto.Request) (*proto.Reply, error) {
	if p := r.Progress; p != nil && (w.kept == nil && p.Revision == 0 || w.kept != nil && w.kept.Revision == p.Revision) {
		w.kept = new(*p)
		w.kept.Revision++
		return &proto.Reply{Stored: true}, nil
	}
	return &proto.Reply{Progress: w.kept}, nil
}

var first = netcode.Progress{Version: 1}

// begin starts a match, and returns what adds to the progress in it.
func begin(k *Keeper, match string) (achieve func(string)) {
	data := k.Load()
	origin := rollback.Sum(data)
	return func(deed string) {
		data = append(slices.Clone(data), deed...)
		k.Replace(match, origin, data)
	}
}

func has(t *testing.T, k *Keeper, want string, other bool) {
	t.Helper()
	if got := string(k.Load()); got != want || (k.Status().Other != 0) != other {
		t.Errorf("it has %q and not %q, with %+v", got, want, k.Status())
	}
}

func TestTwoTabsLoseNothing(t *testing.T) {
	w, s := new(world), store{}
	one, two := w.keeper(s, "", first), w.keeper(s, "", first)
	begin(one, "m1")("a")
	inOne, inTwo := begin(one, "m2"), begin(two, "m3")
	inOne("b")
	inOne("c")
	has(t, two, "abc", false)
	inTwo("x")
	has(t, one, "ax", true)
	one.Choose(true)
	has(t, two, "abc", false)
}

func TestEarlierVersionIsUpgradedAndALaterOneLeftAlone(t *testing.T) {
	w, s := new(world), store{}
	begin(w.keeper(s, "", first), "m1")("a")
	for trouble, upgrade := range map[string]func(int, []byte) ([]byte, error){
		"no idea":  func(int, []byte) ([]byte, error) { return nil, errors.New("no idea") },
		"panicked": func(int, []byte) ([]byte, error) { panic("oh") },
		"64 KiB":   func(int, []byte) ([]byte, error) { return make([]byte, proto.MaxProgressBytes+1), nil },
	} {
		broken := w.keeper(s, "", netcode.Progress{Version: 2, Upgrade: upgrade})
		if begin(broken, "m2")("lost"); !strings.Contains(broken.Status().Trouble, trouble) {
			t.Errorf("the status is %+v", broken.Status())
		}
	}
	later := w.keeper(s, "", netcode.Progress{Version: 3, Upgrade: func(v int, data []byte) ([]byte, error) { return fmt.Appendf(data, "<%d", v), nil }})
	begin(later, "m3")("b")
	old := w.keeper(s, "", first)
	if begin(old, "m4")("lost"); !strings.Contains(old.Status().Trouble, "newer version") {
		t.Errorf("the status is %+v", old.Status())
	}
	has(t, later, "a<1b", false)
}

func TestGuestIsToldOfAFullStore(t *testing.T) {
	k := new(world).keeper(nil, "", first)
	begin(k, "m1")("a")
	if has(t, k, "a", false); !strings.Contains(k.Status().Trouble, "it is full") {
		t.Errorf("the status is %+v", k.Status())
	}
}

// Two devices play and crash, with a server that is often away and that loses replies.
func TestAccountsLatestDeedIsNeverLost(t *testing.T) {
	for seed := range uint64(300) {
		rng, w, shelves := rand.New(rand.NewPCG(seed, 0)), new(world), [2]store{{}, {}}
		var latest [2]string
		for n := range 6 {
			device := rng.IntN(2)
			k := w.keeper(shelves[device], "Ann", first)
			sync := func() {
				_ = k.Sync(func(r proto.Request) (*proto.Reply, error) {
					if rng.IntN(3) == 0 {
						return nil, errors.New("away")
					}
					if reply, _ := w.ask(r); rng.IntN(3) > 0 {
						return reply, nil
					}
					return nil, errors.New("lost")
				})
			}
			sync()
			latest[device] = fmt.Sprint(n)
			begin(k, latest[device])(latest[device])
			sync()
		}
		var everything string
		for _, device := range []int{0, 1, 0} {
			k := w.keeper(shelves[device], "Ann", first)
			testenv.Check(t, k.Sync(w.ask))
			for _, p := range append(k.read().Others, k.read().Current) {
				everything += string(p.Data)
			}
		}
		if !strings.Contains(string(w.kept.Data), "5") || !strings.Contains(everything, latest[0]) || !strings.Contains(everything, latest[1]) {
			t.Fatalf("seed %d: the server has %q, and the devices %q, after %q", seed, w.kept.Data, everything, latest)
		}
	}
}

func frozen(tb testing.TB) []byte {
	data, err := os.ReadFile("testdata/v1.json")
	testenv.Check(tb, err)
	return data
}

func TestFirstFormatOpensWhole(t *testing.T) {
	w := new(world)
	k := w.keeper(store{w.keeper(nil, "Ann", first).name: frozen(t)}, "Ann", first)
	if has(t, k, "later", true); !k.Status().Unsent {
		t.Error("it is taken to have been sent")
	}
	k.Choose(true)
	has(t, k, "earlier", false)
}

func FuzzRecord(f *testing.F) {
	f.Add(frozen(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		w := new(world)
		name := w.keeper(nil, "Ann", first).name
		k := w.keeper(store{name: data}, "Ann", first)
		begin(k, "m")("deed")
		if k.Status().Trouble == "" && !strings.HasSuffix(string(k.Load()), "deed") {
			t.Error("a deed is lost with no word")
		}
		k.Choose(true)
		_ = k.Sync(w.ask)
	})
}
