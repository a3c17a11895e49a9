package netsim

import (
	"flag"
	"fmt"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/hindsight-netplay/hindsight/engine"
	"github.com/hindsight-netplay/hindsight/netcode"
)

var (
	seeds     = flag.Uint64("seeds", 320, "how many seeds TestChaos runs")
	firstSeed = flag.Uint64("seed", 1, "the first seed that TestChaos runs")
	failures  = flag.Int64("failures", 5, "how many seeds may fail before the rest are left out")
)

// eachSeed runs a check on every core.
func eachSeed(t *testing.T, first, count uint64, check func(seed uint64) error) {
	t.Helper()
	var taken atomic.Uint64
	var failed atomic.Int64
	for worker := range runtime.GOMAXPROCS(0) {
		t.Run(fmt.Sprint("worker", worker), func(t *testing.T) {
			t.Parallel()
			for n := taken.Add(1); n <= count && failed.Load() < *failures; n = taken.Add(1) {
				if err := check(first + n - 1); err != nil {
					failed.Add(1)
					t.Errorf("with seed %d: %v", first+n-1, err)
				}
			}
		})
	}
}

func chaosOf[S, I any](g netcode.Game[S, I], changes ...func(*netcode.Game[S, I])) func(uint64) error {
	for _, change := range changes {
		change(&g)
	}
	return func(seed uint64) error { return Chaos(g, seed) }
}

func atRate(hz int) func(*netcode.Game[tally, buttons]) {
	return func(g *netcode.Game[tally, buttons]) { g.TickRate = hz }
}

func forPlayers(least, most int) func(*netcode.Game[tally, buttons]) {
	return func(g *netcode.Game[tally, buttons]) { g.MinPlayers, g.MaxPlayers = least, most }
}

func withoutChoices(g *netcode.Game[inn, buttons]) { g.Lobby.Choices = nil }

// chaosGames take the seeds in turn. Short matches put faults into lobbies and endings,
// and long ones into play.
var chaosGames = []func(seed uint64) error{
	chaosOf(tallyGame(240)), chaosOf(tallyGame(240), endingWith(redsWin)),
	chaosOf(tallyGame(600)), chaosOf(tallyGame(600)),
	chaosOf(tallyGame(0)),
	chaosOf(engine.Game()),
	chaosOf(bulkyGame(200, new(quirks))), // with Encode
	chaosOf(bulkyGame(40<<10, new(quirks))),
	chaosOf(sumGame[[netcode.MaxInputBytes]byte]()),
	chaosOf(sumGame[mouse]()),
	chaosOf(swarmGame(600)), // with pointers and floats
	chaosOf(tallyGame(0), atRate(1)),
	chaosOf(tallyGame(240), atRate(20)),
	chaosOf(tallyGame(2400), atRate(240)),
	chaosOf(tallyGame(240), forPlayers(1, 4)),
	chaosOf(tallyGame(0), forPlayers(1, 2)),
	chaosOf(tallyGame(600), forPlayers(1, 1)),
	chaosOf(innGame(0, 3)), chaosOf(innGame(0, 8)), chaosOf(innGame(600, 4)), chaosOf(innGame(240, 2)), // with drop-in
	chaosOf(innGame(0, 4), withoutChoices), chaosOf(innGame(900, 3), withoutChoices),
	councilChaos(0), councilChaos(600, withProgress), councilChaos(900, withDropIn), councilChaos(0, withDropIn, withProgress), // with commands and saves
}

func TestChaos(t *testing.T) {
	eachSeed(t, *firstSeed, *seeds, func(seed uint64) error { return chaosGames[seed%uint64(len(chaosGames))](seed) })
}
