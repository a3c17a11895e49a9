package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/internal/testenv/line"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// The game's state is a world of the module box2d. A quick test in systemtest plays it in the simulator.
func TestSoakPhysicsEngineStaysInStepThroughLossAndAReload(t *testing.T) {
	testenv.Soak(t)
	playThroughLossAndAReload(t, "./testdata/stack", 1800)
}

// The game's state is a world of the module donburi, and holds images and functions.
func TestECSStaysInStepThroughLossAndAReload(t *testing.T) {
	playThroughLossAndAReload(t, "../../netcode/donburistate/orchard", 400)
}

// playThroughLossAndAReload has two browsers and a native bot play so many frames, twice.
func playThroughLossAndAReload(t *testing.T, game string, frames int) {
	defer func(usual time.Duration) { testenv.Patience = usual }(testenv.Patience)
	testenv.Patience = 4 * time.Minute // The waits include compiling.
	bad := line.Start(t, *seed)
	a, b, invite := meet(t, serveSource(t, game))
	bot := start(t, hindsight(t), "bot", "--game", game, "--json", invite)
	settle(3, a.page, b.page)
	a.until(`s.peers.every((peer) => peer.route === "direct")`)
	bad.Set(line.Config{RTT: 100 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05})
	startMatch(a.page, b.page)

	playUntil := func(frame int) {
		for i := 0; int(a.status().Frame) < frame; i++ {
			for _, down := range []bool{true, false} {
				a.key([]string{"ArrowRight", "ArrowUp", "ArrowLeft"}[i%3], down)
				b.key([]string{"ArrowLeft", "ArrowUp"}[i%2], down)
				a.playOn(40)
			}
		}
		agree(a.page, b.page)
	}
	playUntil(frames)
	a.shoot(filepath.Base(game))
	b.reload()
	b.until(`s.phase === "playing" && s.seat === 1`)
	playUntil(2 * frames)

	first, second := a.status(), b.status()
	testenv.Check(t, bot.Cmd.Process.Signal(os.Interrupt))
	printed := strings.Split(strings.TrimSpace(bot.Succeed()), "\n")
	var native ui.Status
	testenv.Check(t, json.Unmarshal([]byte(printed[len(printed)-1]), &native))
	sameChecksums(t, first, second, native)
	for _, s := range []ui.Status{first, second, native} {
		t.Logf("frame %d: %d rollbacks, %d stalls", s.Frame, s.Rollbacks, s.Stalls)
		if s.Desyncs > 0 || s.Resyncs > 0 || s.Rollbacks == 0 || s.Players != 3 {
			t.Errorf("a member ended with %+v", s)
		}
	}
}
