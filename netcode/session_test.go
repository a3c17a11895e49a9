package netcode_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
)

type twoBytes struct{ A, B uint8 }

// table is sessions on the reference workload: 60 Hz, a round trip of 100 ms, and two
// bytes of input that change every 6 to 10 frames. Its wires do not allocate.
type table[S any] struct {
	tb       testing.TB
	ticks    int
	sessions []*netcode.Session[S, twoBytes]
	// wires is by the tick of arrival, the addressee and the sender.
	wires [4][netcode.MaxPlayers][netcode.MaxPlayers][]byte
}

// counting returns a game whose step costs next to nothing, whatever its state's size.
func counting[S any](first func(*S) *uint32) netcode.Game[S, twoBytes] {
	g := gameOf[S, twoBytes]()
	g.Step = func(s *S, f *netcode.Frame[twoBytes]) {
		for _, in := range f.Inputs {
			*first(s) = *first(s)*31 + uint32(in.A) + uint32(in.B)
		}
		if f.Number%50 == 0 {
			f.Emit(netcode.Event{Kind: 1})
		}
	}
	return g
}

var trivial = counting(func(s *uint32) *uint32 { return s })

// newTable seats a player for each game, and plays for five seconds.
func newTable[S any](tb testing.TB, games ...netcode.Game[S, twoBytes]) *table[S] {
	tb.Helper()
	t := &table[S]{tb: tb}
	for seat, g := range games {
		rng, input, held := rand.NewPCG(uint64(seat), 0), twoBytes{}, uint64(0)
		s, err := netcode.NewSession(g, netcode.SessionConfig[twoBytes]{
			Setup: g.Lobby.DefaultSetup(len(games), 1), Seat: seat,
			Read: func() twoBytes {
				if held == 0 {
					input.A, held = input.A+1, 6+rng.Uint64()%5
				}
				held--
				return input
			},
			Send: func(to int, packet []byte) {
				wire := &t.wires[(t.ticks+3)%len(t.wires)][to][seat]
				*wire = append((*wire)[:0], packet...)
			},
		})
		if err != nil {
			tb.Fatal(err)
		}
		t.sessions = append(t.sessions, s)
	}
	for range 300 {
		t.tick()
	}
	return t
}

func (t *table[S]) tick() {
	now := time.Duration(t.ticks) * time.Second / 60
	for seat, s := range t.sessions {
		for from := range t.sessions {
			if wire := &t.wires[t.ticks%len(t.wires)][seat][from]; len(*wire) > 0 {
				if err := s.Receive(now, from, *wire); err != nil {
					t.tb.Fatal(err)
				}
				*wire = (*wire)[:0]
			}
		}
		s.Advance(now)
		s.Events()
	}
	t.ticks++
}

func TestSteadyPlayDoesNotAllocate(t *testing.T) {
	table := newTable(t, trivial, trivial, trivial, trivial)
	before := table.sessions[0].Stats()
	allocations := testing.AllocsPerRun(1, func() {
		for range 3600 {
			table.tick()
		}
	})
	if after := table.sessions[0].Stats(); allocations > 0 || after.Rollbacks-before.Rollbacks < 1000 {
		t.Errorf("%v allocations in a minute with %d rollbacks", allocations, after.Rollbacks-before.Rollbacks)
	}
}

func TestAlteredStateRaisesADesyncThatNamesTheFrame(t *testing.T) {
	altered := trivial
	altered.Step = func(s *uint32, f *netcode.Frame[twoBytes]) {
		if trivial.Step(s, f); f.Number == 314 {
			*s++
		}
	}
	table := newTable(t, trivial, altered)
	for range 60 {
		table.tick()
		_ = table.sessions[0].Err()
	}
	var desync *netcode.DesyncError
	if err := table.sessions[0].Err(); !errors.As(err, &desync) || *desync != (netcode.DesyncError{Frame: 320, Seat: 1}) {
		t.Errorf("got %v, want the first checkpoint after frame 314", err)
	}
}

func TestNewSessionRefusesBadConfigs(t *testing.T) {
	type config = netcode.SessionConfig[Pedals]
	for name, spoil := range map[string]func(*config){
		"no setup":     func(c *config) { c.Setup = netcode.Setup{} },
		"no such seat": func(c *config) { c.Seat = 2 },
		"no Send":      func(c *config) { c.Send = nil },
		"huge window":  func(c *config) { c.Window = 65 },
		"a setting":    func(c *config) { c.Setup.Settings = []int{1} },
		"a computer":   func(c *config) { c.Setup.Players[1].Computer = true },
	} {
		cfg := config{Setup: race.Lobby.DefaultSetup(2, 1), Read: func() Pedals { return Pedals{} }, Send: func(int, []byte) {}}
		spoil(&cfg)
		if _, err := netcode.NewSession(race, cfg); err == nil {
			t.Errorf("%s was taken", name)
		}
	}
}

// benchmarkFrame reports the time that one peer spends on one frame: receiving,
// rolling back, simulating, hashing and sending.
func benchmarkFrame[S any](b *testing.B, name string, g netcode.Game[S, twoBytes]) {
	b.Helper()
	for _, players := range []int{2, 4, 8} {
		b.Run(fmt.Sprintf("%s/%d_players", name, players), func(b *testing.B) {
			table := newTable(b, slices.Repeat([]netcode.Game[S, twoBytes]{g}, players)...)
			before := table.sessions[0].Stats()
			b.ReportAllocs()
			for b.Loop() {
				table.tick()
			}
			after := table.sessions[0].Stats()
			frames := float64(after.Frame - before.Frame)
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/frames/float64(players), "ns/frame")
			b.ReportMetric(1+float64(after.RollbackFrames-before.RollbackFrames)/frames, "steps/frame")
		})
	}
}

func BenchmarkFrame(b *testing.B) {
	benchmarkFrame(b, "trivial", trivial)
	benchmarkFrame(b, "1KiB", counting(func(s *[1 << 8]uint32) *uint32 { return &s[0] }))
	benchmarkFrame(b, "100KiB", counting(func(s *[100 << 8]uint32) *uint32 { return &s[0] }))
	benchmarkFrame(b, "1MiB", counting(func(s *[1 << 18]uint32) *uint32 { return &s[0] }))
}
