package e2e

import (
	"fmt"
	"image/color"
	"os/exec"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

var thirdSeat = color.RGBA{0x00, 0x9E, 0x73, 0xFF}

func TestSiegeTakesAStrangerAndThenAFriendAtTheKeyboard(t *testing.T) {
	t.Parallel()
	url := serveSource(t, example("siege"))
	ann, bo := open(t, url+"?name=Ann"), open(t, url+"?name=Bo")
	ann.createRoom()
	ann.click("Public room")
	ann.set("Night", "Mild")
	startMatch(ann.page)

	bo.awaitText("playing")
	bo.click("Join Ann")
	bo.until("s.phase === 'playing' && s.seat === 1")
	bo.key("ArrowRight", true)
	ann.awaitPaint("the newcomer's shots", secondSeat, 0.7, 1)
	bo.key("ArrowRight", false)
	agree(ann.page, bo.page)
	ann.click("Menu", "Ask to stop")
	bo.click("Agree to stop")
	ann.awaitPhase(ui.Results)
	first := ann.download("Save replay")

	ann.click("Back to lobby", "Add local player")
	ann.fill("Name of Ann 2", "Cy")
	ann.press("Enter")
	bo.click("Back to lobby")
	bo.awaitText("with Ann")
	bo.awaitText("Cy")
	settle(3, ann.page, bo.page)
	for _, size := range []screen{desktop, phone, small} {
		ann.resize(size)
		ann.audit("local-players")
	}
	startMatch(ann.page, bo.page)
	ann.key("ArrowLeft", true) // The third keeper starts above the lantern.
	ann.key("ArrowDown", true)
	bo.awaitPaint("the third keeper on the left", thirdSeat, 0, 0.4)
	ann.key("ArrowDown", false)
	ann.key("ArrowLeft", false)
	ann.reload()
	ann.until("s.phase === 'playing' && s.players === 3")
	agree(ann.page, bo.page)
	bo.click("Menu")
	second := bo.download("Save replay")

	for file, want := range map[string]string{first: `Seat 1, frames`, second: `"Ann", "Bo", "Cy"`} {
		out, err := exec.Command(hindsight(t), "replay", "verify", "--game", example("siege"), file).CombinedOutput()
		if err != nil || !strings.Contains(string(out), want) {
			t.Errorf("%v\n%s", err, out)
		}
	}
	viewer := open(t, url)
	viewer.watch(first)
	viewer.await(`document.querySelector("#replay-seats").textContent === "1Ann"`)
	viewer.set("Position", "1000000")
	viewer.await(`document.querySelector("#replay-seats").textContent === "1Ann2Bo"`)
	viewer.resize(desktop)
	viewer.audit("replay-seats")
}

// plugIn has the browser report a gamepad, whose axes and first button are those in the variable pad.
const plugIn = `window.pad = {axes: [0, 0], button: 0};
	navigator.getGamepads = () => [{id: "pad", index: 0, mapping: "standard", axes: pad.axes, buttons: [{value: pad.button, pressed: pad.button > 0}]}];`

func TestGamepadSeatsASecondPlayerWithTheirOwnFleet(t *testing.T) {
	t.Parallel()
	p := newPerson(t)
	p.prepare(plugIn)
	p.visit(serve(t).url + "?name=Ann")
	p.call("Emulation.setFocusEmulationEnabled", object{"enabled": true}, nil)
	p.createRoom()
	p.run("pad.button = 1")
	p.await(control("Device of Ann 2") + `.selectedOptions[0].text === "Gamepad 1"`)
	p.click("2Ann 2") // Their badge has the seat.
	p.click("Remove " + read[string](p.page, `document.querySelector(".slot").title.slice("Remove ".length)`))
	p.resize(desktop)
	p.audit("gamepad-player")
	p.resize(small)
	p.reload()
	p.await(control("Device of Ann 2") + `.selectedOptions[0].text === "Gamepad 1"`)

	startMatch(p.page)
	p.run("pad.axes = [-1, 0]")
	p.key("ArrowRight", true)
	p.playOn(60)
	p.shoot("two-at-one-machine")
	r := p.saveReplay()
	if fleets := r.setup.Players; len(fleets[1].Choices[0]) != len(fleets[0].Choices[0])-1 {
		t.Errorf("the players are %+v", fleets)
	}
	keys, stick := r.presses(0), r.presses(1)
	if len(keys) != 2 || len(stick) != 2 || keys[1] == stick[1] {
		t.Errorf("the seats pressed %v and %v", keys, stick)
	}
}

func TestNewcomerChoosesBeforeDroppingIn(t *testing.T) {
	t.Parallel()
	url := serveSource(t, "./testdata/gadgets")
	host := open(t, url)
	invite := host.createRoom()
	startMatch(host.page)
	guest := newPerson(t)
	guest.prepare(listen)
	guest.visit(invite)
	guest.click("Choose and join", "Helmet")
	for _, size := range []screen{desktop, phone, small} {
		guest.resize(size)
		guest.audit("drop-in")
	}
	guest.click("Join the match")
	guest.until("s.seat === 1")
	guest.await(fmt.Sprint("seen.state.Hats[1] === 1 && !", control("Join the match")))
}
