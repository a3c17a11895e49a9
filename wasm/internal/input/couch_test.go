package input

import (
	"fmt"
	"slices"
	"testing"
)

func pressable(id string, keys ...string) Control {
	return Control{Kind: Button, Parts: []Part{{ID: id, Keys: keys, Gamepad: []string{"Button0"}}}}
}

func fourWay(kind Kind, id string) Control {
	c := Control{Kind: kind}
	for way := range 4 {
		c.Parts = append(c.Parts, Part{ID: fmt.Sprint(id, way)})
	}
	return c
}

// holding returns the players whose first control is held.
func holding(c *Couch) (locals []int) {
	for _, place := range c.Places() {
		if c.Of(place.Local).Read().Values[0].Held[0] {
			locals = append(locals, place.Local)
		}
	}
	return locals
}

func TestEachKeyWorksForOnePlayer(t *testing.T) {
	c := NewCouch([]Control{pressable("jump", "Enter", "Mouse0")}, 60)
	c.Rebind(Bindings{Keyboard: map[string][]string{"jump": {"KeyB", "Mouse0"}}})
	for _, step := range []struct {
		do   func()
		want string // for KeyB, Space, Period and Mouse0
	}{
		{func() {}, "[0][][][0]"},
		{func() { c.Seat([]int{3}) }, "[][0][3][0]"},
		{func() { c.Hand(3, LeftHalf) }, "[][3][0][0]"},
		{func() { c.Seat([]int{1, 3}) }, "[][3][0][0]"}, // A third person does not get the first one's keys.
		{func() { c.Hand(1, RightHalf) }, "[][3][1][0]"},
		{func() { c.Hand(1, LeftHalf) }, "[][1][3][0]"},
		{func() { c.Seat([]int{1, 2, 3}) }, "[][1][3][0]"},
		{func() { c.Seat(nil) }, "[0][][][0]"},
	} {
		step.do()
		got := ""
		for _, code := range []string{"KeyB", "Space", "Period", "Mouse0"} {
			c.Press(Keyboard, code, true)
			got += fmt.Sprint(holding(c))
			c.Press(Keyboard, code, false)
		}
		if got != step.want {
			t.Errorf("with %v the keys work for %s, want %s", c.Places(), got, step.want)
		}
	}
}

func TestNobodyIsLeftWithoutADeviceUnnoticed(t *testing.T) {
	c := NewCouch([]Control{pressable("jump", "Enter")}, 60)
	want := func(local int, lacks bool) {
		t.Helper()
		if got, found := c.Lacking(); found != lacks || found && got != local {
			t.Errorf("with %v, it says %d, %v", c.Places(), got, found)
		}
	}
	c.Seat([]int{1})
	want(0, false)
	c.Seat([]int{1, 2})
	want(2, true)
	c.Hand(2, LeftHalf)
	want(0, true)
	c.SetGamepads(map[Device]Gamepad{0: {}})
	want(0, false)
	c.Hand(2, 0)
	c.SetGamepads(map[Device]Gamepad{})
	want(2, true)

	c.Seat(nil)
	c.HasKeyboard(false)
	if c.Seat([]int{1}); slices.Contains(c.Choices(), RightHalf) {
		t.Errorf("a phone offers %v", c.Choices())
	}
	want(1, true)
}

func TestGamepadsKeepTheirPlayersAndCanBeRebound(t *testing.T) {
	c := NewCouch([]Control{pressable("jump", "Enter")}, 60)
	c.Rebind(Bindings{Gamepads: map[string][]string{"jump": {ButtonCode(1)}}, Right: map[string][]string{"jump": {"KeyM"}}})
	pad := func(model string, pressed float64) Gamepad {
		return Gamepad{Standard: true, Model: model, Buttons: []float64{0, pressed}}
	}
	c.SetGamepads(map[Device]Gamepad{0: pad("red", 0), 1: pad("blue", 0)})
	c.Hand(1, 1)
	c.Seat([]int{1, 2})
	for _, indexes := range [][2]Device{{0, 1}, {1, 0}, {3, 2}} {
		c.SetGamepads(map[Device]Gamepad{})
		c.SetGamepads(map[Device]Gamepad{indexes[0]: pad("red", 0), indexes[1]: pad("blue", 1)})
		if got := fmt.Sprint(holding(c)); got != "[1]" {
			t.Errorf("at %v, blue works for %s", indexes, got)
		}
	}
	c.SetGamepads(nil)
	if c.Press(Keyboard, "KeyM", true); fmt.Sprint(holding(c)) != "[2]" {
		t.Error("the right half's own key does not work")
	}
}

func TestAHalfHasKeysForWhatItsPlayerCanUse(t *testing.T) {
	twinStick := []Control{fourWay(Pointer, "aim"), fourWay(Stick, "move"), pressable("fire", "Mouse0"), fourWay(Stick, "shoot"), pressable("dash", "Space")}
	pointing := twinStick[:3]
	platformer := []Control{pressable("left", "KeyA"), pressable("jump", "Space"), pressable("right", "ArrowRight")}
	for _, test := range []struct {
		controls []Control
		hasMouse bool
		ids      []string
		want     string
	}{
		{twinStick, false, []string{"aim0", "move0", "shoot0", "fire", "dash"}, "[][ArrowUp][KeyI][][Period]"},
		{pointing, false, []string{"aim0", "move0", "fire"}, "[KeyI][ArrowUp][Period]"},
		{pointing, true, []string{"aim0", "move0", "fire"}, "[][ArrowUp][Mouse0]"},
		{platformer, false, []string{"left", "right", "jump"}, "[ArrowLeft][ArrowRight][Period]"},
	} {
		keys, got := rightHalf.layout(test.controls, test.hasMouse), ""
		for _, id := range test.ids {
			got += fmt.Sprint(keys[id])
		}
		if got != test.want {
			t.Errorf("%v have the keys %s, want %s", test.ids, got, test.want)
		}
	}
}

func TestAnUnusedGamepadKnocksOnce(t *testing.T) {
	c := NewCouch([]Control{pressable("jump")}, 60)
	press := func(values ...float64) (knocks []Device) {
		pads := map[Device]Gamepad{2: {Buttons: []float64{1}}} // Its button is stuck, and it has no standard layout.
		for i, value := range values {
			pads[Device(i)] = Gamepad{Standard: true, Buttons: []float64{value}}
		}
		c.SetGamepads(pads)
		for device, ok := c.TakeKnock(); ok; device, ok = c.TakeKnock() {
			knocks = append(knocks, device)
		}
		return knocks
	}
	if knocks := press(0, 1); !slices.Equal(knocks, []Device{1}) {
		t.Fatalf("the knocks are %v", knocks)
	}
	c.Hand(1, 1)
	c.Seat([]int{1})
	press(0, 0)
	if knocks := press(0, 1); knocks != nil || !slices.Equal(holding(c), []int{1}) {
		t.Errorf("its player's press knocks for %v, and works for %v", knocks, holding(c))
	}
	press(1, 0) // Nobody answers, so it is the first player's.
	c.Seat(nil)
	press(0, 0)
	if knocks := press(1, 1); knocks != nil || !slices.Equal(holding(c), []int{0}) {
		t.Errorf("used gamepads knock for %v, and work for %v", knocks, holding(c))
	}
}
