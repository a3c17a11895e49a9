package e2e

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/engine"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

func TestHiddenTabPlaysOnWithNeutralInput(t *testing.T) {
	a, b, _ := meet(t, serve(t).url)
	b.click("Ready")
	show := b.hide()
	a.click("Ready")
	a.until(`s.phase === "playing" && s.confirmed > 30`)
	show()

	b.key("ArrowUp", true)
	b.playOn(10)
	show = b.hide()
	// A page timer in a hidden tab fires once a second, and is the control here:
	// far more must be confirmed than that many wakings could send.
	b.run(`window.wakings = 0; setInterval(() => wakings++, 10)`)
	a.playOn(300)
	if wakings := read[int](b.page, "wakings"); wakings > 300/16 {
		t.Errorf("300 frames took %d wakings of a throttled timer", wakings)
	}
	agree(a.page, b.page)
	show()
	want := []engine.Input{{}, {Buttons: engine.Thrust}, {}}
	if got := a.saveReplay().presses(1); !slices.Equal(got, want) {
		t.Errorf("the hidden player's inputs were %v, want %v", got, want)
	}
}

// Another player's packets wake a hidden tab, and so does reading its status.
// Here it has neither.
func TestHiddenTabKeepsTimeByItself(t *testing.T) {
	p := open(t, serve(t).url)
	p.click("Play the computer")
	p.until("s.frame > 30")
	p.hide()
	// Three seconds hold 180 frames, and a throttled timer could bring about 80.
	// The wait is not the page's, whose timers Chromium may hold back far longer.
	before := p.status().Frame
	time.Sleep(3 * time.Second)
	if frames := p.status().Frame - before; frames < 120 {
		t.Errorf("the hidden tab simulated only %d frames", frames)
	}
}

func TestDisplayDoesNotSetTheSpeed(t *testing.T) {
	t.Parallel()
	p := newPerson(t)
	// This display refreshes as fast as timers allow, until it is stopped.
	p.prepare(`WebGL2RenderingContext.prototype.drawElements = () => {};
		window.requestAnimationFrame = (draw) => window.stopped || setTimeout(draw);`)
	p.visit(serve(t).url)
	p.awaitPhase(ui.Home)
	p.run("window.began = performance.now()")
	p.click("Play the computer")
	p.until("s.frame >= 240")
	if ahead := read[float64](p.page, "hindsight.status().frame - 0.06 * (performance.now() - began)"); ahead > 0 {
		t.Errorf("on a fast display the match is %.0f frames ahead of the clock", ahead)
	}
	p.run("window.stopped = true")
	p.playOn(60)
}

func TestHeldControlsAreReleased(t *testing.T) {
	t.Parallel()
	p := newPerson(t)
	p.resize(screen{width: 400, height: 300, touch: true})
	p.visit(serve(t).url)
	p.click("Play the computer")
	p.awaitPhase(ui.Playing)
	hold := func() { p.playOn(15) }

	right := p.locate("the pad", `document.querySelector("[data-pad=right]")`)
	fire := p.locate("the button", `document.querySelector("[data-pad=a]")`)
	p.touch("touchStart", right)
	hold()
	p.touch("touchStart", right, fire)
	hold()
	p.touch("touchCancel")
	hold()
	p.key("ArrowUp", true)
	hold()
	p.run(`dispatchEvent(new Event("blur"))`)
	hold()

	want := []engine.Input{{}, {Turn: 1}, {Turn: 1, Buttons: engine.Fire}, {}, {Buttons: engine.Thrust}, {}}
	got := slices.DeleteFunc(p.saveReplay().presses(0), func(in engine.Input) bool {
		return in == engine.Input{Buttons: engine.Fire} // a tick can fall between the two fingers' cancellations
	})
	if !slices.Equal(got, want) {
		t.Errorf("the inputs were %v, want %v", got, want)
	}
}

func TestGamePlaysWithoutWithheldCapabilities(t *testing.T) {
	t.Parallel()
	a := open(t, serve(t).url)
	invite := a.createRoom()
	b := newPerson(t)
	b.prepare(`
		const refuse = function () { throw new DOMException("withheld", "SecurityError"); };
		for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, {get: refuse});
		for (const name of ["Worker", "BroadcastChannel", "AudioContext", "RTCPeerConnection"]) window[name] = refuse;
		navigator.getGamepads = history.replaceState = Element.prototype.requestFullscreen = refuse;`)
	b.visit(invite)
	settle(2, a.page, b.page)
	b.click("Full screen")
	b.awaitText("Full screen is not allowed")
	a.await(`document.querySelector("#roster").innerText.includes("relayed")`)
	startMatch(a.page, b.page)
	b.press("Space")
	agree(a.page, b.page)
	b.until(`s.peers[0].route === "relay"`)
}
