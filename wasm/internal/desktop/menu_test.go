//go:build !js

package desktop

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/wasm/internal/input"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// fixedRoom always has the same view, and refuses every command.
type fixedRoom struct {
	view ui.View
	done []ui.Command
}

func (r *fixedRoom) View() ui.View { return r.view }

func (r *fixedRoom) Do(c ui.Command) error {
	r.done = append(r.done, c)
	return errors.New("Not now.")
}

func (r *fixedRoom) Changed() <-chan struct{} {
	always := make(chan struct{})
	close(always)
	return always
}

var fleet = netcode.Choice{Label: "Fleet", Max: 3, Budget: 4, Options: []netcode.Option{
	{Label: "Skiff", Cost: 1}, {Label: "Hulk", Cost: 4}, {Label: "Sloop", Cost: 2},
}}

func TestKeysBecomeCommands(t *testing.T) {
	lobby := netcode.Lobby{Settings: []netcode.Setting{{Label: "Pace", Options: []string{"Slow", "Fast"}}}, Choices: []netcode.Choice{fleet}}
	for _, c := range []struct {
		phase ui.Phase
		keys  []ebiten.Key
		want  ui.Command
	}{
		{ui.Lobby, []ebiten.Key{ebiten.KeyEnter}, ui.Command{Do: ui.Ready}},
		{ui.Lobby, []ebiten.Key{ebiten.KeyV, ebiten.KeyC}, ui.Command{Do: ui.Computers, Value: 1}},
		{ui.Lobby, []ebiten.Key{ebiten.KeyLeft}, ui.Command{Do: ui.Set, Value: 1}},
		{ui.Lobby, []ebiten.Key{ebiten.KeyUp, ebiten.KeyRight}, ui.Command{Do: ui.Choose, Picks: []int{0, 0}}},
		{ui.Playing, []ebiten.Key{ebiten.KeyEnter, ebiten.KeyLeft, ebiten.KeyP}, ui.Command{Do: ui.PauseMatch}},
		{ui.Lobby, []ebiten.Key{ebiten.KeyS, ebiten.KeyA}, ui.Command{Do: ui.AddLocal, Local: 1}},
		{ui.Paused, []ebiten.Key{ebiten.KeyEnter}, ui.Command{Do: ui.Resume}},
		{ui.Results, []ebiten.Key{ebiten.KeyEnter}, ui.Command{Do: ui.Rematch}},
	} {
		room := &fixedRoom{view: ui.View{Phase: c.phase, Me: 1, Settings: []int{0}, Members: []ui.Member{{ID: 1, Choices: [][]int{{0}}}}}}
		menu := roomMenu{room: room, lobby: lobby, couch: input.NewCouch(nil, 60)}
		for _, key := range c.keys {
			menu.press(key)
		}
		if !reflect.DeepEqual(room.done, []ui.Command{c.want}) {
			t.Errorf("%v in the phase %s gave %+v, want %+v", c.keys, c.phase, room.done, c.want)
		}
		if c.phase != ui.Playing && !slices.Contains(menu.lines(), "Not now.") {
			t.Errorf("the refusal is missing from %q", menu.lines())
		}
	}
}

func TestTurningAPickSkipsWhatIsNotAllowed(t *testing.T) {
	for _, c := range []struct {
		picks       []int
		place, step int
		want        []int
	}{
		{[]int{0, 0}, 1, 1, []int{0, 2}}, // the Hulk is over the budget
		{[]int{0, 0}, 0, -1, []int{0}},
		{[]int{0}, 0, -1, []int{2}}, // the last pick can't go
		{[]int{1}, 1, 1, []int{1}},
	} {
		if got := turnPick(fleet, c.picks, c.place, c.step); !slices.Equal(got, c.want) {
			t.Errorf("%+v gave %v", c, got)
		}
	}
}

func TestWrap(t *testing.T) {
	got := wrap([]string{"one two three", "", "abcdefghij", "é世\n"}, 8)
	if want := []string{"one two", "three", "", "abcdefgh", "ij", "é??"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFlagsMayComeBeforeOrAfterTheLink(t *testing.T) {
	got, err := parseArgs(strings.Fields("game -name Ada http://example.com/#CODE --spectate"))
	if err != nil || got.Name != "Ada" || got.URL != "http://example.com/#CODE" || !got.Spectate {
		t.Errorf("got %+v, %v", got, err)
	}
	if got, err := parseArgs([]string{"game"}); err != nil || got.URL != localServer {
		t.Errorf("with no link, got %+v, %v", got, err)
	}
	if _, err := parseArgs(strings.Fields("game one two")); err == nil {
		t.Error("two links were accepted")
	}
}
