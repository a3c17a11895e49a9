package e2e

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

func TestRepairThenAdminResync(t *testing.T) {
	t.Parallel()
	admin, guest, _ := meet(t, serve(t).url)
	startMatch(admin.page, guest.page)

	guest.click("Network", "Damage my game, to watch it heal", "Close network panel")
	guest.until("s.desyncs === 1")
	guest.playOn(60)
	agree(admin.page, guest.page)
	if s := guest.status(); s.Resyncs != 0 || s.Phase != ui.Playing {
		t.Errorf("the repair was not quiet: %+v", s)
	}
	guest.click("Menu")
	report, err := os.ReadFile(guest.download("Save desync report"))
	testenv.Check(t, err)
	var found struct {
		Desyncs []struct {
			FirstFrame int
			Fields     []struct{ Field string }
		}
	}
	testenv.Check(t, json.Unmarshal(report, &found))
	if len(found.Desyncs) != 1 || found.Desyncs[0].FirstFrame == 0 || len(found.Desyncs[0].Fields) == 0 {
		t.Errorf("the report does not name a frame and a field: %.600s", report)
	}
	trace, err := os.ReadFile(guest.download("Save connection log"))
	testenv.Check(t, err)
	for _, want := range []string{"role: player", "route direct", "repair: voted"} {
		if !strings.Contains(string(trace), want) {
			t.Errorf("the connection log lacks %q:\n%s", want, trace)
		}
	}
	guest.click("Close")

	admin.click("Menu", "Resync everyone")
	guest.await(control("Resume"))
	admin.await(control("Resume"))
	if one, other := admin.status(), guest.status(); one.Phase != ui.Paused || one.Frame != other.Frame || other.Resyncs != 1 {
		t.Errorf("after the resync:\n%+v\n%+v", one, other)
	}
	guest.click("Resume")
	admin.awaitPhase(ui.Playing)
	agree(admin.page, guest.page)
}

// back waits until a page that was out of a match plays its seat again.
func back(returned, other *tab, seat int) {
	returned.tb.Helper()
	testenv.Eventually(returned.tb, "the match to go on", func() bool {
		for _, p := range []*tab{returned, other} {
			p.clickIfThere("Resume")
		}
		s := returned.status()
		return s.Phase == ui.Playing && s.Seat == seat && s.Players == 2
	})
	agree(returned.page, other.page)
}

func TestPlayerGetsTheSeatBack(t *testing.T) {
	t.Parallel()
	admin, guest, invite := meet(t, serve(t).url)
	startMatch(admin.page, guest.page)

	t.Log("after a reload")
	guest.reload()
	back(guest, admin, 1)

	t.Log("after losing the WebGL context")
	guest.awaitPicture()
	guest.anew(func() {
		guest.run(`document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context").loseContext()`)
	})
	back(guest, admin, 1)

	t.Log("after a crash, in a new tab")
	guest.crash()
	admin.awaitPhase(ui.Paused)
	admin.await(`Number(document.querySelector("#countdown").innerText) > 0`)
	guest = guest.sibling()
	guest.visit(invite)
	back(guest, admin, 1)

	t.Log("after the admin closes the tab and opens the invite")
	admin.close()
	admin = admin.sibling()
	admin.visit(invite)
	back(admin, guest, 0)

	t.Log("after everyone reloads at once")
	admin.playOn(360) // for a snapshot of this term to reach the server
	before := admin.status().Confirmed
	admin.anew(func() {
		guest.anew(func() {
			admin.call("Page.reload", nil, nil)
			guest.call("Page.reload", nil, nil)
		})
	})
	admin.until(`s.phase === "playing" || s.phase === "paused"`)
	if frame := admin.status().Frame; frame < before-360 {
		t.Errorf("the match went back from frame %d to %d", before, frame)
	}
	back(admin, guest, 0)
}

// This test has the machine to itself. Of three players, one that is starved
// of time is left out, and one of the other two is then no majority.
func TestMatchOutlivesItsServerAndItsAdmin(t *testing.T) {
	s := serve(t)
	admin, second, invite := meet(t, s.url)
	third := open(t, invite)
	settle(3, admin.page, second.page, third.page)
	for _, p := range []*tab{admin, second, third} {
		p.expectError("WebSocket connection")
		p.until(`s.peers.length === 2 && s.peers.every((peer) => peer.route === "direct")`)
	}
	startMatch(admin.page, second.page, third.page)

	s.Kill()
	second.awaitText("The server is out of reach")
	agree(admin.page, second.page, third.page)
	third.until(`s.phase === "playing" && s.seat >= 0 && s.players === 3`)
	admin.close()
	second.until(`s.admin && s.players === 2 && s.phase === "playing"`)
	agree(second.page, third.page)

	s.restart()
	late := open(t, invite)
	late.until(`s.phase === "playing" && s.seat === -1`)
	late.awaitText("You are watching")
	agree(late.page, second.page, third.page)
	late.awaitPicture()
	seen := late.saveReplay()

	second.click("Menu", "Abort match", "Abort")
	third.click("Stop waiting") // For the first admin, who may yet come back.
	late.awaitText("by forfeit")
	late.click("Back to lobby")
	late.until("s.seat >= 0")

	t.Log("a latecomer's replay says that it lacks the start")
	late.click("Leave")
	late.watch(seen.file)
	late.await(control("Position"))
	late.clickIfThere("Pause")
	late.set("Position", "0")
	late.awaitText("This recording starts at")
}

// A server forgets a player who is long away. One that goes back to a backup does so at once.
func TestForgottenPlayerJoinsAgainUnasked(t *testing.T) {
	t.Parallel()
	data, backup := t.TempDir(), t.TempDir()
	s := serve(t, "--data", data)
	admin := open(t, s.url)
	admin.expectError("WebSocket connection")
	invite := admin.createRoom()
	s.Kill()
	testenv.Check(t, os.CopyFS(backup, os.DirFS(data)))
	s.restart()

	guest := open(t, invite)
	guest.expectError("WebSocket connection")
	settle(2, admin.page, guest.page)
	const token = `Object.values(sessionStorage).map((text) => JSON.parse(text)?.token).join("")`
	forgotten := read[string](guest.page, token)
	s.Kill()
	s.args = append(s.args, "--data", backup)
	s.restart()
	guest.await(`!["", ` + quoted(forgotten) + `].includes(` + token + `)`)
	settle(2, admin.page, guest.page)
	startMatch(admin.page, guest.page)
	agree(admin.page, guest.page)
}
