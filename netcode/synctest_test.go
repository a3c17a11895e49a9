package netcode_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/netcode"
)

type Pantry struct {
	Jars   []int
	Labels map[int]int
	Eaten  int
	Cache  int `netcode:"-"`
}

func pantryGame() netcode.Game[Pantry, Pedals] {
	return netcode.Game[Pantry, Pedals]{
		ID:    "pantry/1",
		Start: func(netcode.Setup) Pantry { return Pantry{Jars: []int{1, 2}, Labels: map[int]int{1: 1, 2: 2, 3: 3}} },
		Step: func(s *Pantry, f *netcode.Frame[Pedals]) {
			if s.Cache++; f.Number >= 20 {
				s.Jars[1]++
				s.Eaten++
			}
		},
		Encode: func(buf []byte, s *Pantry) []byte {
			data, _ := json.Marshal(Pantry{Jars: s.Jars, Labels: s.Labels, Eaten: s.Eaten})
			return append(buf, data...)
		},
		Decode: func(data []byte, s *Pantry) error { *s = Pantry{}; return json.Unmarshal(data, s) },
	}
}

func TestSyncTestNamesTheFrameAndTheField(t *testing.T) {
	type game = netcode.Game[Pantry, Pedals]
	if err := netcode.SyncTest(pantryGame(), netcode.SyncOptions{Frames: 100}); err != nil {
		t.Fatalf("a sound game failed: %v", err)
	}
	for name, test := range map[string]struct {
		spoil func(*game)
		want  string
	}{
		"a field left out": {func(g *game) {
			encode := g.Encode
			g.Encode = func(buf []byte, s *Pantry) []byte { return encode(buf, &Pantry{Jars: s.Jars, Labels: s.Labels}) }
		}, `at frame 21: Pantry.Eaten is 1, but 0 after Encode and Decode: one of them leaves it out, or gets it wrong$`},
		"a field decoded wrongly": {func(g *game) {
			decode := g.Decode
			g.Decode = func(data []byte, s *Pantry) error {
				err := decode(data, s)
				s.Jars[1] %= 16
				return err
			}
		}, `at frame 34: Pantry.Jars\[1\] is 16, but 0 after Encode and Decode`},
		"a Decode that keeps old keys": {func(g *game) {
			g.Step = func(s *Pantry, f *netcode.Frame[Pedals]) { delete(s.Labels, int(f.Number)) }
			g.Decode = func(data []byte, s *Pantry) error { return json.Unmarshal(data, s) }
		}, `at frame 2: Pantry.Labels is .* after Encode and Decode`},
		"a Start that changes its setup": {func(g *game) {
			start := g.Start
			g.Start = func(setup netcode.Setup) Pantry { setup.Players[1].Name = "Rival"; return start(setup) }
		}, `Start changes Setup.Players\[1\].Name from Player 2 to Rival: copy`},
		"a Predict that panics": {func(g *game) {
			g.Predict = func(Pedals, Pedals) Pedals { panic("no idea") }
		}, `Predict\(.*\) panicked: no idea`},
		"an aliased slice": {func(g *game) {
			shared, decode := make([]int, 0, 2), g.Decode
			g.Decode = func(data []byte, s *Pantry) error {
				err := decode(data, s)
				s.Jars = append(shared, s.Jars...)
				return err
			}
		}, `at frame 22: Pantry.Jars\[1\] is .*: Decode gives two states the same memory`},
		"a range over a map": {func(g *game) {
			g.Step = func(s *Pantry, _ *netcode.Frame[Pedals]) {
				for label := range s.Labels {
					s.Eaten = s.Eaten%1000*3 + label
				}
			}
		}, `at frame \d+: Pantry.Eaten is .* range over a map`},
		"a global": {func(g *game) {
			calls := 0
			g.Step = func(s *Pantry, _ *netcode.Frame[Pedals]) { calls++; s.Eaten = calls }
		}, `at frame 1: Pantry.Eaten is`},
		"a panic": {func(g *game) {
			g.Step = func(s *Pantry, f *netcode.Frame[Pedals]) { s.Jars[f.Number/5]++ }
		}, `at frame 11: the game panicked: .*index out of range.*, at synctest_test.go:\d+`},
		"a Decode that fails": {func(g *game) {
			g.Decode = func(data []byte, s *Pantry) error { return json.Unmarshal(data[1:], s) }
		}, `what Encode wrote does not Decode`},
	} {
		g := pantryGame()
		test.spoil(&g)
		if err := netcode.SyncTest(g); err == nil || !regexp.MustCompile(test.want).MatchString(err.Error()) {
			t.Errorf("%s: got %v, want %s", name, err, test.want)
		}
	}
}

func TestSyncTestPlaysEveryOption(t *testing.T) {
	for want, spoiled := range map[string]func(netcode.Setup) bool{
		`Weather "Fog"`:    func(s netcode.Setup) bool { return s.Settings[0] == 2 },
		`seat 1's Car [9]`: func(s netcode.Setup) bool { return s.Players[1].Choices[0][0] == 9 },
	} {
		g, calls := pantryGame(), 0
		g.Lobby.Settings = []netcode.Setting{{Label: "Weather", Options: []string{"Sun", "Rain", "Fog"}}}
		g.Lobby.Choices = []netcode.Choice{{Label: "Car", Options: make([]netcode.Option, 10)}}
		g.Start = func(s netcode.Setup) Pantry {
			if spoiled(s) {
				calls++
			}
			return Pantry{Jars: []int{0, 0}, Eaten: calls}
		}
		if err := netcode.SyncTest(g, netcode.SyncOptions{Frames: 10}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a failure with %s", err, want)
		}
	}
}

func TestSyncTestLetsACodecLeaveOutWhatEachStepWorksOut(t *testing.T) {
	g := pantryGame()
	encode := g.Encode
	g.Encode = func(buf []byte, s *Pantry) []byte { return encode(buf, &Pantry{Jars: s.Jars, Labels: s.Labels}) }
	g.Step = func(s *Pantry, _ *netcode.Frame[Pedals]) { s.Jars[0]++; s.Eaten = s.Jars[0] }
	if err := netcode.SyncTest(g, netcode.SyncOptions{Frames: 50}); err != nil {
		t.Error(err)
	}
}

func TestSyncTestPlaysAsFarAsTheComputerGets(t *testing.T) {
	g, calls := gameOf[[2]int32, int32](), int32(0)
	g.Computer = func(s *[2]int32, _ int) int32 { return 1_000_000 + s[0] }
	g.Step = func(s *[2]int32, f *netcode.Frame[int32]) {
		if f.Inputs[0] == 1_000_000+s[0] { // It is the only legal move.
			s[0]++
		}
		if calls++; s[0] == 30 {
			s[1] = calls
		}
	}
	if err := netcode.SyncTest(g); err == nil || !strings.Contains(err.Error(), "played by Computer, and seed 0: at frame 30") {
		t.Errorf("got %v", err)
	}
}

// A game made anew stands for another process.
func TestSyncTestFindsWhatDiffersBetweenProcesses(t *testing.T) {
	type State struct{ Walls, Path int32 }
	type game = netcode.Game[State, Pedals]
	for want, change := range map[string]func(g *game, process int32){
		"<nil>": func(g *game, _ int32) { g.DropIn = true },
		"at frame 0: State.Walls is 1 in a second process but 0 in this one: what the game loads": func(g *game, process int32) {
			g.Start = func(netcode.Setup) State { return State{Walls: process / 5} }
		},
		"at frame 51: State.Path is 50 in a second process that joined at frame 50 but 0 in this one: the rules keep": func(g *game, _ int32) {
			cache := map[string]int32{}
			g.Step = func(s *State, f *netcode.Frame[Pedals]) {
				if _, known := cache["path"]; !known {
					cache["path"] = int32(f.Number)
				}
				s.Path = cache["path"]
			}
		},
	} {
		processes := int32(0)
		start := func() game {
			g := gameOf[State, Pedals]()
			g.Step = func(s *State, f *netcode.Frame[Pedals]) { s.Path += int32(f.Present) + int32(len(f.Arrivals)) }
			change(&g, processes)
			processes++
			return g
		}
		elsewhere := func(trace []byte) ([]byte, error) { return netcode.FollowTrace(start(), trace) }
		if got := fmt.Sprint(netcode.SyncTest(start(), netcode.SyncOptions{Frames: 100, Elsewhere: elsewhere})); !strings.Contains(got, want) {
			t.Errorf("got %s, want %q", got, want)
		}
	}
}

func TestSyncTestTriesCommandsThatNoHonestPlayerSends(t *testing.T) {
	type build struct{ Plot int8 }
	g := netcode.Game[[4]int32, bool]{
		ID: "plots/1", Commands: []any{build{}}, Start: func(netcode.Setup) (plots [4]int32) { return plots },
		Step: func(plots *[4]int32, f *netcode.Frame[bool]) {
			for _, c := range f.Commands {
				plots[c.Value.(build).Plot]++
			}
		},
	}
	if err := netcode.SyncTest(g); err == nil || !strings.Contains(err.Error(), "build{Plot:") || !strings.Contains(err.Error(), "must check it") {
		t.Errorf("an unchecked command gives %v", err)
	}
}
