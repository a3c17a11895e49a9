// Package cost tells an author what a game takes, and whether a browser will keep up, for `sim` and /dev.
package cost

import (
	"fmt"
	"runtime"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
)

// browserSlowdown is about how much longer the same Go takes as WebAssembly.
const browserSlowdown = 4

// Report is the cost of a game at some point of a match. Times are in microseconds.
type Report struct {
	Step       float64          `json:"stepMicros"`
	Copy       float64          `json:"copyMicros"`
	Save       float64          `json:"saveMicros"`
	Load       float64          `json:"loadMicros"`
	StateBytes int              `json:"stateBytes"`
	Heaviest   []netcode.Weight `json:"heaviest"`
	// BrowserTick is what a tick that rolls back 8 frames takes in a browser on this machine, and
	// Allowed what the tick rate leaves for it.
	BrowserTick float64 `json:"browserTickMicros"`
	Allowed     float64 `json:"allowedMicros"`
	Holds       bool    `json:"holdsTickRate"`
}

// Meter times the frames of one game. It is not safe for concurrent use.
type Meter[S, I any] struct {
	game netcode.Game[S, I]
	// took is the time in the game's Step and Computer, over so many steps since the last report.
	took  time.Duration
	steps int
}

// Watch returns the game with a Step and a Computer that the meter times.
func (m *Meter[S, I]) Watch(game netcode.Game[S, I]) netcode.Game[S, I] {
	m.game = game.WithDefaults()
	game.Step = func(state *S, f *netcode.Frame[I]) {
		began := time.Now()
		m.game.Step(state, f)
		m.took, m.steps = m.took+time.Since(began), m.steps+1
	}
	if game.Computer != nil {
		game.Computer = func(state *S, seat int) I {
			began := time.Now()
			input := m.game.Computer(state, seat)
			m.took += time.Since(began)
			return input
		}
	}
	return game
}

// Report measures a state, and the steps since the last call.
func (m *Meter[S, I]) Report(state *S) (Report, error) {
	step := m.took / time.Duration(max(m.steps, 1))
	m.took, m.steps = 0, 0
	c, err := netcode.Measure(m.game, state)
	return newReport(step, c, m.game.TickRate), err
}

func newReport(step time.Duration, c netcode.StateCost, tickRate int) Report {
	micros := func(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }
	tick, allowed := time.Duration(c.Steps)*step+time.Duration(c.Copies)*c.Copy+c.Save, time.Second/time.Duration(tickRate)
	if runtime.GOOS != "js" {
		tick *= browserSlowdown
	}
	return Report{micros(step), micros(c.Copy), micros(c.Save), micros(c.Load), c.Bytes, c.Heaviest, micros(tick), micros(allowed), tick <= allowed}
}

// Rows returns the report for people, as pairs of a name and a text. The verdict is last.
func (r Report) Rows() [][2]string {
	rows := [][2]string{{"step", duration(r.Step)}, {"copy", duration(r.Copy)}, {"save", duration(r.Save)}, {"load", duration(r.Load)}, {"state", size(r.StateBytes) + " when saved"}}
	for _, w := range r.Heaviest {
		rows = append(rows, [2]string{"heaviest", size(w.Bytes) + " in " + w.Path})
	}
	verdict := "holds the tick rate"
	if !r.Holds {
		verdict = "will not hold the tick rate"
	} else if 2*r.BrowserTick > r.Allowed {
		verdict = "holds the tick rate, with little left for drawing or for a slower machine"
	}
	return append(rows, [2]string{"a browser", fmt.Sprintf("%s: rolling back 8 frames takes about %s, of %s", verdict, duration(r.BrowserTick), duration(r.Allowed))})
}

func duration(micros float64) string {
	if micros < 1000 {
		return fmt.Sprintf("%.1f µs", micros)
	}
	return fmt.Sprintf("%.1f ms", micros/1000)
}

func size(bytes int) string {
	if bytes < 10<<10 {
		return fmt.Sprintf("%d B", bytes)
	}
	return fmt.Sprintf("%d KiB", bytes>>10)
}
