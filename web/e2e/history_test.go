package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

func TestBackAndForwardKeepTheSeat(t *testing.T) {
	t.Parallel()
	admin, guest, _ := meet(t, serve(t).url)
	step := func(script string, phase ui.Phase) {
		t.Helper()
		admin.run(script)
		admin.awaitPhase(phase)
	}
	step("history.back()", ui.Home)
	step("history.forward()", ui.Lobby)
	admin.until("s.admin")
	settle(2, admin.page, guest.page)

	startMatch(admin.page, guest.page)
	seat := admin.status().Seat
	step("history.back()", ui.Home)
	guest.awaitText("you win by forfeit")
	step("history.forward()", ui.Playing)
	admin.until("s.seat === %d", seat)
	agree(admin.page, guest.page)

	t.Log("leaving is for good, and what it earns the other outlasts a reload")
	admin.click("Menu", "Leave room", "Leave")
	guest.awaitText("by forfeit")
	before := guest.saveReplay()
	guest.reload()
	guest.awaitText("by forfeit")
	if after := guest.saveReplay(); after.checksum != before.checksum {
		t.Errorf("the replay ended on %s, and now on %s", before.checksum, after.checksum)
	}
	guest.click("Back to lobby", "Last result")
	guest.awaitPhase(ui.Results)

	t.Log("Back closes a replay")
	admin.watch(before.file)
	admin.await(control("Position"))
	admin.set("Position", "100000")
	admin.awaitText("wins by forfeit")
	admin.run("history.back()")
	admin.await(control("Create room"))
}

func TestLobbyOutlastsAReloadAndANewName(t *testing.T) {
	t.Parallel()
	p := open(t, serve(t).url)
	p.createRoom()
	for players := 2; players <= 3; players++ {
		p.click("Add computer")
		p.until("s.players === %d", players)
	}
	p.click("Remove Computer 1", "Remove Bastion")
	p.say("Note to self")
	p.awaitText("Note to self")
	setup := p.status().Setup
	p.click(p.text("#account-label"))
	p.fill("Guest name", "Ann")
	p.click("Save name")
	for range 2 {
		p.await(`/Ann[^]*admin[^]*Computer 2/.test(document.querySelector("#roster").innerText)`)
		p.until("s.setup === %q", setup)
		p.awaitText("Note to self")
		p.reload()
	}

	p.click("Ready")
	p.awaitPhase(ui.Playing)
	p.click("Menu", "Abort match", "Abort")
	p.awaitText("Match stopped")
	p.click("Back to lobby")
	if saved, err := os.ReadFile(p.download("Save replay")); len(saved) == 0 {
		t.Errorf("the aborted match left no replay: %v", err)
	}
}

func TestElementStaysWithItsPlayer(t *testing.T) {
	t.Parallel()
	s := serve(t)
	friend := open(t, s.url)
	invited := "#" + strings.Split(friend.createRoom(), "#")[1]
	body := `<script src="` + s.url + `embed.js"></script><hindsight-game id="game" invite></hindsight-game>`
	host := newPerson(t)
	host.prepare(`if (parent !== window) for (const name of ["localStorage", "sessionStorage"]) {
		Object.defineProperty(window, name, {get() { throw new DOMException("withheld", "SecurityError"); }});
	}`)
	game := host.frame("game", s.url)
	host.visit(hostPage(t, &body) + invited + "?utm_source=chat")
	game.awaitPhase(ui.Lobby)
	settle(2, friend.page, game)

	t.Log("a frame with no storage is the same member after either reload")
	member := friend.status().Peers[0].ID
	for _, reload := range []func(){host.reload, func() { game.run("location.reload()") }} {
		game.run("window.old = true")
		reload()
		game.await(`!window.old && hindsight.status().phase === "lobby"`)
		settle(2, friend.page, game)
		friend.until("s.peers.length === 1 && s.peers[0].id === %d", member)
	}

	own := read[string](host.page, "game.join().then((joined) => joined.room)")
	host.reload()
	game.until("s.room === %q", own)
	for range 2 {
		host.run("location.hash = " + quoted(invited))
		settle(2, friend.page, game)
		game.click("Leave")
		host.await("!location.hash")
	}
}
