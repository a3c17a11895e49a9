package netcode

import (
	"fmt"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
)

// StateCost is what one state takes on this machine.
type StateCost struct {
	// Copy is done for about each frame, Save for each checksum, and Load when someone joins.
	Copy, Save, Load time.Duration
	// Copies is how many a tick makes that rolls back 8 frames, and Steps how often it calls Step.
	Copies, Steps int
	// Bytes is the size when saved.
	Bytes int
	// Heaviest has the paths that lead to the most memory, the heaviest first.
	Heaviest []Weight
}

// Weight is the memory that a path in a state leads to, and no shorter one does.
type Weight struct {
	Path  string `json:"path"`
	Bytes int    `json:"bytes"`
}

// Measure times the handling of a state, which it does not change. That takes some milliseconds.
// `hindsight sim` and /dev show the result.
func Measure[S, I any](g Game[S, I], value *S) (cost StateCost, err error) {
	const heaviest, depth = 5, 8
	r, err := g.compile()
	if err != nil {
		return cost, err
	}
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("game %q: %v", g.ID, p)
		}
	}()
	m := r.newMatch()
	from, to := m.newState(), m.newState()
	from.CopyFrom(&state[S, I]{match: m, value: value})
	var saved []byte
	cost.Copy = timeOf(func() { to.CopyFrom(from) })
	cost.Save = timeOf(func() { saved = from.Append(saved[:0]); rollback.Sum(saved) })
	cost.Load = timeOf(func() { err = to.Decode(saved) })
	if cost.Bytes, cost.Copies, cost.Steps = len(saved), depth+1, depth+1; from.Heavy() {
		cost.Copies, cost.Steps = rollback.SketchCopies, depth+2
	}
	for _, w := range r.inspector.Heaviest(value, heaviest) {
		cost.Heaviest = append(cost.Heaviest, Weight(w))
	}
	return cost, err
}

// timeOf returns the least of a few means, since the first run allocates and any may be interrupted.
func timeOf(work func()) (least time.Duration) {
	const batches, batchTime = 4, time.Millisecond // A browser's clock may count no finer.
	for batch := range batches {
		began, runs := time.Now(), time.Duration(0)
		for ; runs == 0 || time.Since(began) < batchTime; runs++ {
			work()
		}
		if mean := time.Since(began) / runs; batch == 0 || mean < least {
			least = mean
		}
	}
	return least
}
