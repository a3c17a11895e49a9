package rollback

import "time"

const (
	// adaptAfter is for how many frames a delay one frame longer or shorter must look better.
	adaptAfter = 30
	// The delay does not rise in a session's first settleTicks, unless that has cost settleStalls.
	// A lossy channel has a queue while its window opens, and round trips say little until then.
	settleTicks, settleStalls = 240, 60
)

// delayAdapter decides when the input delay takes a step.
type delayAdapter struct {
	// pressure grows while a longer, or if negative a shorter, delay looks better.
	pressure Frame
	// startStalls counts the stalls for players who had yet to start.
	startStalls int
}

// step returns -1, 0 or 1, for a delay that has been gap frames short for so many frames.
func (a *delayAdapter) step(gap, frames Frame) Frame {
	if gap*a.pressure < 0 || gap == 0 {
		a.pressure = 0
		return 0
	}
	a.pressure += gap * frames
	step := min(max(a.pressure/adaptAfter, -1), 1)
	if step != 0 {
		a.pressure = 0
	}
	return step
}

// bestDelay returns half of a one-way latency. The other half is left to rollback.
func (l *Local) bestDelay(oneWay time.Duration) Frame {
	latency := Frame(l.pace.frames(oneWay) + 0.5)
	best := max(min(latency/2, l.inputs.machine.Frames(comfortableDelay)), latency+l.margin-l.window)
	return min(best, l.inputs.machine.Frames(MaxDelay))
}

// expect has a long line get the delay that it needs from the start.
func (l *Local) expect(oneWay time.Duration) {
	if l.fixed < 0 {
		l.wanted = max(l.wanted, l.bestDelay(oneWay))
	}
}

// adaptDelay moves the delay towards the best for the worst link, if that is known. It is called every syncTicks.
func (l *Local) adaptDelay(worst time.Duration, known bool, stats *Stats) {
	if l.fixed >= 0 {
		return
	}
	if !known {
		l.adapter.startStalls = stats.Stalls
		return
	}
	gap, stalls := l.bestDelay(worst)-l.wanted, Frame(stats.Stalls-l.adapter.startStalls)
	if settling := Frame(stats.Ticks) < l.inputs.machine.Frames(settleTicks) && stalls < l.inputs.machine.Frames(settleStalls); settling {
		gap = min(gap, 0)
	}
	l.wanted += l.adapter.step(gap, syncTicks)
}
