package e2e

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

var (
	gold  = color.RGBA{0xF2, 0xC1, 0x4E, 0xFF}
	amber = color.RGBA{0x9A, 0x5B, 0x13, 0xFF}
	moss  = color.RGBA{0x3F, 0x5E, 0x4C, 0xFF}
	slate = color.RGBA{0x2B, 0x33, 0x45, 0xFF}
	stone = color.RGBA{0x38, 0x42, 0x58, 0xFF}
)

// A skirmisher plays that example by its pixels.
type skirmisher struct {
	*tab
	screen screen
	// game is the tab's page, or its frame.
	game page
}

func newSkirmisher(t *tab, s screen, url string) skirmisher {
	t.resize(s)
	t.call("Emulation.setFocusEmulationEnabled", object{"enabled": true}, nil)
	t.visit(url)
	return skirmisher{t, s, t.page}
}

// onPage returns where a pixel of the game's screen is.
func (s skirmisher) onPage(x, y float64) point {
	const width, height = 480, 680
	w, h := float64(s.screen.width), read[float64](s.page, "document.body.clientHeight")
	scale := min(w/width, h/height)
	return point{w/2 + (x-width/2)*scale, h/2 + (y-height/2)*scale}
}

func (s skirmisher) sees(paint color.RGBA, x, y float64) {
	s.tb.Helper()
	testenv.Eventually(s.tb, fmt.Sprintf("%v at %v, %v", paint, x, y), func() bool {
		at := s.onPage(x, y)
		shot, err := png.Decode(bytes.NewReader(s.screenshot()))
		testenv.Check(s.tb, err)
		return color.RGBAModel.Convert(shot.At(int(at.X), int(at.Y))) == paint
	})
}

func (s skirmisher) tap(x, y float64) {
	at := s.onPage(x, y)
	// The game must see the press and the release, on this slow display.
	refresh := func() { s.game.run("for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame)") }
	if s.screen.touch {
		s.touch("touchStart", at)
		refresh()
		s.touch("touchEnd")
	} else {
		s.mouse("mouseMoved", at)
		s.clickAt(at)
	}
	refresh()
}

// push presses the wide button whose top is given, once it has a colour.
func (s skirmisher) push(paint color.RGBA, top float64) {
	s.tb.Helper()
	s.sees(paint, 68, top+8)
	s.tap(240, top+28)
}

func middleOf(x, y int) (float64, float64) { return float64(55 + 74*x), float64(187 + 74*y) }

// move moves a unit, and waits until a watcher sees it there.
func (s skirmisher) move(watcher skirmisher, paint color.RGBA, fromX, fromY, toX, toY int) {
	s.tb.Helper()
	s.drive(fromX, fromY, toX, toY)
	watcher.seesUnit(paint, toX, toY)
}

// drive taps two squares. The game reads its controls once a tick, so a tick must pass between them.
func (s skirmisher) drive(fromX, fromY, toX, toY int) {
	s.tb.Helper()
	s.tap(middleOf(fromX, fromY))
	s.game.until("s.frame > %d", s.game.status().Frame+1)
	s.tap(middleOf(toX, toY))
}

func (s skirmisher) seesUnit(paint color.RGBA, x, y int) {
	s.tb.Helper()
	px, py := middleOf(x, y)
	s.sees(paint, px+15, py-9)
}

func TestSkirmishIsSavedAndContinuedAfterEverythingRestarts(t *testing.T) {
	server := serve(t, "--game", example("skirmish"))
	server.AwaitOutput("the game is ready")
	ann := newSkirmisher(newPerson(t), screen{width: 900, height: 600}, server.url)
	ann.sees(slate, 375, 240) // The witch is locked.
	ann.audit("skirmish-home")
	ann.push(amber, 330)
	ann.awaitPhase(ui.Lobby)

	t.Log("on a phone, a friend types the code into the game's own title screen")
	ben := newSkirmisher(newPerson(t), phone, server.url)
	ben.push(slate, 466)
	ben.fill("Text for the game", " "+strings.ToLower(ann.status().Room))
	ben.sees(stone, 68, 474)
	ben.shoot("skirmish-code-phone")
	ben.press("Enter")
	settle(2, ann.page, ben.page)
	ann.press("KeyT")
	ann.fill("Chat", "good luck")
	ann.press("Enter", "Escape")
	ben.awaitText("good luck")
	ann.push(amber, 500)
	ben.audit("skirmish-lobby")
	ann.shoot("skirmish-lobby")
	ben.push(amber, 500)

	ann.push(amber, 470)
	ben.sees(amber, 68, 478)
	ben.shoot("skirmish-squad-phone")
	ben.push(amber, 470)
	ann.seesUnit(secondSeat, 5, 1)
	ann.move(ben, firstSeat, 0, 5, 1, 3)
	ben.move(ann, secondSeat, 5, 1, 5, 2)
	ann.move(ben, firstSeat, 0, 4, 0, 3)
	ben.move(ann, secondSeat, 5, 2, 5, 1)
	ann.move(ben, firstSeat, 1, 3, 3, 2)
	ann.shoot("skirmish-board")
	ben.shoot("skirmish-board-phone")

	t.Log("the second player saves, and the server and both browsers end")
	ben.click("Menu")
	file := ben.download("Save match to a file")
	ben.audit("skirmish-menu")
	ben.click("Save match")
	ben.awaitText("The match is saved")
	ann.close()
	ben.close()
	server.Kill()
	server.restart()
	server.AwaitOutput("the game is ready")

	ben = newSkirmisher(ben.sibling(), phone, server.url)
	ben.push(moss, 534)
	ben.awaitPhase(ui.Lobby)
	ann = newSkirmisher(ann.sibling(), ann.screen, server.url+"#"+ben.status().Room)
	settle(2, ann.page, ben.page)
	ben.reload()
	settle(2, ann.page, ben.page)
	ann.click("Plain screen")
	ann.awaitText("Saved match")
	ann.audit("skirmish-saved-lobby")
	ann.click("Ready")
	ben.push(amber, 500)
	ann.until(`s.phase === "playing" && s.seat === 0`)
	ann.seesUnit(firstSeat, 3, 2)

	t.Log("it is played out, and the win unlocks the witch for good")
	for turn := range 9 {
		ben.move(ann, secondSeat, 4, turn%2, 4, 1-turn%2)
		ann.move(ben, firstSeat, 0, 3+turn%2, 0, 4-turn%2)
	}
	ben.drive(4, 1, 4, 0)
	ann.awaitText("You win")
	ann.awaitText("CONTINUED")
	ann.click("Plain screen")
	ann.sees(gold, 100, 435)
	ann.shoot("skirmish-results")
	ben.sees(amber, 68, 498)
	ben.audit("skirmish-results")
	ann.push(slate, 558)
	ann.awaitPhase(ui.Home)
	ann.reload()
	ann.sees(color.RGBA{0xF0, 0xE4, 0x42, 0xFF}, 375, 240)

	t.Log("a damaged file is refused, and a whole one is continued against the computer")
	data, err := os.ReadFile(file)
	testenv.Check(t, err)
	cut := filepath.Join(t.TempDir(), "cut.save")
	testenv.Check(t, os.WriteFile(cut, data[:len(data)-1], 0o644))
	ann.click("Plain screen")
	ann.upload("#save-file", cut)
	ann.awaitText("damaged or cut short")
	ann.click("Back to start")
	ann.upload("#save-file", file)
	ann.click("Take seat 2", "Take seat 1", "Add computer")
	settle(2, ann.page)
	ann.click("Ready")
	ann.until(`s.phase === "playing" && s.seat === 0`)
	ann.sees(moss, 242.5, 335) // The mark of the last move has left the rider.
}

func TestOwnScreensAndThinkingWorkInAnEmbeddedStaticSite(t *testing.T) {
	site := staticHost(t, "skirmish", serve(t, "--no-page").url, func(string) bool { return false })
	body := `<script src="` + strings.Replace(site, "index.html", "embed.js", 1) + `"></script>
		<hindsight-game id="game" src="` + site + `" style="height: 100vh; aspect-ratio: auto"></hindsight-game>`
	host := newPerson(t)
	game := host.frame("game", strings.TrimSuffix(site, "7/index.html"))
	ann := newSkirmisher(host, screen{width: 900, height: 600}, hostPage(t, &body))
	ann.game = game
	ann.push(slate, 398)
	ann.await(`events.some((e) => e.name === "start")`)
	ann.push(amber, 470)
	ann.seesUnit(secondSeat, 5, 1) // The computer has thought of a squad.
	ann.move(ann, firstSeat, 0, 5, 1, 3)
	ann.shoot("skirmish-embedded")
}
