package play

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/hindsight-netplay/hindsight/wasm/internal/input"
)

func TestReaderGetsTheControlsTheStateAndTheSeat(t *testing.T) {
	move := &Stick{Label: "Move", Keys: []Cross{WASD}}
	gas := &Trigger{Label: "Gas", Keys: []ebiten.Key{ebiten.KeyDigit1}}
	fire := &Button{Label: "Fire", Mouse: []ebiten.MouseButton{ebiten.MouseButtonRight}}
	aim := &Pointer{Label: "Aim"}
	type all struct {
		move          Tilt
		gas           int8
		held, pressed bool
		aim           Point
		from          int
	}
	r := newReader(Options[int, all]{
		Controls: []Control{move, gas, fire, aim},
		ReadControls: func(r *Reading, state *int, seat int) all {
			at, _ := r.Point(aim)
			return all{r.Tilt(move), r.Pull(gas), r.Held(fire), r.Pressed(fire), at, *state + seat}
		},
	}, 60, newTrouble())
	r.devices.Resize(100, 100)
	r.devices.Point(30, 40)
	for _, code := range []string{"KeyW", "Digit1", "Mouse2"} {
		r.devices.Press(input.Keyboard, code, true)
	}
	want := all{Tilt{0, -Full}, Full, true, true, Point{30, 40}, 12}
	if got := r.tick(new(10), 2, 0); got != want {
		t.Errorf("read %+v", got)
	}
	if want.pressed = false; r.tick(new(10), 2, 0) != want {
		t.Errorf("then it read %+v", r.tick(new(10), 2, 0))
	}
}

func TestUndeclaredControlIsReportedOnce(t *testing.T) {
	r := newReader(Options[int, bool]{
		ReadControls: func(r *Reading, _ *int, _ int) bool { return !r.Held(&Button{Label: "Jump"}) },
	}, 60, newTrouble())
	first, second := r.tick(nil, 0, 0), r.tick(nil, 0, 0)
	if first || second || len(r.trouble.texts) != 1 {
		t.Fatalf("the input is not zero, or there are %d reports", len(r.trouble.texts))
	}
	if text := <-r.trouble.texts; !strings.Contains(text, `"Jump" is not in Options.Controls`) {
		t.Errorf("the player was told %q", text)
	}
}

// In a script, P and R are Updates with a press and a release, T is a tick, t is a tick
// during an Update with a press, and W is a long wait. The input is the edge that the reader saw.
func TestEachPressReachesExactlyOneTick(t *testing.T) {
	for script, want := range map[string]string{
		"PTT":     "P-",
		"PTRTT":   "PR-",
		"PPTTT":   "PP-",
		"tT":      "P-",
		"PRTT":    "P-",
		"RPTT":    "P-",
		"PPPPTTT": "PP-",
		"PWT":     "-",
	} {
		synctest.Test(t, func(t *testing.T) {
			seen, got := byte('-'), []byte{}
			r := newReader(Options[int, byte]{ReadControls: func(*Reading, *int, int) byte { return seen }}, 60, newTrouble())
			for _, step := range []byte(script) {
				switch step {
				case 'T':
					got = append(got, r.tick(nil, 0, 0))
				case 'W':
					time.Sleep(2 * time.Second)
				default:
					seen = map[byte]byte{'P': 'P', 't': 'P', 'R': 'R'}[step]
					r.expect(map[byte]edge{'P': pressEdge, 'R': releaseEdge}[seen])
					if step == 't' {
						got = append(got, r.tick(nil, 0, 0))
					}
					r.readAhead(nil, 0)
					r.expect(noEdge)
					seen = '-'
				}
			}
			if !slices.Equal(got, []byte(want)) {
				t.Errorf("%s gave %s, want %s", script, got, want)
			}
		})
	}
}
