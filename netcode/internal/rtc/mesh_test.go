//go:build !js

package rtc

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

func TestEveryPairGetsBothChannels(t *testing.T) {
	x := newExchange(t)
	ends := []*end{x.join(1), x.join(2), x.join(3)}
	for _, e := range ends {
		e.want(ends...)
	}
	for i, a := range ends {
		for _, b := range ends[:i] {
			awaitRoute(t, a, b, ui.Direct)
			for _, reliable := range []bool{false, true} {
				a.Send(b.self, []byte("hello"), reliable)
				b.Send(a.self, []byte("hello"), reliable)
			}
		}
	}
	for _, e := range ends {
		await(t, "two messages from each peer", func() bool { return len(e.messages()) == 4 })
	}
}

func TestInputsNeverWaitForARetransmission(t *testing.T) {
	c, err := dial(connConfig{onChange: func() {}})
	if err != nil {
		t.Fatal(err)
	}
	defer c.close()
	unreliable, reliable := c.(*pionConn).unreliable, c.(*pionConn).reliable
	if ms := unreliable.MaxPacketLifeTime(); unreliable.Ordered() || ms == nil || *ms != 1 {
		t.Error("the unreliable channel is ordered, or holds on to a packet")
	}
	if !reliable.Ordered() || reliable.MaxRetransmits() != nil || reliable.MaxPacketLifeTime() != nil {
		t.Error("the reliable channel is unordered, or gives up")
	}
}

func TestOneEndsWishIsEnough(t *testing.T) {
	x := newExchange(t)
	low, middle, high := x.join(1), x.join(2), x.join(3)
	middle.want(low, high)
	awaitRoute(t, middle, low, ui.Direct)
	awaitRoute(t, middle, high, ui.Direct)
}

func TestSilentSTUNServerDelaysNothing(t *testing.T) {
	x := newExchange(t)
	stun := listenUDP(t)
	silent := func(m *Mesh) {
		m.SetNetwork(Network{Servers: []proto.ICEServer{{URLs: []string{"stun:" + stun.LocalAddr().String()}}}})
	}
	a, b := x.join(1, silent), x.join(2, silent)
	a.want(b)
	// Waiting for the end of gathering would take five seconds at each end.
	awaitWithin(t, 3*time.Second, "the link", func() bool { return a.routeTo(b) == ui.Direct })

	_ = stun.SetReadDeadline(time.Now().Add(10 * time.Second))
	if _, _, err := stun.ReadFrom(make([]byte, 1500)); err != nil {
		t.Errorf("the STUN server was never asked: %v", err)
	}
}

func TestCandidatesMayComeEarlyEmptyOrBroken(t *testing.T) {
	x := newExchange(t)
	held := map[proto.Peer]signal{}
	x.tamper = func(from proto.Peer, s signal) []signal {
		if s.Candidate == "" {
			held[from] = s
			return nil
		}
		description, ok := held[from]
		if !ok {
			return nil // Only a candidate that came early can make the link.
		}
		delete(held, from)
		return []signal{{Attempt: s.Attempt}, {Attempt: s.Attempt, Candidate: "nonsense"}, s, description}
	}
	a, b := x.join(1), x.join(2)
	a.want(b)
	awaitRoute(t, a, b, ui.Direct)
	if n := x.count(isOffer); n != 1 {
		t.Errorf("it took %d offers", n)
	}
}

func TestLostOrBrokenDescriptionsAreTriedAgain(t *testing.T) {
	x := newExchange(t)
	x.tamper = func(_ proto.Peer, s signal) []signal {
		switch {
		case s.Attempt == 1:
			return nil
		case s.Attempt == 2 && s.Offer != "":
			s.Offer = "nonsense"
		case s.Attempt == 3 && s.Answer != "":
			s.Answer = "nonsense"
		}
		return []signal{s}
	}
	a, b := x.join(1, func(m *Mesh) { m.timing.connect = 100 * time.Millisecond }), x.join(2)
	a.want(b)
	awaitRoute(t, a, b, ui.Direct)
	if n := x.count(isOffer); n < 4 {
		t.Errorf("it took only %d offers", n)
	}
}

func TestRelayOnlyRevealsNoAddress(t *testing.T) {
	x := newExchange(t)
	network, _ := startTURN(t)
	hidden := x.join(1, func(m *Mesh) { m.SetNetwork(network) })
	plain := x.join(2)
	x.tamper = func(from proto.Peer, s signal) []signal {
		if from != hidden.self {
			return []signal{s}
		}
		if strings.Contains(s.Offer, "a=candidate") || s.Candidate != "" && !strings.Contains(s.Candidate, "typ relay raddr 0.0.0.0") {
			t.Errorf("an address got out: %+v", s)
		}
		return []signal{s}
	}
	hidden.want(plain)
	awaitRoute(t, hidden, plain, ui.TURN)
}

func TestLinkIsRebuiltWhenItsNetworkGoes(t *testing.T) {
	x := newExchange(t)
	network, unplug := startTURN(t)
	a, b := x.join(1), x.join(2, func(m *Mesh) { m.SetNetwork(network) })
	a.want(b)
	b.want(a)
	awaitRoute(t, a, b, ui.TURN)

	b.SetNetwork(Network{})
	unplug()
	awaitRoute(t, a, b, ui.Direct)
	b.Send(a.self, []byte("back"), true)
	await(t, "a message on the new link", func() bool { return len(a.messages()) == 1 })

	a.mu.Lock()
	defer a.mu.Unlock()
	if got, want := a.routes[b.self], []ui.Route{ui.TURN, ui.Relay, ui.Direct}; !slices.Equal(got, want) {
		t.Errorf("the routes were %v, want %v", got, want)
	}
}

func TestComingOnlineCutsTheBackOffShort(t *testing.T) {
	x := newExchange(t)
	var heard atomic.Bool
	x.tamper = func(_ proto.Peer, s signal) []signal {
		if !heard.Load() {
			return nil
		}
		return []signal{s}
	}
	a, b := x.join(1, func(m *Mesh) { m.timing.connect = time.Hour }), x.join(2)
	a.want(b)
	await(t, "the first offer", func() bool { return x.count(isOffer) > 0 })
	a.SetOnline(false)
	heard.Store(true)
	a.SetOnline(true)
	awaitRoute(t, a, b, ui.Direct)
}

func TestLinkStaysRelayedWithoutWebRTC(t *testing.T) {
	x := newExchange(t)
	var tries atomic.Int32
	a := x.join(1, func(m *Mesh) {
		m.timing.connect = time.Millisecond
		m.dial = func(connConfig) (conn, error) {
			tries.Add(1)
			return nil, errors.New("switched off")
		}
	})
	b := x.join(2)
	a.want(b)
	b.want(a)
	await(t, "several tries", func() bool { return tries.Load() > 3 })
	a.Send(b.self, []byte("lost"), true)
	if a.routeTo(b) != ui.Relay || x.count(isOffer) != 0 {
		t.Errorf("the route is %s after %d offers", a.routeTo(b), x.count(isOffer))
	}
}

func TestLargeStateArrivesInChunksBesideInputs(t *testing.T) {
	x := newExchange(t)
	a, b := x.join(1), x.join(2)
	a.want(b)
	awaitRoute(t, a, b, ui.Direct)

	state := make([]byte, 1<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(state)
	sort := func() (chunks [][]byte, inputs int) {
		for _, m := range b.messages() {
			if len(m) == 1 {
				inputs++
			} else {
				chunks = append(chunks, m)
			}
		}
		return chunks, inputs
	}
	sent := 0
	for chunk := range slices.Chunk(state, 16<<10) {
		await(t, "room in the window", func() bool { chunks, _ := sort(); return sent-len(chunks) < 4 })
		a.Send(b.self, chunk, true)
		a.Send(b.self, []byte{1}, false)
		sent++
	}
	await(t, "every chunk", func() bool { chunks, _ := sort(); return len(chunks) == sent })
	if chunks, inputs := sort(); !bytes.Equal(bytes.Join(chunks, nil), state) || inputs < sent/2 {
		t.Errorf("the state was damaged, or only %d of %d inputs came with it", inputs, sent)
	}
}

func TestBufferIsBoundedWhenNothingGetsThrough(t *testing.T) {
	x := newExchange(t)
	network, unplug := startTURN(t)
	a, b := x.join(1), x.join(2, func(m *Mesh) { m.SetNetwork(network) })
	a.want(b)
	awaitRoute(t, a, b, ui.TURN)
	a.Mesh.mu.Lock()
	c := a.links[b.self].opened.Load().conn.(*pionConn)
	a.Mesh.mu.Unlock()

	unplug()
	for range 200 {
		a.Send(b.self, make([]byte, 16<<10), true)
		a.Send(b.self, make([]byte, 1000), false)
	}
	if n := int(c.reliable.BufferedAmount()); n == 0 || n > bufferLimit(true) {
		t.Errorf("%d reliable bytes wait", n)
	}
	if n := int(c.unreliable.BufferedAmount()); n == 0 || n > bufferLimit(false) {
		t.Errorf("%d unreliable bytes wait", n)
	}
}

// TestMain checks that no goroutine is left.
func TestTwentyVisitorsLeaveNothingBehind(t *testing.T) {
	x := newExchange(t)
	host := x.join(1, func(m *Mesh) { m.timing.linger, m.timing.survey = 0, 10*time.Millisecond })
	for id := range proto.ID(20) {
		visitor := x.join(2 + id)
		host.want(visitor)
		awaitRoute(t, host, visitor, ui.Direct)
		if id%2 == 0 {
			visitor.Close()
		}
	}
	host.want()
	await(t, "the links to go", func() bool { return host.linkCount() == 0 })
}

func FuzzParseSignal(f *testing.F) {
	f.Add(signal{Attempt: 1, Offer: "v=0\r\n"}.encode())
	f.Add(signal{Attempt: 2, Candidate: "candidate:1 1 udp 1 10.0.0.1 9 typ host"}.encode())
	f.Add(`{"knock":true}`)
	f.Add(`{"attempt":-1}`)
	f.Fuzz(func(t *testing.T, data string) {
		s, err := parseSignal(data)
		if err != nil || len(s.encode()) > maxSignalBytes {
			return
		}
		if again, err := parseSignal(s.encode()); err != nil || again != s {
			t.Errorf("%+v came back as %+v, %v", s, again, err)
		}
	})
}
