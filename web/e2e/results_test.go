package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/signal"
)

// A ladder is a server, and the site that it posts results to.
type ladder struct {
	*server
	mu      sync.Mutex
	results []signal.Result
}

func serveLadder(tb testing.TB) *ladder {
	l := new(ladder)
	site := otherSite(tb, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var event struct{ Data signal.Result }
		if json.NewDecoder(r.Body).Decode(&event) == nil {
			l.mu.Lock()
			defer l.mu.Unlock()
			l.results = append(l.results, event.Data)
		}
	}))
	l.server = serve(tb, "--results-url", site, "--results-secret", "whsec_"+strings.Repeat("abcd", 8))
	return l
}

// wantForfeit waits for the next result, which must have these fates for the members in their order.
func (l *ladder) wantForfeit(fates string) {
	l.tb.Helper()
	var r signal.Result
	testenv.Eventually(l.tb, "a result", func() bool {
		l.mu.Lock()
		defer l.mu.Unlock()
		if len(l.results) > 0 {
			r, l.results = l.results[0], l.results[1:]
		}
		return r.ID != ""
	})
	if !r.Agreed || !r.Outcome.Forfeit || r.Members[0].Fate+" "+r.Members[1].Fate != fates {
		l.tb.Fatalf("the site has %+v: %+v", r, r.Outcome)
	}
}

func rematch(tabs ...*tab) {
	for _, t := range tabs {
		t.until("s.players === %d && s.seat >= 0", len(tabs))
	}
	for _, t := range tabs {
		t.click("Rematch")
	}
	for _, t := range tabs {
		t.until(`s.phase === "playing" && s.confirmed > 0`)
	}
}

func TestLoserDoesNotGetAway(t *testing.T) {
	t.Parallel()
	l := serveLadder(t)
	admin, guest, _ := meet(t, l.url)
	startMatch(admin.page, guest.page)

	t.Log("the admin can't kick, and aborting concedes")
	admin.click("Menu")
	if admin.await(control("Abort match")); strings.Contains(read[string](admin.page, `document.querySelector("#menu").innerHTML`), "Kick") {
		t.Error("the menu offers a kick")
	}
	admin.click("Abort match", "Abort")
	guest.awaitText("You win by forfeit")
	admin.awaitText("wins by forfeit")
	l.wantForfeit("lost won")

	t.Log("pressing Back loses, and the loser is shown that on coming back")
	admin.await(control("Rematch"))
	rematch(admin, guest)
	admin.run("history.back()")
	guest.click("Stop waiting")
	guest.awaitText("You win by forfeit")
	l.wantForfeit("lost won")
	if out := start(t, hindsight(t), "replay", "verify", guest.download("Save replay")).Succeed(); !strings.Contains(out, "as the others forfeited") {
		t.Errorf("its replay says %q", out)
	}
	admin.run("history.forward()")
	admin.awaitText("wins by forfeit")

	t.Log("closing the tab loses, although the winner leaves too")
	rematch(admin, guest)
	admin.close()
	guest.awaitText("you win by forfeit")
	guest.click("Menu", "Leave room", "Leave")
	l.wantForfeit("lost won")

	t.Log("damaging one's state over and over loses")
	var frames []string
	for frame := 40; frame < 1000; frame += 40 {
		frames = append(frames, fmt.Sprint(frame))
	}
	invite := guest.createRoom()
	start(t, hindsight(t), "bot", invite, "--corrupt-at", strings.Join(frames, ","))
	settle(2, guest.page)
	startMatch(guest.page)
	for resyncs := range 3 {
		guest.until("s.resyncs > %d", resyncs)
	}
	guest.awaitText("You win by forfeit")
	l.wantForfeit("won lost")
}

func TestPlayingOnesOwnAccountIsNotCounted(t *testing.T) {
	t.Parallel()
	l := serveLadder(t)
	first := open(t, l.url)
	first.click(first.text("#account-label"))
	first.logIn("Register", "Ann", "correct horse")
	first.await(`document.querySelector("#account-label").innerText === "Ann"`)
	first.reload()
	second := first.sibling()
	second.visit(first.createRoom())
	settle(2, first.page, second.page)
	startMatch(first.page, second.page)
	second.click("Menu", "Leave room", "Leave")
	l.wantForfeit("practice practice")
	first.click("Back to lobby", "Ann")
	first.awaitText("0 won, 0 lost")
	first.awaitText("Not counted")
}

func TestResultIsSentAtALaterVisit(t *testing.T) {
	t.Parallel()
	l := serveLadder(t)
	admin, guest, _ := meet(t, l.url)
	admin.expectError("WebSocket")
	guest.expectError("WebSocket")
	admin.until(`s.peers[0].route === "direct"`)
	startMatch(admin.page, guest.page)
	l.Kill()
	guest.click("Menu", "Leave room", "Leave")
	guest.awaitText("has not had your result")
	guest.close()
	admin.awaitText("This result is kept")
	admin.visit("about:blank")

	l.restart()
	admin.visit(l.url)
	admin.awaitPhase(ui.Home)
	l.wantForfeit("won lost")
	admin.await(`!Object.keys(localStorage).some((key) => key.includes(" report "))`)
}
