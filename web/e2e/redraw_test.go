package e2e

import (
	"os"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

func TestRedrawingTakesNoClickCaretOrScroll(t *testing.T) {
	t.Parallel()
	s := serve(t)
	ann := open(t, s.url+"?name=Ann")
	ann.resize(screen{width: 1280, height: 720})
	invite := ann.createRoom()
	friend := start(t, hindsight(t), "bot", invite, "--players", "8")
	ann.until("s.players === 2")
	for range 12 {
		ann.say("A line")
	}
	ann.click("Add local player")
	ann.push("#locals input")
	ann.run("document.activeElement.select()")
	ann.call("Input.insertText", object{"text": "Marg"}, nil)
	testenv.Check(t, friend.Cmd.Process.Signal(os.Interrupt))
	ann.until("s.players === 2")
	ann.call("Input.insertText", object{"text": "aret"}, nil)
	ann.push(".choosers button:last-child")
	ann.await(`document.querySelector(".choosers [aria-pressed=true]").textContent.endsWith("Margaret")`)

	for range 4 {
		ann.click("Add computer")
	}
	ann.until("s.players === 6")
	ann.await(`log.scrollHeight - log.scrollTop - log.clientHeight < 2 && line.getBoundingClientRect().bottom < document.querySelector("#ready-bar").getBoundingClientRect().top`)
	ann.audit("lobby-six")

	t.Log("a third person at the keyboard has no keys, and is named")
	ann.click("Add local player", "Ready")
	ann.awaitText("has nothing to play with")
	ann.push("#locals li:last-child .tool")

	t.Log("a local player's keys can be changed, and a double click binds nothing")
	ann.click("Change keys")
	ann.set("Device", "Right half of the keyboard")
	at := ann.locate("a key", control("Fire: ."))
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		ann.mouse(kind, at)
	}
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		ann.call("Input.dispatchMouseEvent", object{"type": kind, "x": at.X, "y": at.Y, "button": "left", "clickCount": 2}, nil)
	}
	ann.awaitText("Press…")
	ann.press("KeyM")
	ann.await(control("Fire: M"))
	ann.click("Close")
	ann.await(`/Margaret[^]*M\s*Fire/.test(document.querySelector("#ready-bar").innerText)`)
}

// iPhone stands in for what WebKit documents: a wake lock needs a tap, and the silent switch needs an audio session.
const iPhone = `window.locks = 0;
	Object.defineProperty(navigator, "audioSession", {value: {type: "auto"}});
	Object.defineProperty(navigator, "wakeLock", {value: {async request() {
		if (!["pointerup", "touchend"].includes(window.event?.type)) throw new DOMException("", "NotAllowedError");
		locks++;
		return {release() { locks--; }};
	}}});`

func TestPhonesPauseMenuAndResultsAgree(t *testing.T) {
	t.Parallel()
	p := newPerson(t)
	p.prepare(iPhone)
	p.resize(screen{width: 667, height: 331, touch: true})
	p.visit(serve(t).url)
	p.createRoom()
	for players := 2; players <= 6; players++ {
		p.click("Add computer")
		p.until("s.players === %d", players)
	}
	startMatch(p.page)
	p.run(`addEventListener("touchstart", (event) => (window.cancelled = event.defaultPrevented))`)
	p.touch("touchStart", p.locate("the stick", `document.querySelector(".stick")`))
	p.touch("touchEnd")
	p.await(`cancelled && locks === 1 && navigator.audioSession.type === "playback"`)
	p.shoot("phone-strip")

	t.Log("the menu stops the countdown, and Esc closes it after a key has been changed")
	p.click("Pause", "Resume")
	p.awaitText("Get ready")
	p.press("Escape")
	p.awaitText("paused the match")
	p.press("Escape")
	p.awaitPhase(ui.Playing)
	p.press("ArrowUp", "Escape")
	p.click("Change keys", "Fire: Space")
	p.press("KeyB")
	p.click("Close")
	p.press("Escape")
	p.await(`!document.querySelector("dialog[open]")`)

	t.Log("a press that was meant for the game misses Rematch, which is in view")
	p.run(`new MutationObserver(() => {
		const box = rematch.getBoundingClientRect();
		if (box.height) window.atFirst ??= {hit: document.elementFromPoint(box.x + 20, box.y + 10) === rematch};
	}).observe(app, {attributes: true})`)
	p.click("Menu", "Ask to stop")
	p.await(`atFirst && !atFirst.hit && locks === 0 && rematch.getBoundingClientRect().bottom <= innerHeight`)
	p.audit("results-low")
	p.click("Rematch")
	p.awaitPhase(ui.Playing)
}
