package rtc

import (
	"context"
	"errors"
	"syscall/js"
	"testing"
)

// install replaces RTCPeerConnection with the value of an expression. These
// tests cover browsers that misbehave; web/e2e covers those that work.
func install(t *testing.T, expression string) {
	t.Helper()
	js.Global().Set("RTCPeerConnection", js.Global().Call("eval", "("+expression+")"))
	t.Cleanup(func() { js.Global().Delete("RTCPeerConnection") })
}

func TestDialFailsWhereWebRTCIsWithheld(t *testing.T) {
	for name, expression := range map[string]string{
		"absent":           `undefined`,
		"throws":           `class { constructor() { throw new Error("blocked") } }`,
		"an empty shell":   `class {}`,
		"without channels": `class extends EventTarget { createDataChannel() { throw "blocked" } }`,
	} {
		t.Run(name, func(t *testing.T) {
			install(t, expression)
			if _, err := dial(connConfig{}); err == nil {
				t.Error("dial succeeded")
			}
		})
	}
}

func TestMisbehavingConnectionNeitherPanicsNorLeaks(t *testing.T) {
	install(t, `(() => {
		globalThis.listeners = 0;
		class Target {
			bufferedAmount = 0;
			addEventListener() { listeners++ }
			removeEventListener() { listeners-- }
			send() { throw new Error("not open") }
		}
		return class extends Target {
			createDataChannel() { return new Target() }
			createOffer() { return new Promise(() => {}) }
			setRemoteDescription() { return Promise.reject(new Error("bad SDP")) }
			addIceCandidate() { throw new TypeError("bad candidate") }
			getStats() { return Promise.resolve(new Map()) }
		};
	})()`)
	c, err := dial(connConfig{})
	if err != nil {
		t.Fatal(err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := c.offer(ended); !errors.Is(err, context.Canceled) {
		t.Errorf("an offer that never comes gave %v", err)
	}
	if _, err := c.answer(t.Context(), "x"); err == nil {
		t.Error("a rejected offer gave no error")
	}
	if err := c.addCandidate(t.Context(), "x"); err == nil {
		t.Error("a refused candidate gave no error")
	}
	c.route(t.Context())
	c.send([]byte{1}, true)

	listening := js.Global().Get("listeners").Int()
	c.close()
	if left := js.Global().Get("listeners").Int(); listening == 0 || left != 0 {
		t.Errorf("%d of %d listeners are left", left, listening)
	}
}
