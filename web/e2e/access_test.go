package e2e

import (
	"fmt"
	"testing"

	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// audit checks what is on screen: with axe-core, and for anything that sticks
// out sideways or is cut off with no way to scroll to it.
func (t *tab) audit(name string) {
	t.tb.Helper()
	t.need("axe", "axe-core/axe.min.js")
	name = fmt.Sprintf("%d-%s", read[int](t.page, "innerWidth"), name)
	for _, finding := range read[[]string](t.page, `axe.run({preload: false, resultTypes: ["violations"]}).then(({violations}) => violations
		.filter((v) => v.impact === "serious" || v.impact === "critical")
		.map((v) => v.id + ": " + v.nodes.map((node) => node.target + " " + node.failureSummary).join("; ")))`) {
		t.tb.Errorf("%s: %s", name, finding)
	}
	for _, element := range read[[]string](t.page, `[...document.querySelectorAll("button, input, select, h1, h2, p")]
		.filter((e) => e.checkVisibility() && (e.getBoundingClientRect().right > innerWidth + 1 || e.getBoundingClientRect().left < -1))
		.map((e) => e.outerHTML.slice(0, 80))`) {
		t.tb.Errorf("%s: off the side of the screen: %s", name, element)
	}
	t.shoot(name)
}

func TestEveryScreenIsAccessibleAtEverySize(t *testing.T) {
	t.Parallel()
	s := serve(t)
	p := newPerson(t)
	audit := func(name string) {
		t.Helper()
		for _, size := range []screen{desktop, landscape, phone} {
			p.resize(size)
			p.audit(name)
		}
	}
	dialog := func(name string, opener, closer string) {
		t.Helper()
		p.click(opener)
		p.audit(name)
		p.click(closer)
	}
	p.resize(phone)
	p.visit(s.url + "#ACFH-JKMQ-RTWX")
	p.awaitPhase(ui.Failed)
	audit("error")
	p.click("Back to start")
	audit("home")
	dialog("account", "Guest", "Close")
	dialog("embed", "Embed this game", "Close")

	p.createRoom()
	p.click("Add computer")
	p.until("s.players === 2")
	p.say("Good luck")
	audit("lobby")
	dialog("qr", "Show QR code", "Close")

	startMatch(p.page)
	p.audit("match")
	p.click("Pause")
	p.await(control("Resume"))
	p.audit("paused")
	dialog("network", "Network", "Close network panel")
	dialog("messages", "Messages", "Messages")
	dialog("menu", "Menu", "Close")
	p.resize(small)
	p.click("Resume")
	p.awaitPhase(ui.Playing)
	p.click("Menu", "Ask to stop")
	p.awaitPhase(ui.Results)
	audit("results")
	saved := p.saveReplay()
	p.click("Menu", "Leave room")
	p.watch(saved.file)
	p.await(control("Position"))
	p.clickIfThere("Pause") // a short replay may be over
	audit("replay")
}

// tabTo presses Tab until a control has the focus.
func (t *tab) tabTo(name string) {
	t.tb.Helper()
	t.await(control(name))
	for range 60 {
		t.press("Tab")
		if read[bool](t.page, "document.activeElement === "+control(name)) {
			return
		}
	}
	t.tb.Fatalf("Tab never reaches %s", name)
}

func TestKeyboardAloneWithReducedMotion(t *testing.T) {
	t.Parallel()
	p := newPerson(t)
	p.call("Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-reduced-motion", "value": "reduce"}}}, nil)
	p.visit(serve(t).url)
	use := func(names ...string) {
		t.Helper()
		for _, name := range names {
			p.tabTo(name)
			p.press("Enter")
		}
	}
	use("Create room", "Add computer", "Remove Bastion")
	if moving := read[[]string](p.page, `[...document.querySelectorAll("*")]
		.filter((e) => e.getAnimations().length || parseFloat(getComputedStyle(e).transitionDuration)).map((e) => e.className)`); len(moving) > 0 {
		t.Errorf("these move: %v", moving)
	}
	use("Ready")
	p.awaitPhase(ui.Playing)
	p.awaitText("Space")

	p.press("KeyP")
	use("Resume")
	p.awaitPhase(ui.Playing)
	p.press("KeyT", "KeyW", "Space", "KeyP", "Enter")
	p.awaitText(": w p")
	p.press("Escape")
	use("Ask to stop", "Rematch")
	p.awaitPhase(ui.Playing)
}

func TestOnAPhoneTalkKeepsOffTheArena(t *testing.T) {
	t.Parallel()
	friend := open(t, serve(t).url+"?name=Wilhelmina+Wombat+of+Westmarch")
	p := newPerson(t)
	p.resize(phone)
	p.visit(friend.createRoom())
	settle(2, friend.page, p.page)
	friend.say("Ready when you are")
	p.await(control("Messages") + `.matches(".unread")`)
	p.click("Messages")
	p.await(`document.activeElement === ` + control("Chat") + ` && !document.querySelector(".unread")`)
	p.audit("lobby-chat")

	startMatch(friend.page, p.page)
	friend.click("Menu", "Ask to stop", "Messages")
	friend.say("A line that is far too long for the narrow strip at the bottom of a phone")
	if covered := read[bool](p.page, `document.body.clientHeight > document.querySelector("#banners").getBoundingClientRect().top`); covered {
		t.Error("the game's picture reaches under the strip")
	}
	p.await(`document.querySelector(".toast:last-child").textContent.includes("strip") && ` + control("Decline"))
	for _, element := range read[[]string](p.page, `[...document.querySelectorAll(".toast, #banners p, #bar button")].filter((e) => {
		const box = e.getBoundingClientRect();
		return box.height > 0 && (box.bottom > 54 && box.top < innerHeight - 60 || e.matches("button") && box.height < 44);
	}).map((e) => e.outerHTML)`) {
		t.Errorf("over the arena, or too small: %s", element)
	}
	p.audit("asked")
	p.click("Decline")
	friend.close()
	p.await(control("Stop waiting"))
	p.audit("waiting")
	p.click("Stop waiting")
	p.awaitText("You win by forfeit")
	p.audit("forfeit")
	p.click("Back to lobby")
	p.awaitPhase(ui.Lobby)
	p.audit("lobby-after")
}
