package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"nhooyr.io/websocket"
	"nhooyr.io/websocket/wsjson"

	"github.com/hindsight-netplay/hindsight/engine"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// firefox is a tab of Firefox, driven by WebDriver BiDi.
type firefox struct {
	page
	socket *websocket.Conn
	calls  int
	tab    string
}

func openInFirefox(tb testing.TB, url string) *firefox {
	tb.Helper()
	program := testenv.Need(tb, "firefox-esr", "install Debian's firefox-esr")
	profile, port := tb.TempDir(), freePort()
	// Firefox would take a network with no way out for no network at all.
	testenv.Check(tb, os.WriteFile(filepath.Join(profile, "user.js"), []byte(`user_pref("network.manage-offline-status", false);`), 0o644))
	browser := start(tb, program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", port)
	browser.AwaitOutput("WebDriver BiDi listening")

	socket, _, err := websocket.Dial(tb.Context(), "ws://127.0.0.1:"+port+"/session", nil) //nolint:bodyclose // Dial closes it.
	testenv.Check(tb, err)
	socket.SetReadLimit(-1)
	f := &firefox{socket: socket}
	f.page = page{tb: tb, driver: f}
	tb.Cleanup(func() {
		if tb.Failed() {
			state, _ := f.evaluate(`[window.hindsight?.status(), document.body.innerText]`)
			tb.Logf("Firefox was left like this: %s", state)
		}
		// Its helper processes write to the profile until it has closed.
		if f.call("browser.close", object{}, nil) == nil {
			browser.Wait()
		}
		_ = socket.CloseNow() // the browser has hung up by now
	})

	var created struct{ Context string }
	testenv.Check(tb, f.call("session.new", object{"capabilities": object{}}, nil))
	testenv.Check(tb, f.call("browsingContext.create", object{"type": "tab"}, &created))
	f.tab = created.Context
	testenv.Check(tb, f.call("browsingContext.setViewport", object{"context": f.tab, "viewport": object{"width": small.width, "height": small.height}}, nil))
	testenv.Check(tb, f.call("browsingContext.navigate", object{"context": f.tab, "url": url, "wait": "complete"}, nil))
	return f
}

// call sends a command. With no subscriptions, the next message is its answer.
func (f *firefox) call(method string, params object, result any) error {
	ctx, cancel := context.WithTimeout(context.Background(), testenv.Patience)
	defer cancel()
	f.calls++
	if err := wsjson.Write(ctx, f.socket, object{"id": f.calls, "method": method, "params": params}); err != nil {
		return err
	}
	answer := struct {
		Type, Message string
		Result        any
	}{Result: result}
	if err := wsjson.Read(ctx, f.socket, &answer); err != nil {
		return err
	}
	if answer.Type != "success" {
		return fmt.Errorf("%s: %s", method, answer.Message)
	}
	return nil
}

func (f *firefox) evaluate(script string) (json.RawMessage, error) {
	var answer struct {
		Result           struct{ Value string }
		ExceptionDetails struct{ Text string }
	}
	err := f.call("script.evaluate", object{
		"expression":   "(async () => JSON.stringify((await (" + script + ")) ?? null))()",
		"target":       object{"context": f.tab},
		"awaitPromise": true,
	}, &answer)
	if thrown := answer.ExceptionDetails.Text; err == nil && thrown != "" {
		err = fmt.Errorf("the script threw %s", thrown)
	}
	return json.RawMessage(answer.Result.Value), err
}

func (f *firefox) act(device string, actions ...object) {
	f.tb.Helper()
	testenv.Check(f.tb, f.call("input.performActions", object{"context": f.tab, "actions": []object{{"type": device, "id": device, "actions": actions}}}, nil))
}

func (f *firefox) clickAt(at point) {
	f.act("pointer", object{"type": "pointerMove", "x": int(at.X), "y": int(at.Y)},
		object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
}

func TestFirefoxPlaysAgainstChromium(t *testing.T) {
	t.Parallel()
	a := open(t, serve(t).url)
	b := openInFirefox(t, a.createRoom())
	settle(2, a.page, b.page)
	b.until(`s.peers[0].route === "direct"`)
	a.worsen(100, 5)
	b.set("Sudden death", "After 10 seconds")
	settle(2, b.page, a.page)
	startMatch(a.page, b.page)

	a.key("ArrowRight", true)
	b.act("key", object{"type": "keyDown", "value": " "})
	a.awaitPhase(ui.Results)
	b.awaitPhase(ui.Results)
	inChromium, inFirefox := a.status(), b.status()
	sameChecksums(t, inChromium, inFirefox)
	if inChromium.Desyncs+inFirefox.Desyncs != 0 {
		t.Errorf("there were desyncs:\n%+v\n%+v", inChromium, inFirefox)
	}
	if presses := a.saveReplay().presses(1); presses[len(presses)-1].Buttons != engine.Fire {
		t.Errorf("Firefox's key did not reach Chromium: %v", presses)
	}
}
