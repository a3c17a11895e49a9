package play

import "testing"

func TestTapBetweenTicksCountsOnce(t *testing.T) {
	var c controls
	c.set("Space", buttonA)
	c.set("Space", 0)
	if first, second := c.read(), c.read(); first != (Pad{A: true}) || second != (Pad{}) {
		t.Errorf("two ticks read %+v and %+v", first, second)
	}
}

func TestButtonIsHeldWhileAnySourceHoldsIt(t *testing.T) {
	var c controls
	c.set("KeyA", keyButtons["KeyA"])
	c.set("touch", Pad{Left: true, B: true}.buttons())
	c.read()
	c.set("touch", 0)
	if got := c.read(); got != (Pad{Left: true}) {
		t.Errorf("read %+v", got)
	}
}

func TestLosingFocusReleasesEverything(t *testing.T) {
	var c controls
	c.set("ArrowUp", buttonUp)
	c.release()
	if got := c.read(); got != (Pad{}) {
		t.Errorf("read %+v", got)
	}
}

func TestDirections(t *testing.T) {
	for _, c := range []struct {
		pad  Pad
		x, y int32
	}{
		{Pad{Left: true, Down: true}, -1, 1},
		{Pad{Left: true, Right: true, Up: true}, 0, -1},
		{stickButtons(0.9, 0.2).pad(), 1, 0},
		{stickButtons(-0.1, -1).pad(), 0, -1},
	} {
		if x, y := c.pad.Direction(); x != c.x || y != c.y {
			t.Errorf("%+v points to %d, %d", c.pad, x, y)
		}
	}
}
