package stage

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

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
			r := NewReader(Config[int, byte]{Read: func(Hands, *int, int) byte { return seen }}, 60, NewTrouble())
			for _, step := range []byte(script) {
				switch step {
				case 'T':
					got = append(got, r.Tick(nil, 0, 0))
				case 'W':
					time.Sleep(2 * time.Second)
				default:
					seen = map[byte]byte{'P': 'P', 't': 'P', 'R': 'R'}[step]
					r.expect(map[byte]edge{'P': pressEdge, 'R': releaseEdge}[seen])
					if step == 't' {
						got = append(got, r.Tick(nil, 0, 0))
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
