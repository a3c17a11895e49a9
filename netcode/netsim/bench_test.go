package netsim

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/engine"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room"
)

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// BenchmarkHour plays an hour in a room. It reports what a frame costs one member, the
// simulator's own work included, and what its heap gains, which is its replay.
func BenchmarkHour(b *testing.B) {
	for _, players := range []int{2, 4, 8} {
		b.Run(fmt.Sprintf("%d_players", players), func(b *testing.B) {
			for b.Loop() {
				s := inMatch(b, tallyGame(0), reference, players)
				s.runFor(time.Minute)
				heap, replay, start := liveHeap(), len(s.clients[0].Replay()), time.Now()
				s.runFor(time.Hour)
				b.ReportMetric(float64(time.Since(start).Nanoseconds())/float64(players*3600*60), "ns/frame")
				b.ReportMetric((liveHeap()-heap)/float64(players)/1024, "heap-KiB/hour")
				b.ReportMetric(float64(len(s.clients[0].Replay())-replay)/1024, "replay-KiB/hour")
			}
		})
	}
}

// BenchmarkGameKey measures the trial with which each member tells its rules from others, as it joins.
func BenchmarkGameKey(b *testing.B) {
	for b.Loop() {
		if _, err := room.GameKey(engine.Game()); err != nil {
			b.Fatal(err)
		}
	}
}
