package e2e

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

func TestClubsMembersPlayForItsLadder(t *testing.T) {
	t.Parallel()
	needChromium(t)
	address, program := testenv.Address+":"+freePort(), filepath.Join(t.TempDir(), "club")
	login, results, club := strings.Repeat("k", 32), "whsec_"+strings.Repeat("abcd", 8), "http://"+address+"/"
	s := serve(t, "--login-secret", login, "--members-only", "--results-url", club+"results", "--results-secret", results)
	start(t, "go", "build", "-o", program, "../examples/club").Succeed()
	site := exec.Command(program)
	site.Env = []string{"ADDR=" + address, "GAME=" + s.url, "HINDSIGHT_LOGIN_SECRET=" + login, "HINDSIGHT_RESULTS_SECRET=" + results}
	testenv.Start(t, site).AwaitOutput("The club is at")

	logIn := func(name string) (*tab, page) {
		person := open(t, club)
		person.resize(screen{width: 640, height: 600})
		game := person.frame("game", s.url)
		person.fill("Your name", name)
		person.anew(func() { person.click("Log in") })
		game.awaitPhase(ui.Lobby)
		return person, game
	}
	annsTab, ann := logIn("Ann <b>")
	bobsTab, bob := logIn("Bob")
	settle(2, ann, bob)
	ann.click("Ann <b>")
	if ann.awaitText("Logged in as Ann <b>"); strings.Contains(ann.text("#account"), "assword") || strings.Contains(ann.text("#account"), "Guest name") {
		t.Errorf("a member is offered %q", ann.text("#account"))
	}
	ann.click("Close")
	if kept := read[string](ann, "location.href + window.name + JSON.stringify([localStorage, sessionStorage])"); strings.Contains(kept, "eyJ") {
		t.Errorf("the frame keeps a token: %s", kept)
	}
	annsTab.shoot("club-lobby")
	startMatch(ann, bob)

	t.Log("a token that has expired ends no match, and is replaced when it is needed")
	bobsTab.run(`window.asked = 0; addEventListener("hindsight-token", () => asked++); game.setAttribute("token", ` + quoted(expiredToken(t, login)) + `)`)
	bobsTab.await("asked === 1")
	ann.playOn(200)
	bobsTab.reload()
	bob.until(`s.phase === "playing" && s.seat === 1`)
	agree(ann, bob)
	bob.click("Menu", "Leave room", "Leave")

	ann.awaitText("Verified by the server. Your rating is 1662 (+162).")
	annsTab.shoot("club-results")
	ann.click("Ladder")
	ann.await(`/1\s+Ann <b>\s+1662\s+1\s+2\s+Bob\s+1338/.test(document.querySelector("#ladder").innerText)`)
	annsTab.shoot("club-ladder")
	bob.click("Bob")
	bob.awaitText("against Ann <b> (-162) Watch")
	bobsTab.shoot("club-history")

	t.Log("the site has the result and the ladder, and a visitor watches the replay")
	visitor := open(t, club)
	visitor.await(`fetch("/").then((r) => r.text()).then((text) => text.includes("Replay"))`)
	visitor.reload()
	visitor.awaitText("table 1: Ann <b> (member-0) won, rated 1662. Bob (member-1) lost, rated 1338.")
	visitor.await(fmt.Sprintf(`fetch(%q).then((r) => r.json()).then(({ratings}) => ratings.own.place === 2)`, s.url+"ladder?game=perihelion&subject=member-1"))
	link := read[string](visitor.page, `document.querySelector("a").href`)
	if shared := read[string](ann, `document.querySelector("#watch-again").search`); link != s.url+shared {
		t.Errorf("the site has %s, and the player %s", link, shared)
	}
	visitor.visit(link)
	visitor.await(control("Position"))
	visitor.set("Position", "100000")
	visitor.awaitText("Ann <b> wins by forfeit")
	visitor.expectError("404")
	visitor.visit(s.url + "?replay=nosuch")
	visitor.awaitText("There is no such replay")
}

func expiredToken(t *testing.T, secret string) string {
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.HS256, Key: []byte(secret)}, nil)
	testenv.Check(t, err)
	token, err := jwt.Signed(signer).Claims(map[string]any{"sub": "member-1", "aud": "hindsight", "exp": 1}).Serialize()
	testenv.Check(t, err)
	return token
}
