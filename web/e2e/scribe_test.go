package e2e

import (
	"strings"
	"testing"
)

// awaitPrinted waits until the game's last line has a text.
func (p page) awaitPrinted(text string) {
	p.tb.Helper()
	defer func() {
		if p.tb.Failed() {
			p.tb.Log("it has printed", read[string](p, "printed"))
		}
	}()
	p.await("printed.includes(" + quoted(text) + ")")
}

func TestThinkingAndTyping(t *testing.T) {
	url := serveSource(t, "testdata/scribe")
	admin, guest := newPerson(t), newPerson(t)
	for _, p := range []*tab{admin, guest} {
		p.prepare(`window.printed = ""; console.log = (line) => (printed = line);`)
	}
	admin.visit(url)
	guest.visit(admin.createRoom())
	settle(2, admin.page, guest.page)
	admin.click("Add computer")
	settle(3, admin.page, guest.page)
	startMatch(admin.page, guest.page)

	t.Log("through a search that never yields, the page draws and the match runs")
	guest.awaitPrinted("1 thoughts")
	before := guest.status()
	admin.run(`window.refreshes = 0; (function count() { refreshes++; requestAnimationFrame(count); })();`)
	guest.awaitPrinted("2 thoughts")
	// A held page would allow 2 refreshes, and as many frames as can be predicted.
	if after, refreshes := guest.status(), read[int](admin.page, "refreshes"); after.Confirmed-before.Confirmed < 40 || refreshes < 15 {
		t.Errorf("in a search of 3 s the page refreshed %d times, and the match went from %+v to %+v", refreshes, before, after)
	}

	t.Log("each notch and each letter comes once, on a slow display and on a fast one")
	admin.call("Emulation.setFocusEmulationEnabled", object{"enabled": true}, nil)
	admin.clickAt(point{200, 200})
	admin.await(`document.activeElement.id === "typed"`)
	for _, round := range []struct{ refreshMs, word, sum string }{{"100", "water", "15 notches, 5 letters"}, {"0", "apple", "30 notches, 10 letters"}} {
		admin.run("refreshMs = " + round.refreshMs)
		for range 15 {
			admin.call("Input.dispatchMouseEvent", object{"type": "mouseWheel", "x": 200, "y": 200, "deltaX": 0, "deltaY": -100}, nil)
		}
		for _, letter := range strings.ToUpper(round.word) {
			admin.press("Key" + string(letter))
		}
		guest.awaitPrinted(round.word)
		admin.playOn(10)
		guest.awaitPrinted(round.sum)
	}

	t.Log("so does what an input method composes, and no shortcut has taken a key")
	admin.call("Input.imeSetComposition", object{"text": "みず", "selectionStart": 2, "selectionEnd": 2}, nil)
	admin.call("Input.insertText", object{"text": "水"}, nil)
	admin.press("Backspace", "Enter", "Backspace")
	guest.awaitPrinted(`"waterapple水\b\n\b"`)
	admin.await(`hindsight.status().phase === "playing" && document.querySelector("#drawer").hidden`)
	admin.press("Escape")
	admin.awaitText("Leave room")
	agree(admin.page, guest.page)
}

func TestComputerMovesThoughItsWorkerFails(t *testing.T) {
	t.Parallel()
	url := serveSource(t, "testdata/scribe")
	play := func(script string) *tab {
		p := newPerson(t)
		p.prepare(`window.printed = ""; console.log = (line) => (printed = line); const Real = Worker;` + script)
		p.visit(url)
		p.createRoom()
		p.click("Add computer")
		settle(2, p.page)
		return p
	}

	t.Log("a worker that does not load")
	p := play(`window.Worker = function (url) { return new Real(/thinker/.test(url) ? "missing.js" : url); };`)
	p.expectError("missing.js", "404")
	startMatch(p.page)
	p.awaitPrinted("1 thoughts")
	p.close()

	t.Log("a program that exits in its worker, which the page outlives")
	p = play(`window.failures = 0; const ready = new Promise((done) => (window.letThink = done));
		window.Worker = function (url) {
			const worker = new Real(url), post = worker.postMessage.bind(worker);
			worker.addEventListener("error", () => failures++);
			if (/thinker/.test(url)) worker.postMessage = (data) => ready.then(() => post(data));
			return worker;
		};`)
	p.expectError("its program ended", "exit code")
	startMatch(p.page)
	p.call("Emulation.setFocusEmulationEnabled", object{"enabled": true}, nil)
	p.clickAt(point{200, 200})
	p.await(`document.activeElement.id === "typed"`)
	p.press("KeyQ")
	p.awaitPrinted(`"q"`)
	p.run("letThink()")
	p.await("failures > 0")
	p.press("KeyW")
	p.awaitPrinted("2 thoughts")
}
