package netcode_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/netcode"
)

func gameOf[S, I any]() netcode.Game[S, I] {
	return netcode.Game[S, I]{ID: "test/1", Start: func(netcode.Setup) (s S) { return s }, Step: func(*S, *netcode.Frame[I]) {}}
}

func changed(change func(*netcode.Game[Race, Pedals])) error {
	g := race
	change(&g)
	return g.Validate()
}

func TestValidateNamesTheFieldAndTheFix(t *testing.T) {
	type Ship struct{ Speed float64 }
	type Fleet struct{ Ships [4]Ship }
	type Bag struct{ Items []int }
	type Aim struct{ Target *int }
	type Huge struct {
		Map [netcode.MaxStateBytes + 1]byte
	}
	type game = netcode.Game[Race, Pedals]
	for want, err := range map[string]error{
		"Fleet.Ships[0].Speed has type float64: floating point differs":                       gameOf[Fleet, Pedals]().Validate(),
		"Bag.Items has type []int: use an array of fixed size and a count; or set Encode and": gameOf[Bag, Pedals]().Validate(),
		"the input must be plain data, but Aim.Target has type *int: hold the value itself":   gameOf[Race, Aim]().Validate(),
		"the input has 40 bytes and the limit is 32":                                          gameOf[Race, [5]int64]().Validate(),
		"Huge takes 4194305 bytes and the limit is 4 MiB":                                     gameOf[Huge, Pedals]().Validate(),

		"ID needs":                   changed(func(g *game) { g.ID = "" }),
		"both Start and Step":        changed(func(g *game) { g.Step = nil }),
		"set both Encode and Decode": changed(func(g *game) { g.Decode = func([]byte, *Race) error { return nil } }),
		"MaxPlayers 9":               changed(func(g *game) { g.MaxPlayers = 9 }),
		"TickRate -1":                changed(func(g *game) { g.TickRate = -1 }),
		`setting "Laps" needs`:       changed(func(g *game) { g.Lobby.Settings = []netcode.Setting{{Label: "Laps"}} }),
		"Car has no option 0":        changed(func(g *game) { g.Lobby.Choices = []netcode.Choice{{Label: "Car"}} }),
		"no kind of piece 0":         changed(func(g *game) { g.Lobby.Table = &netcode.Table{Width: 1, Height: 1, Layout: []netcode.Piece{{}}} }),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := gameOf[Fleet, Pedals]().Validate(); strings.Contains(err.Error(), "Encode") {
		t.Errorf("an encoder does not make a float safe, yet the advice is %q", err)
	}
}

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
		}, `at frame 22: Pantry.Eaten is 1 after a rollback but 2 without one: Encode or Decode leaves it out`},
		"an aliased slice": {func(g *game) {
			shared, decode := make([]int, 0, 2), g.Decode
			g.Decode = func(data []byte, s *Pantry) error {
				err := decode(data, s)
				s.Jars = append(shared, s.Jars...)
				return err
			}
		}, `at frame 22: Pantry.Jars\[1\] is`},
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
		}, `at frame 11: the game panicked: .*index out of range`},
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
