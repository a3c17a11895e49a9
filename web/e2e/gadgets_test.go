package e2e

import (
	"bytes"
	"image/color"
	"image/png"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// listen keeps what the game last printed in seen, and the sounds that it starts in voices.
// loudness() is that of all that reaches the speakers. interrupt() does to it what iOS does.
const listen = `
	console.log = (line) => (window.seen = JSON.parse(line));
	window.voices = [];
	const meters = [], connect = AudioNode.prototype.connect;
	AudioNode.prototype.connect = function (next) {
		if (next instanceof AudioDestinationNode) meters.push(connect.call(this, new AnalyserNode(this.context)));
		if (this instanceof AudioBufferSourceNode) voices.push({seconds: this.buffer.duration, pan: next.pan.value});
		if (this instanceof StereoPannerNode) voices.at(-1).volume = next.gain.value;
		return connect.call(this, next);
	};
	let interruptions = 0;
	window.resumed = () => interruptions > 0 && meters.every(({context}) => context.state === "running");
	window.interrupt = () => meters.forEach(({context}) => {
		Object.defineProperty(context, "state", {value: "interrupted", configurable: true});
		context.resume = async () => delete context.state && delete context.resume;
		interruptions++;
		context.dispatchEvent(new Event("statechange"));
	});
	window.loudness = () => Math.max(0, ...meters.filter((meter) => meter.context.state === "running").map((meter) => {
		const samples = new Float32Array(meter.fftSize);
		meter.getFloatTimeDomainData(samples);
		return Math.max(...samples);
	}));`

// The game's screen is 300 by 200. In a window of 400 by 300 it is scaled by 4/3, and starts 16.7 down.
func TestAGamesOwnControlsSoundsAndFiles(t *testing.T) {
	t.Parallel()
	site := t.TempDir()
	runIn(t, ".", hindsight(t), "build", "./testdata/gadgets", "--out", site, "--title", "Gadgets", "--server", serve(t, "--no-page").url)
	// Only a secure context has the worklet that ebiten/audio prefers.
	url := otherSiteAt(t, "127.0.0.1", http.FileServerFS(os.DirFS(site)))
	p := newPerson(t)
	p.prepare(listen)
	p.visit(url)
	p.createRoom()
	p.awaitText("Pick")
	startMatch(p.page)
	sees := func(condition string) {
		t.Helper()
		p.await("((s, input, own) => " + condition + ")(seen.state, seen.state.Input, seen.state.Input.Ebiten)")
	}

	t.Log("crisp pixels have no blend between them")
	p.awaitPaint("the red line", color.RGBA{0xFF, 0, 0, 0xFF}, 0.6, 0.7)
	shot, err := png.Decode(bytes.NewReader(p.screenshot()))
	testenv.Check(t, err)
	for x := 250; x < 280; x++ {
		if r, _, b, _ := shot.At(x, 150).RGBA(); r != 0 && b != 0 {
			t.Errorf("at %d the colours are blended", x)
		}
	}

	t.Log("keys and the mouse, declared and through Ebitengine")
	p.key("KeyD", true)
	p.key("KeyH", true)
	p.mouse("mousePressed", point{121, 150})
	sees("input.Move.X === 64 && input.Click && input.At.X === 90 && input.At.Y === 100 && own.Held && own.Cursor.X === 90 && s.Clicks === 1")
	p.mouse("mouseReleased", point{121, 150})
	p.run(`dispatchEvent(new KeyboardEvent("keydown", {code: "KeyK", key: "K", modifierCapsLock: true}))`)
	sees("own.Caps")
	p.run(`dispatchEvent(new Event("blur"))`)
	sees("input.Move.X === 0 && !input.Click && !own.Held")

	t.Log("each tap counts once on a slow display and on a fast one, and P is the game's")
	for taps, refreshMs := range []string{"100", "100", "0", "0"} {
		p.run("refreshMs = " + refreshMs)
		p.press("KeyJ", "KeyP")
		p.playOn(20)
		sees(strings.ReplaceAll("s.Taps === N && s.Jumps === N && seen.tapsInDraw === N", "N", quoted(taps+1)))
	}
	p.run("refreshMs = 100")
	p.await("voices.length === 4 && voices.every((v, i) => v.pan === -1 && v.volume === 0.5 && Math.abs(v.seconds - [1, 0.1][i % 2]) < 0.01)")

	t.Log("typing in the chat does not steer")
	p.press("KeyT", "KeyJ", "KeyP")
	p.key("KeyH", true)
	p.playOn(30)
	sees(`s.Taps === 4 && s.Jumps === 4 && !own.Held && document.activeElement.value === "jph"`)
	p.key("KeyH", false)
	p.press("Escape")

	t.Log("the music follows the volume, Mute and the tab")
	p.await("loudness() > 0.4")
	p.click("Menu")
	p.set("Volume", "50")
	p.await("loudness() > 0.1 && loudness() < 0.15")
	p.click("Mute")
	p.await("loudness() === 0")
	p.click("Mute", "Close")
	p.await("loudness() > 0.1")
	p.key("KeyH", true)
	sees("own.Held")
	show := p.hide()
	p.await("loudness() === 0")
	show()
	p.await("loudness() > 0.1")
	sees("!own.Held")
	p.run("interrupt()")
	p.await("resumed() && loudness() > 0.1")

	t.Log("a changed key takes over from its old use, and is kept")
	p.click("Menu", "Change keys", "Jump: P")
	p.press("KeyD")
	p.awaitText("D no longer works “Move: right”")
	p.resize(desktop)
	p.shoot("keys")
	p.resize(small)
	p.click("Gas: add a key", "Gas: add a key")
	p.await(control("Gas: Click"))
	p.click("Pick: add a key", "Pick: add a key")
	p.await(control("Pick: Click"))
	p.click("Close", "Close")
	p.awaitPhase(ui.Playing)
	p.playOn(120) // By then the server's copy is no longer paused.
	p.reload()
	p.awaitPhase(ui.Playing)
	sees("s.Jumps <= 4")
	before := read[int](p.page, "seen.state.Jumps")
	p.press("KeyD")
	sees("s.Jumps === " + quoted(before+1))

	t.Log("a gamepad")
	p.call("Emulation.setFocusEmulationEnabled", object{"enabled": true}, nil)
	p.run(`const buttons = Array.from({length: 17}, (_, i) => ({value: {3: 1, 7: 0.515}[i] ?? 0, pressed: i === 3}));
		navigator.getGamepads = () => [{id: "pad", index: 0, mapping: "standard", axes: [0, 0.575, 0, 0], buttons}];
		dispatchEvent(new Event("gamepadconnected"));`)
	sees("input.Move.Y === 32 && input.Gas === 32 && own.Gamepad")
	p.run("navigator.getGamepads = () => []")

	t.Log("a finger on the picture, and a thumb on the stick")
	p.resize(screen{width: 400, height: 300, touch: true})
	p.touch("touchStart", point{280, 67}) // The picture ends above the strip for notices.
	sees("input.Click && input.At.X === 210 && input.At.Y === 50 && own.Touch.X === 210")
	p.touch("touchEnd")
	stick := p.locate("the stick", `document.querySelector(".stick")`)
	p.touch("touchStart", point{stick.X - 60, stick.Y})
	sees("input.Move.X === -64 && !input.Click && own.Touch.X === 0")
}
