package e2e

import (
	"testing"

	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

func TestSoundStartsWithTheFirstGestureAndMutes(t *testing.T) {
	t.Parallel()
	url := serve(t).url
	p := newPerson(t)
	// A sound that starts on a context that is not running is saved for later.
	p.prepare(`window.sounds = window.saved = 0;
		const start = AudioBufferSourceNode.prototype.start;
		AudioBufferSourceNode.prototype.start = function () { sounds++; saved += this.context.state !== "running"; start.call(this); };`)
	p.visit(url)
	p.awaitPhase(ui.Home)
	p.run(control("Play the computer") + ".click()") // A script's click is no gesture.
	p.awaitPhase(ui.Playing)
	p.awaitPicture()
	p.playOn(90) // the countdown beeps each second
	if sounds := read[int](p.page, "sounds"); sounds != 0 || read[bool](p.page, "navigator.userActivation.hasBeenActive") {
		t.Fatalf("%d sounds started, or the page has had a gesture", sounds)
	}

	p.key("Space", true)
	p.await("sounds > 2")

	p.click("Menu", "Mute")
	p.await(control("Mute") + `.ariaPressed === "true"`)
	p.click("Close")
	p.run("sounds = 0")
	p.playOn(90)
	if sounds := read[int](p.page, "sounds"); sounds != 0 {
		t.Errorf("%d sounds started while muted", sounds)
	}

	t.Log("another tab's button counts here too")
	other := p.sibling()
	other.visit(url)
	other.click("Mute")
	p.await("sounds > 0")
	if saved := read[int](p.page, "saved"); saved != 0 {
		t.Errorf("%d sounds were saved for later", saved)
	}
}
