package rtc

import (
	"context"
	"errors"
	"syscall/js"

	"github.com/hindsight-netplay/hindsight/internal/platform/browser"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

var uint8Array = js.Global().Get("Uint8Array")

type object = map[string]any

type browserConn struct {
	pc                   js.Value
	unreliable, reliable js.Value
	listeners            browser.Listeners
	received             []byte
	isClosed             bool
}

func dial(config connConfig) (conn, error) {
	constructor := js.Global().Get("RTCPeerConnection")
	if constructor.Type() != js.TypeFunction {
		return nil, errors.New("this browser has no WebRTC")
	}
	c := &browserConn{}
	err := browser.Try(func() {
		c.pc = constructor.New(browserConfiguration(config))
		c.listeners.On(c.pc, "icecandidate", func(event js.Value) {
			if candidate := event.Get("candidate"); candidate.Truthy() {
				config.onCandidate(candidate.Get("candidate").String())
			}
		})
		for _, change := range []string{"connectionstatechange", "iceconnectionstatechange"} {
			c.listeners.On(c.pc, change, func(js.Value) { config.onChange() })
		}
		c.unreliable = c.channel(config, "unreliable", object{"id": unreliableStream, "ordered": false, "maxRetransmits": 0})
		c.reliable = c.channel(config, "reliable", object{"id": reliableStream})
	})
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func browserConfiguration(config connConfig) object {
	var servers []any
	for _, s := range config.servers {
		var urls []any
		for _, url := range s.URLs {
			urls = append(urls, url)
		}
		servers = append(servers, object{"urls": urls, "username": s.Username, "credential": s.Credential})
	}
	policy := "all"
	if config.relayOnly {
		policy = "relay"
	}
	return object{"iceServers": servers, "iceTransportPolicy": policy}
}

func (c *browserConn) channel(config connConfig, label string, init object) js.Value {
	init["negotiated"] = true
	channel := c.pc.Call("createDataChannel", label, init)
	channel.Set("binaryType", "arraybuffer")
	for _, change := range []string{"open", "close"} {
		c.listeners.On(channel, change, func(js.Value) { config.onChange() })
	}
	c.listeners.On(channel, "message", func(event js.Value) {
		data := event.Get("data")
		if data.Type() != js.TypeObject {
			return
		}
		if c.received == nil {
			c.received = make([]byte, maxMessageBytes+1)
		}
		if n := js.CopyBytesToGo(c.received, uint8Array.New(data)); n <= maxMessageBytes {
			config.onMessage(c.received[:n])
		}
	})
	return channel
}

func (c *browserConn) offer(ctx context.Context) (string, error) {
	return c.describe(ctx, "createOffer")
}

func (c *browserConn) answer(ctx context.Context, offer string) (string, error) {
	if _, err := browser.Await(ctx, c.pc, "setRemoteDescription", object{"type": "offer", "sdp": offer}); err != nil {
		return "", err
	}
	return c.describe(ctx, "createAnswer")
}

func (c *browserConn) describe(ctx context.Context, method string) (string, error) {
	description, err := browser.Await(ctx, c.pc, method)
	if err != nil {
		return "", err
	}
	_, err = browser.Await(ctx, c.pc, "setLocalDescription", description)
	return description.Get("sdp").String(), err
}

func (c *browserConn) accept(ctx context.Context, answer string) error {
	_, err := browser.Await(ctx, c.pc, "setRemoteDescription", object{"type": "answer", "sdp": answer})
	return err
}

func (c *browserConn) addCandidate(ctx context.Context, candidate string) error {
	_, err := browser.Await(ctx, c.pc, "addIceCandidate", object{"candidate": candidate, "sdpMLineIndex": 0})
	return err
}

func (c *browserConn) state() state {
	ice := c.pc.Get("iceConnectionState").String()
	a, b := c.unreliable.Get("readyState").String(), c.reliable.Get("readyState").String()
	switch {
	case ice == "failed", ice == "closed", c.pc.Get("connectionState").String() == "failed",
		a == "closing", a == "closed", b == "closing", b == "closed":
		return closed
	case a != "open" || b != "open":
		return connecting
	case ice == "disconnected":
		return interrupted
	}
	return open
}

func (c *browserConn) route(ctx context.Context) ui.Route {
	route := ui.Direct
	report, err := browser.Await(ctx, c.pc, "getStats")
	if err != nil {
		return route
	}
	_ = browser.Try(func() { // A report in another shape leaves the likelier answer.
		pair := selectedPair(report)
		for _, end := range []string{"localCandidateId", "remoteCandidateId"} {
			candidate := report.Call("get", pair.Get(end))
			if candidate.Get("candidateType").String() == "relay" || candidate.Get("relayProtocol").Truthy() {
				route = ui.TURN
			}
		}
	})
	return route
}

// selectedPair finds the candidate pair in use. Chromium and Safari name it in
// the transport's entry, and Firefox marks the pair itself.
func selectedPair(report js.Value) js.Value {
	entries := js.Global().Get("Array").Call("from", report.Call("values"))
	for i := range entries.Length() {
		entry := entries.Index(i)
		if id := entry.Get("selectedCandidatePairId"); id.Truthy() {
			return report.Call("get", id)
		}
		if entry.Get("selected").Truthy() {
			return entry
		}
	}
	return js.Undefined()
}

func (c *browserConn) send(data []byte, reliable bool) {
	channel := c.unreliable
	if reliable {
		channel = c.reliable
	}
	if c.isClosed || channel.Get("bufferedAmount").Int()+len(data) > bufferLimit(reliable) {
		return
	}
	message := uint8Array.New(len(data))
	js.CopyBytesToJS(message, data)
	_ = browser.Try(func() { channel.Call("send", message) }) // A failure is a lost message, and shows in state.
}

func (c *browserConn) queued() int { return c.unreliable.Get("bufferedAmount").Int() }

func (c *browserConn) close() {
	c.isClosed = true
	c.listeners.Release()
	if c.pc.Truthy() {
		_ = browser.Try(func() { c.pc.Call("close") })
	}
}
