package main

import (
	"flag"
	"runtime"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/netsim"
	"github.com/hindsight-netplay/hindsight/wasm/play"
)

var (
	seeds   = flag.Uint64("seeds", 4, "how many seeds TestChaos runs")
	matches = flag.Uint64("matches", 6, "how many TestMemoryIsFlat plays; 80 last an hour")
)

func TestSync(t *testing.T) {
	if err := netcode.SyncTest(game); err != nil {
		t.Fatal(err)
	}
}

func TestChaos(t *testing.T) {
	for seed := range *seeds {
		if err := netsim.Chaos(game, seed); err != nil {
			t.Fatalf("with seed %d: %v", seed, err)
		}
	}
}

func TestArchetypesFirstAppearInFramesThatAreRolledBack(t *testing.T) {
	watched, most, undone := game, map[netcode.Tick]int{}, 0
	watched.Step = func(s *State, f *netcode.Frame[play.Pad]) {
		step(s, f)
		count := len(s.World.Archetypes())
		if count < most[f.Number] {
			undone++
		}
		most[f.Number] = count
	}
	report, err := netsim.Run(watched, netsim.Config{Players: 4, Frames: 900, Seed: 1, Network: netsim.Network{RTT: 250 * time.Millisecond, Loss: 0.05}})
	if err != nil || !report.Agreed || undone == 0 {
		t.Errorf("got %v, agreed %t, and %d frames that lost an archetype", err, report.Agreed, undone)
	}
}

func TestMemoryIsFlat(t *testing.T) {
	heapAfter := func(matches, firstSeed uint64) int {
		for seed := range matches {
			config := netsim.Config{Players: 2, Frames: matchFrames, Seed: firstSeed + seed, Network: netsim.Network{RTT: 150 * time.Millisecond}}
			if report, err := netsim.Run(game, config); err != nil || !report.Agreed {
				t.Fatalf("with seed %d: %v", config.Seed, err)
			}
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	const maxForAMatch = 16 << 10 // The query of the package events is out of reach, and keeps a little.
	warm, later := heapAfter(3, 0), heapAfter(*matches, 3)
	if t.Logf("the heap grew by %d KiB", (later-warm)>>10); later-warm > int(*matches)*maxForAMatch {
		t.Error("that is not flat")
	}
}
