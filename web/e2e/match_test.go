package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/engine"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

func TestSoakTwoPagesPlayToTheEndAndRematch(t *testing.T) {
	testenv.Soak(t)
	t.Parallel()
	a, b, _ := meet(t, serve(t).url)
	playToTheEndAndRematch(a, b, 2)
}

func TestTwoPagesAndABotPlayToTheEndAndRematch(t *testing.T) {
	t.Parallel()
	a, b, invite := meet(t, serve(t).url)
	bot := start(t, hindsight(t), "bot", invite, "--json")
	settle(3, a.page, b.page)
	finished := playToTheEndAndRematch(a, b, 3)

	// The bot's last status before its first outcome is of the same match.
	before, _, ended := strings.Cut(bot.Printed(), `{"outcome"`)
	if !ended {
		t.Fatal("the bot printed no outcome")
	}
	var last struct{ Progress ui.Status }
	testenv.Check(t, json.NewDecoder(strings.NewReader(before[strings.LastIndex(before, `{"progress"`):])).Decode(&last))
	sameChecksums(t, finished, last.Progress)
}

// playToTheEndAndRematch returns the first page's status on the results.
func playToTheEndAndRematch(a, b *tab, players int) ui.Status {
	t := a.tb
	t.Helper()
	// Displays differ, and one page's lag and loss apply in both directions.
	b.run("refreshMs = 33")
	a.worsen(100, 5)
	a.until(`s.peers.length === %d && s.peers.every((peer) => peer.route === "direct" && peer.rttMs >= 90)`, players-1)

	// The changes cross on the way.
	a.set("Sudden death", "After 10 seconds")
	b.set("Gravity", "Heavy")
	a.set("Gravity", "Light")
	for _, p := range []*tab{a, b} {
		p.await(control("Sudden death") + ".value === 'After 10 seconds' && " + control("Gravity") + ".value !== 'Normal'")
	}
	settle(players, a.page, b.page)
	// On a busy machine a page may end the match left out as too slow, and then shows no seat.
	seatA, seatB := a.status().Seat, b.status().Seat
	startMatch(a.page, b.page)
	a.awaitPicture()

	// Each presses and releases keys until it has had to correct the other.
	testenv.Eventually(t, "rollbacks on both pages", func() bool {
		for _, down := range []bool{true, false} {
			a.key("ArrowLeft", down)
			a.key("Space", down)
			b.key("ArrowUp", down)
			a.playOn(5)
		}
		return a.status().Rollbacks >= 3 && b.status().Rollbacks >= 3
	})
	a.awaitPhase(ui.Results)
	b.awaitPhase(ui.Results)
	first, second := a.status(), b.status()
	sameChecksums(t, first, second)
	if first.Desyncs+second.Desyncs != 0 {
		t.Errorf("the pages had %d and %d desyncs", first.Desyncs, second.Desyncs)
	}
	if one, other := a.text("#standings"), b.text("#standings"); one != other {
		t.Errorf("the standings differ:\n%s\n%s", one, other)
	}
	saved := b.saveReplay()
	if !slices.Contains(saved.presses(seatA), engine.Input{Turn: -1, Buttons: engine.Fire}) ||
		!slices.Contains(saved.presses(seatB), engine.Input{Buttons: engine.Thrust}) {
		t.Errorf("the keys did not reach the match: %v and %v", saved.presses(seatA), saved.presses(seatB))
	}

	a.click("Rematch")
	b.click("Rematch")
	a.until(`s.phase === "playing" && s.players === %d`, players)
	b.awaitPhase(ui.Playing)
	agree(a.page, b.page)
	return first
}

func TestPlayersPauseSwapAndStop(t *testing.T) {
	t.Parallel()
	a, b, _ := meet(t, serve(t).url)
	name := b.text("#account-label")
	startMatch(a.page, b.page)

	b.click("Network")
	b.set("Input delay", "5 frames")
	b.until("s.inputDelay === 5")
	b.click("Close network panel", "Pause")
	a.awaitPhase(ui.Paused)
	a.awaitText(name)
	a.click("Resume")
	b.awaitPhase(ui.Playing)

	a.click("Menu", "Swap seats with "+name, "Close")
	b.click("Agree to swap")
	a.until("s.seat === 1")
	b.until("s.seat === 0")
	agree(a.page, b.page)

	b.click("Menu", "Ask to stop")
	a.click("Agree to stop")
	a.awaitText("Match stopped")
	b.awaitText("Match stopped")
	if one, other := a.saveReplay(), b.saveReplay(); len(one.inputs) != len(other.inputs) || one.checksum != other.checksum {
		t.Errorf("the pages stopped on frames %d and %d, with checksums %s and %s", len(one.inputs), len(other.inputs), one.checksum, other.checksum)
	}

	a.click("Back to lobby")
	b.click("Back to lobby")
	startMatch(a.page, b.page)
	a.click("Menu", "Abort match", "Abort")
	a.click("Back to lobby")
	b.click("Back to lobby")
	settle(2, a.page, b.page)
}
