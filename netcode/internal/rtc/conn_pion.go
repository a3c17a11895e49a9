//go:build !js

package rtc

import (
	"context"
	"errors"
	"io"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/pion/logging"
	"github.com/pion/webrtc/v3"

	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

type pionConn struct {
	pc                   *webrtc.PeerConnection
	unreliable, reliable *webrtc.DataChannel
	// farRelays has the addresses of the far end's TURN candidates. One whose
	// packets arrive before its signal is labelled peer-reflexive for good.
	farRelays map[string]bool
}

func dial(config connConfig) (conn, error) {
	pc, err := pionAPI(config.relayOnly).NewPeerConnection(pionConfiguration(config))
	if err != nil {
		return nil, err
	}
	c := &pionConn{pc: pc, farRelays: map[string]bool{}}
	pc.OnICECandidate(func(candidate *webrtc.ICECandidate) {
		if candidate != nil {
			config.onCandidate(candidate.ToJSON().Candidate)
		}
	})
	pc.OnConnectionStateChange(func(webrtc.PeerConnectionState) { config.onChange() })

	// A lifetime stands in for the browser's "no retransmission". Given that,
	// pion abandons a packet as it sends it, and answers every acknowledgement
	// with a FORWARD-TSN, which is acknowledged in turn, until the line is full.
	// With a lifetime it abandons only what it has had to send a second time.
	var errUnreliable, errReliable error
	c.unreliable, errUnreliable = c.channel(config, "unreliable", webrtc.DataChannelInit{
		ID: new(uint16(unreliableStream)), Ordered: new(false), MaxPacketLifeTime: new(uint16(1)),
	})
	c.reliable, errReliable = c.channel(config, "reliable", webrtc.DataChannelInit{ID: new(uint16(reliableStream))})
	if err := errors.Join(errUnreliable, errReliable); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func pionAPI(relayOnly bool) *webrtc.API {
	var settings webrtc.SettingEngine
	// Failing links are part of normal play, and the route already reports them.
	settings.LoggerFactory = &logging.DefaultLoggerFactory{Writer: io.Discard}
	settings.SetICETimeouts(3*time.Second, 10*time.Second, time.Second)
	settings.SetDTLSRetransmissionInterval(300 * time.Millisecond)
	// Pion never leaves the pair that it picks first, so a TURN pair waits long
	// enough for a direct one to prove itself, and a direct one hardly at all.
	settings.SetSrflxAcceptanceMinWait(200 * time.Millisecond)
	settings.SetPrflxAcceptanceMinWait(400 * time.Millisecond)
	if relayOnly {
		settings.SetRelayAcceptanceMinWait(0)
	}
	return webrtc.NewAPI(webrtc.WithSettingEngine(settings))
}

func pionConfiguration(config connConfig) webrtc.Configuration {
	var c webrtc.Configuration
	for _, s := range config.servers {
		c.ICEServers = append(c.ICEServers, webrtc.ICEServer{URLs: s.URLs, Username: s.Username, Credential: s.Credential})
	}
	if config.relayOnly {
		c.ICETransportPolicy = webrtc.ICETransportPolicyRelay
	}
	return c
}

func (c *pionConn) channel(config connConfig, label string, init webrtc.DataChannelInit) (*webrtc.DataChannel, error) {
	init.Negotiated = new(true)
	channel, err := c.pc.CreateDataChannel(label, &init)
	if err != nil {
		return nil, err
	}
	channel.OnOpen(config.onChange)
	channel.OnClose(config.onChange)
	channel.OnMessage(func(m webrtc.DataChannelMessage) {
		if !m.IsString && len(m.Data) <= maxMessageBytes {
			config.onMessage(m.Data)
		}
	})
	return channel, nil
}

func (c *pionConn) offer(context.Context) (string, error) {
	offer, err := c.pc.CreateOffer(nil)
	if err != nil {
		return "", err
	}
	return offer.SDP, c.pc.SetLocalDescription(offer)
}

func (c *pionConn) answer(_ context.Context, offer string) (string, error) {
	if err := c.pc.SetRemoteDescription(webrtc.SessionDescription{Type: webrtc.SDPTypeOffer, SDP: offer}); err != nil {
		return "", err
	}
	answer, err := c.pc.CreateAnswer(nil)
	if err != nil {
		return "", err
	}
	return answer.SDP, c.pc.SetLocalDescription(answer)
}

func (c *pionConn) accept(_ context.Context, answer string) error {
	return c.pc.SetRemoteDescription(webrtc.SessionDescription{Type: webrtc.SDPTypeAnswer, SDP: answer})
}

func (c *pionConn) addCandidate(_ context.Context, candidate string) error {
	// The fields are foundation, component, transport, priority, address, port,
	// "typ" and the type (RFC 8839, section 5.1).
	if f := strings.Fields(candidate); len(f) >= 8 && f[7] == "relay" {
		c.farRelays[net.JoinHostPort(f[4], f[5])] = true
	}
	return c.pc.AddICECandidate(webrtc.ICECandidateInit{Candidate: candidate})
}

func (c *pionConn) state() state {
	pc, a, b := c.pc.ConnectionState(), c.unreliable.ReadyState(), c.reliable.ReadyState()
	switch {
	case pc == webrtc.PeerConnectionStateFailed, pc == webrtc.PeerConnectionStateClosed,
		max(a, b) >= webrtc.DataChannelStateClosing:
		return closed
	case a != webrtc.DataChannelStateOpen || b != webrtc.DataChannelStateOpen:
		return connecting
	case pc == webrtc.PeerConnectionStateDisconnected:
		return interrupted
	}
	return open
}

func (c *pionConn) route(context.Context) ui.Route {
	pair, err := c.pc.SCTP().Transport().ICETransport().GetSelectedCandidatePair()
	if err != nil || pair == nil {
		return ui.Direct
	}
	far := net.JoinHostPort(pair.Remote.Address, strconv.Itoa(int(pair.Remote.Port)))
	if pair.Local.Typ == webrtc.ICECandidateTypeRelay || c.farRelays[far] {
		return ui.TURN
	}
	return ui.Direct
}

func (c *pionConn) send(data []byte, reliable bool) {
	channel := c.unreliable
	if reliable {
		channel = c.reliable
	}
	if channel.BufferedAmount()+uint64(len(data)) <= uint64(bufferLimit(reliable)) {
		_ = channel.Send(data) // A failure is a lost message, and shows in state.
	}
}

// pion's BufferedAmount also counts what has left and is not yet acknowledged. Its window is
// not public, so a queue shows only in the round trip, by which inputs are paced too.
func (c *pionConn) queued() int { return 0 }

func (c *pionConn) close() {
	// Closing waits for a TURN server that may never answer.
	go func() { _ = c.pc.Close() }()
}
