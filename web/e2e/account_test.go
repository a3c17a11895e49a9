package e2e

import (
	"os"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"

	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

func (t *tab) logIn(button, name, password string) {
	t.tb.Helper()
	t.fill("Account name", name)
	t.fill("Password", password)
	t.click(button)
}

func TestAccountsWorkOnPlainHTTP(t *testing.T) {
	t.Parallel()
	s := serve(t, "--secret", "open sesame", "--no-guests")
	p := newPerson(t)
	// The slow hash runs between a message from the server and the answer to it.
	p.prepare(`let turns = 0;
		window.turnsWhileHashing = 0;
		setInterval(() => turns++);
		window.WebSocket = class extends WebSocket {
			constructor(...args) { super(...args); this.addEventListener("message", () => (this.heard = turns), true); }
			send(data) { turnsWhileHashing = Math.max(turnsWhileHashing, turns - (this.heard ?? turns)); super.send(data); }
		};`)
	p.visit(s.url)
	if read[bool](p.page, "Boolean(crypto.subtle)") {
		t.Fatal("this page was meant to have no crypto.subtle")
	}

	p.click("Create room")
	p.awaitProblem("This server is private", "Ask its host")
	p.fill("Server secret", "abracadabra")
	p.click("Continue")
	p.awaitProblem("Wrong secret", "secret")
	p.fill("Server secret", "open sesame")
	p.click("Continue")
	p.awaitProblem("Log in to play", "og in")

	p.click("Log in")
	p.logIn("Register", "Ann", "short")
	p.awaitText("too short")
	p.logIn("Register", "Ann", "first password")
	p.awaitPhase(ui.Lobby)
	p.await(`document.querySelector("#roster").innerText.includes("Ann")`)

	t.Log("a returning player is still logged in")
	p.click("Leave")
	p.reload()
	p.createRoom()
	p.click("Ann")
	p.fill("Current password", "first password")
	p.fill("New password", "second password")
	p.click("Change password")
	p.awaitText("Your password is changed")
	p.awaitPhase(ui.Lobby)
	p.click("Ann", "Log out")
	p.awaitPhase(ui.Home)

	p.click("Guest")
	p.logIn("Log in", "Ann", "first password")
	p.await(`document.querySelector("#account-status.problem").innerText`)
	p.run("turnsWhileHashing = 0")
	p.logIn("Log in", " ann ", "second password")
	p.awaitText("You are logged in as Ann")
	if turns := read[int](p.page, "turnsWhileHashing"); turns < 10 {
		t.Errorf("the page froze while logging in: its timer fired %d times", turns)
	}

	p.click("Ann")
	p.fill("Current password", "second password")
	p.click("Delete account", "Delete for good")
	p.awaitText("Your account is deleted")
	p.click("Guest")
	p.logIn("Log in", "Ann", "second password")
	p.await(`document.querySelector("#account-status.problem").innerText`)
}

func TestRelayOnlyPlayerOffersNoAddress(t *testing.T) {
	t.Parallel()
	s := serve(t, "--turn-allow", "10.77.0.0/24")
	admin := newPerson(t)
	admin.prepare(`
		window.candidates = [];
		const add = RTCPeerConnection.prototype.addIceCandidate;
		RTCPeerConnection.prototype.addIceCandidate = function (c) { candidates.push(c.candidate); return add.call(this, c); };`)
	admin.visit(s.url)
	invite := admin.createRoom()

	shy := open(t, s.url)
	shy.click("Guest")
	shy.clickAt(shy.locate("the option", `document.querySelector("#relay-only")`))
	shy.click("Close")
	shy.fill("Room code", invite)
	shy.click("Join")
	shy.until(`s.peers[0].route === "turn"`)
	shy.awaitText("via TURN")
	if !read[bool](admin.page, `candidates.some(Boolean) && candidates.filter(Boolean).every((c) => c.includes("typ relay"))`) {
		t.Errorf("the other player saw %v", read[[]string](admin.page, "candidates"))
	}
}

func TestAccountShowsItsMatches(t *testing.T) {
	t.Parallel()
	s, ann := serve(t), newPerson(t)
	ann.visit(s.url)
	ann.click("Guest")
	ann.logIn("Register", "Ann", "first password")
	ann.awaitText("You are logged in as Ann")
	bot := start(t, hindsight(t), "bot", ann.createRoom(), "--name", "Bob <b>")
	settle(2, ann.page)
	startMatch(ann.page)
	testenv.Check(t, bot.Cmd.Process.Signal(os.Interrupt))
	ann.awaitText("by forfeit")
	ann.click("Back to lobby", "Ann")
	ann.awaitText("1 won, 0 lost")
	ann.awaitText("against Bob <b>")
	ann.resize(phone)
	ann.audit("matches")
}
