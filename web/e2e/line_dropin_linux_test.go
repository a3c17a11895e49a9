package e2e

import (
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/testenv/line"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// BenchmarkDropIn has four bots join a match of two, one after another. It reports the longest
// that one took from having the state to playing, and the stalls of whoever was already there.
func BenchmarkDropIn(b *testing.B) {
	for name, config := range map[string]line.Config{
		"clean": {RTT: 100 * time.Millisecond},
		"lossy": {RTT: 100 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05},
	} {
		b.Run(name, func(b *testing.B) {
			r := newLineRoom(b, "drop-in", false)
			r.play(config, inBot, inBot)
			figures := map[string]float64{}
			for range 4 {
				before, newcomer := readAll(r.members), r.startBot()
				hasState := when(b, newcomer, func(s ui.Status) bool { return s.Frame > 0 })
				plays := when(b, newcomer, func(s ui.Status) bool { return s.Seat >= 0 })
				time.Sleep(3 * time.Second)
				stalls, _ := worst(before, readAll(r.members))
				figures["s-to-play"] = max(figures["s-to-play"], plays.Sub(hasState).Seconds())
				figures["stalls"] += float64(stalls)
				r.members = append(r.members, newcomer)
			}
			checkAgreement(b, readAll(r.members))
			reportFigures(b, figures)
		})
	}
}

// when returns the time at which a condition first holds.
func when(b *testing.B, m member, holds func(ui.Status) bool) time.Time {
	for began := time.Now(); !holds(m.status()); time.Sleep(10 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			b.Fatalf("the newcomer is left with %+v", m.status())
		}
	}
	return time.Now()
}
