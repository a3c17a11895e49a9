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

// dialRecorded returns a conn over a connection that keeps what it is given.
func dialRecorded(t *testing.T) *browserConn {
	t.Helper()
	install(t, `class extends EventTarget {
		createDataChannel(label, init) {
			return Object.assign(new EventTarget(), {init, bufferedAmount: 0, send(data) { this.bufferedAmount += data.length }});
		}
	}`)
	c, err := dial(connConfig{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.close)
	return c.(*browserConn)
}

func TestInputsNeverWaitForARetransmission(t *testing.T) {
	c := dialRecorded(t)
	for want, channel := range map[string]js.Value{
		`{"negotiated":true,"id":0,"ordered":false,"maxRetransmits":0}`: c.unreliable,
		`{"negotiated":true,"id":1}`:                                    c.reliable,
	} {
		keys := []any{"negotiated", "id", "ordered", "maxRetransmits", "maxPacketLifeTime"}
		if got := js.Global().Get("JSON").Call("stringify", channel.Get("init"), keys).String(); got != want {
			t.Errorf("a channel has %s, want %s", got, want)
		}
	}
}

func TestBufferIsBoundedWhenNothingGetsThrough(t *testing.T) {
	c := dialRecorded(t)
	for reliable, channel := range map[bool]js.Value{false: c.unreliable, true: c.reliable} {
		for range 100 {
			c.send(make([]byte, 16<<10), reliable)
		}
		if n := channel.Get("bufferedAmount").Int(); n != bufferLimit(reliable) {
			t.Errorf("reliable %t: %d bytes wait", reliable, n)
		}
	}
}

func TestStateFollowsTheTransportsAndBothChannels(t *testing.T) {
	c := dialRecorded(t)
	for _, row := range []struct {
		ice, connection, unreliable, reliable string
		want                                  state
	}{
		{"checking", "connecting", "connecting", "connecting", connecting},
		{"connected", "connected", "open", "connecting", connecting},
		{"completed", "connected", "open", "open", open},
		{"disconnected", "disconnected", "open", "open", interrupted},
		{"failed", "failed", "open", "open", closed},
		{"connected", "failed", "connecting", "connecting", closed}, // DTLS has failed
		{"connected", "connected", "open", "closing", closed},
	} {
		c.pc.Set("iceConnectionState", row.ice)
		c.pc.Set("connectionState", row.connection)
		c.unreliable.Set("readyState", row.unreliable)
		c.reliable.Set("readyState", row.reliable)
		if got := c.state(); got != row.want {
			t.Errorf("%+v gave %d", row, got)
		}
	}
}
