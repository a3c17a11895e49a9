package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/image/font/gofont/gomono"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// A project is the folder that `hindsight new` wrote.
type project struct {
	tb  testing.TB
	dir string
}

func newProject(tb testing.TB) (_ project, url string) {
	tb.Helper()
	dir := filepath.Join(tb.TempDir(), "race")
	runIn(tb, ".", hindsight(tb), "new", dir, "--source", root)
	s := serve(tb, "--game", dir)
	s.AwaitOutput("the game is ready")
	return project{tb, dir}, s.localURL
}

func (p project) edit(name, old, text string) {
	p.tb.Helper()
	data, err := os.ReadFile(filepath.Join(p.dir, name))
	testenv.Check(p.tb, err)
	if !bytes.Contains(data, []byte(old)) {
		p.tb.Fatalf("%s lacks %q", name, old)
	}
	testenv.Check(p.tb, os.WriteFile(filepath.Join(p.dir, name), bytes.Replace(data, []byte(old), []byte(text), 1), 0o644))
}

// devPlayers is an expression for the statuses of the players of /dev.
const devPlayers = `[...document.querySelectorAll(".player:not([hidden]) iframe:not([hidden])")].map((f) => f.contentWindow.hindsight.status())`

// awaitDevMatch waits until so many players are in a match, in another room than the one given, and returns theirs.
func (p page) awaitDevMatch(players int, before string) string {
	p.tb.Helper()
	p.await(devPlayers + `.filter((s) => s.phase === "playing" && s.confirmed > 0 && s.room !== ` + quoted(before) + `).length === ` + quoted(players))
	return read[string](p, devPlayers+"[0].room")
}

func TestDevShowsPlayersSideBySide(t *testing.T) {
	t.Parallel()
	game, url := newProject(t)
	p := newPerson(t)
	p.resize(screen{width: 1100, height: 640})
	p.visit(url + "dev")
	room := p.awaitDevMatch(2, "")
	game.edit("rules.go", "finish = 300", "finish = 30000")
	room = p.awaitDevMatch(2, room)

	t.Log("a click steers one, with its dials, and the computer plays the other")
	p.set("Lag", "200")
	p.clickAt(p.locate("the first player", `document.querySelector("iframe")`))
	p.awaitText("you ·")
	p.await(devPlayers + ".every((s) => s.peers[0].rttMs > 150) && " + devPlayers + "[0].rollbacks > 3")
	p.click("Damage")
	p.awaitText("The players' states differed")
	p.await(`document.querySelector("#differences").innerText.includes("State.")`)

	p.awaitText("This browser holds the tick rate")
	p.await(`document.querySelector("#costs").textContent.includes("in State")`)

	t.Log("paused, it steps back through the frames")
	p.click("Pause")
	p.awaitText("Frame ")
	frame := read[int](p.page, control("Frame")+".valueAsNumber")
	p.await(`document.querySelector("#tree").innerText.includes("Frame ` + quoted(frame) + `")`)
	p.clickAt(p.locate("the field X", `document.querySelector("#tree summary")`))
	p.await(`document.querySelector("#tree .leaf").innerText.startsWith("[0]")`)
	positions := `[...document.querySelectorAll("#tree details .leaf span")].map((e) => Number(e.innerText))`
	late := read[[]int](p.page, positions)
	p.click("Step back")
	p.await(`document.querySelector("#tree").innerText.includes("Frame ` + quoted(frame-1) + `")`)
	p.awaitText("Player 2: ")
	p.shoot("dev")
	p.set("Frame", quoted(frame-30))
	if early := read[[]int](p.page, positions); early[0] != late[0] || early[1] >= late[1] {
		t.Errorf("in 30 frames the idle author and the computer went from %v to %v", early, late)
	}
	p.click("Resume")
	p.await(devPlayers + ".every((s) => s.frame > " + quoted(frame+10) + ")")

	t.Log("after a mistake and a new lobby option, three are back in a match")
	game.edit("rules.go", "Step: ", "Lobby: netcode.Lobby{Settings: []netcode.Setting{{Label: \"Laps\", Options: laps}}},\nStep: ")
	p.awaitText("undefined: laps")
	game.edit("rules.go", "Options: laps", `Options: []string{"1", "2"}`)
	room = p.awaitDevMatch(2, room)
	p.set("Players", "3")
	p.awaitDevMatch(3, room)
}

func TestEditsReachOpenPages(t *testing.T) {
	t.Parallel()
	game, url := newProject(t)
	admin, guest, _ := meet(t, url)
	room := admin.status().Room

	t.Log("a new look keeps the room")
	testenv.Check(t, os.WriteFile(filepath.Join(game.dir, "look", "my font.ttf"), gomono.TTF, 0o644))
	game.edit("look/look.json", `"colors"`, `"font": "my font.ttf", "colors"`)
	admin.await(`[...document.fonts].some((font) => font.status === "loaded") && getComputedStyle(document.body).fontFamily.startsWith("game")`)
	guest.await(`document.fonts.size > 0`)
	settle(2, admin.page, guest.page)
	admin.until("s.room === %q", room)

	t.Log("a new lobby option moves both to a new one")
	game.edit("rules.go", "Step: ", "Lobby: netcode.Lobby{Settings: []netcode.Setting{{Label: \"Laps\", Options: []string{\"1\", \"2\"}}}},\nStep: ")
	for _, p := range []*tab{admin, guest} {
		p.await(control("Laps"))
		p.awaitPhase(ui.Lobby)
	}
	settle(2, admin.page, guest.page)
}

// BenchmarkEditToMatch times /dev from saving a change to the rules until two players play them.
func BenchmarkEditToMatch(b *testing.B) {
	game, url := newProject(b)
	p := newPerson(b)
	p.resize(screen{width: 1100, height: 640})
	p.visit(url + "dev")
	room := p.awaitDevMatch(2, "")
	for i := 0; b.Loop(); i++ {
		game.edit("rules.go", "s.Frame++", "s.Frame++\ns.X[7] = "+quoted(time.Now().UnixNano()%100_000+int64(i)))
		room = p.awaitDevMatch(2, room)
	}
}

func runIn(t testing.TB, dir, program string, args ...string) {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, out)
	}
}
