package netcode_test

import (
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
	type Ship struct{ OnHit chan int }
	type Fleet struct{ Ships [4]Ship }
	type Aim struct{ Target *int }
	type Huge struct {
		Map [netcode.MaxStateBytes + 1]byte
	}
	type game = netcode.Game[Race, Pedals]
	for want, err := range map[string]error{
		"Fleet.Ships[0].OnHit has type chan int: a channel can't be saved":                  gameOf[Fleet, Pedals]().Validate(),
		"the input must be plain data, but Aim.Target has type *int: hold the value itself": gameOf[Race, Aim]().Validate(),
		"the input has 40 bytes and the limit is 32":                                        gameOf[Race, [5]int64]().Validate(),
		"Huge takes 4194305 bytes and the limit is 4 MiB":                                   gameOf[Huge, Pedals]().Validate(),

		"ID needs":                   changed(func(g *game) { g.ID = "" }),
		"both Start and Step":        changed(func(g *game) { g.Step = nil }),
		"set both Encode and Decode": changed(func(g *game) { g.Decode = func([]byte, *Race) error { return nil } }),
		"nil has no type":            changed(func(g *game) { g.Types = []any{nil} }),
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

}
