package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/engine"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode/peer"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/web"
)

// awaitProblem waits for the error screen, and checks that its text is whole
// sentences that include some advice.
func (p page) awaitProblem(title, advice string) {
	p.tb.Helper()
	p.await(`hindsight.status().phase === "error" && document.querySelector("#error-title").innerText === ` + quoted(title))
	if text := p.text("#error-text"); !strings.Contains(text, advice) || !strings.HasSuffix(text, ".") || text[:1] != strings.ToUpper(text[:1]) {
		p.tb.Errorf("%s: %q is not a sentence with %q", title, text, advice)
	}
}

// Wrong secrets, locks and kicks are tested with accounts and with the lobby.
func TestFailuresAreSentencesWithAWayOn(t *testing.T) {
	t.Parallel()
	s := serve(t)
	occupy := func(id, link string) string {
		game := engine.Game()
		game.ID = id
		member, err := peer.Join(t.Context(), game, link, func(*engine.State, int) (none engine.Input) { return none },
			peer.Options{NoWebRTC: true, Spectate: link != s.url})
		testenv.Check(t, err)
		t.Cleanup(member.Close)
		return member.Link()
	}

	p := open(t, s.url+"#ACFH-JKMQ-RTWX")
	p.awaitProblem("Room not found", "Check the code")
	p.click("Back to start")

	p.fill("Room code", occupy("perihelion/0", s.url))
	p.click("Join")
	p.awaitProblem("Different versions", "Reload")
	p.click("Back to start")

	crowded := occupy(engine.Game().ID, s.url)
	for range proto.MaxMembers - 1 {
		occupy(engine.Game().ID, crowded)
	}
	p.fill("Room code", crowded)
	p.click("Join")
	p.awaitProblem("The room is full", "Try again")
	p.click("Back to start")

	s.Kill()
	p.expectError("WebSocket connection")
	p.click("Create room")
	p.awaitProblem("Can't reach the server", "try again")
	s.restart()
	p.click("Try again")
	p.awaitPhase(ui.Lobby)
}

func TestPageFollowsItsBuild(t *testing.T) {
	t.Parallel()
	site, err := web.New(web.Config{Watch: true})
	testenv.Check(t, err)
	p := open(t, otherSite(t, http.StripPrefix("/under/here", site))+"under/here/")
	p.awaitText("building the game")

	site.Fail("main.go:7:2: undefined: <b>x</b>")
	p.awaitText("main.go:7:2: undefined: <b>x</b>")

	p.anew(func() { site.Publish(web.Build{WASM: []byte("not WebAssembly")}) })
	p.awaitProblem("The game did not load", "reload")
}

func TestPageNamesTheGamesMistake(t *testing.T) {
	t.Parallel()
	url := serveSource(t, "./testdata/channel")
	p := newPerson(t)
	p.expectError("Go program has already exited") // Ebitengine's listeners outlive it
	p.visit(url)
	p.awaitProblem("The game did not load", "state.Hits")
}
