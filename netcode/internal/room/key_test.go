package room

import (
	"testing"

	"github.com/hindsight-netplay/hindsight/netcode"
)

func mustKey[S, I any](t *testing.T, g netcode.Game[S, I]) string {
	t.Helper()
	key, err := GameKey(g)
	if err != nil {
		t.Fatal(err)
	}
	return key
}

// Builds of two releases meet only while this holds. If the wire changes, so must the key.
func TestKeyOfThisVersion(t *testing.T) {
	if got, want := mustKey(t, counter), "counter/1 p3 60Hz 2-8 i1 s16 l5fe918a2 r3ae1c781"; got != want {
		t.Errorf("the key is %q, want %q", got, want)
	}
}

func TestKeyTellsApartWhatCannotPlayTogether(t *testing.T) {
	type game = netcode.Game[[4]int32, int8]
	for name, test := range map[string]struct {
		change func(*game)
		meets  bool
	}{
		"version":   {change: func(g *game) { g.ID = "counter/2" }},
		"tick rate": {change: func(g *game) { g.TickRate = 30 }},
		"seats":     {change: func(g *game) { g.MaxPlayers = 4 }},
		"computer":  {change: func(g *game) { g.Computer = func(*[4]int32, int) int8 { return 0 } }},
		"options":   {change: func(g *game) { g.Lobby.Settings = []netcode.Setting{{Options: []string{"a", "b", "c"}}} }},
		"costs":     {change: func(g *game) { g.Lobby.Choices = []netcode.Choice{{Options: []netcode.Option{{}, {Cost: 1}}}} }},
		"table":     {change: func(g *game) { g.Lobby.Table = nil }},
		"step": {change: func(g *game) {
			g.Step = func(s *[4]int32, f *netcode.Frame[int8]) {
				if counter.Step(s, f); f.Number == 700 {
					s[3]++
				}
			}
		}},
		"level": {change: func(g *game) { g.Start = func(netcode.Setup) [4]int32 { return [4]int32{3: 7} } }},
		"sounds": {meets: true, change: func(g *game) {
			g.Step = func(s *[4]int32, f *netcode.Frame[int8]) { counter.Step(s, f); f.Emit(netcode.Event{Kind: 1}) }
		}},
		"words": {meets: true, change: func(g *game) {
			g.Title, g.Lobby.Settings = "Zähler", []netcode.Setting{{Options: []string{"ä", "ö"}}}
		}},
	} {
		other := counter
		if test.change(&other); (mustKey(t, other) == mustKey(t, counter)) != test.meets {
			t.Errorf("with other %s the key is %q", name, mustKey(t, other))
		}
	}
}

func TestKeyOfAGameThatIsNotDeterministicLetsItsPlayersMeet(t *testing.T) {
	g, calls := counter, int32(0)
	g.Step = func(s *[4]int32, _ *netcode.Frame[int8]) { calls++; s[0] += calls }
	if first, second := mustKey(t, g), mustKey(t, g); first != second {
		t.Errorf("the keys are %q and %q", first, second)
	}
}

func TestKeyWaitsForNoComputer(t *testing.T) {
	for _, dropIn := range []bool{false, true} {
		g := counter
		g.DropIn, g.Computer = dropIn, func(*[4]int32, int) int8 { t.Error("it is asked to think"); return 0 }
		mustKey(t, g)
	}
}
