package netsim

import (
	"flag"
	"fmt"
	"runtime"
	"testing"

	"github.com/hindsight-netplay/hindsight/netcode"
)

var (
	seeds     = flag.Uint64("seeds", 300, "how many seeds TestChaos runs")
	firstSeed = flag.Uint64("seed", 1, "the first seed that TestChaos runs")
)

// eachSeed runs a check on every core.
func eachSeed(t *testing.T, first, count uint64, check func(seed uint64) error) {
	t.Helper()
	workers := uint64(runtime.GOMAXPROCS(0))
	for worker := range workers {
		t.Run(fmt.Sprint("worker", worker), func(t *testing.T) {
			t.Parallel()
			failures := 0
			for seed := first + worker; seed < first+count && failures < 3; seed += workers {
				if err := check(seed); err != nil {
					failures++
					t.Errorf("with seed %d: %v", seed, err)
				}
			}
		})
	}
}

func TestChaos(t *testing.T) {
	eachSeed(t, *firstSeed, *seeds, func(seed uint64) error {
		// Short matches put faults into lobbies and endings, and long ones into play.
		return Chaos(tallyGame([]netcode.Tick{240, 600, 0}[seed%3]), seed)
	})
}
