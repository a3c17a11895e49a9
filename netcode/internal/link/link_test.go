package link

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// rig is three meshes on a network that loses, doubles and reorders everything.
type rig struct {
	rng    *rand.Rand
	now    time.Duration
	nodes  [3]*node
	loss   float64
	cut    [3][3]bool
	flight []packet
	// largest is the size of the largest packet so far.
	largest int
}

type packet struct {
	at       time.Duration
	from, to int
	relayed  bool
	data     []byte
}

type node struct {
	*Mesh
	rig       *rig
	index     int
	messages  [][]byte
	datagrams [][]byte
	// queued is what the node says waits in its unreliable channels.
	queued int
}

func peerOf(index int) proto.Peer {
	return proto.Peer{ID: proto.ID(index + 1), Life: proto.Life(100 << index)}
}

func newRig(seed uint64) *rig {
	r := &rig{rng: rand.New(rand.NewPCG(seed, 0))}
	for i := range r.nodes {
		n := &node{rig: r, index: i}
		n.Mesh, r.nodes[i] = NewMesh(peerOf(i), r.rng.Uint64(), n, n), n
		for other := range r.nodes {
			if other != i {
				l := n.to(other)
				l.Open, l.Player = true, true
				l.Want(true)
			}
		}
	}
	return r
}

func (n *node) to(other int) *Link { return n.Link(peerOf(other)) }

func (n *node) ToPeer(to proto.Peer, data []byte, _ bool) {
	if !n.rig.cut[n.index][to.ID-1] {
		n.rig.carry(packet{from: n.index, to: int(to.ID - 1), data: data})
	}
}

func (n *node) Queued(proto.Peer) int { return n.queued }

func (n *node) ToServer(msg proto.Live) {
	n.rig.carry(packet{from: n.index, to: int(msg.Relay.Peer - 1), relayed: true, data: msg.Relay.Data})
}

func (n *node) Datagram(_ *Link, data []byte) error {
	n.datagrams = append(n.datagrams, slices.Clone(data))
	return nil
}

func (n *node) Message(_ *Link, data []byte) error {
	if string(data) == "nonsense" {
		return errors.New("it made no sense")
	}
	n.messages = append(n.messages, data)
	return nil
}

func (r *rig) carry(p packet) {
	p.data, r.largest = slices.Clone(p.data), max(r.largest, len(p.data))
	for copies := 1 + r.rng.IntN(20)/19; copies > 0 && r.rng.Float64() >= r.loss; copies-- {
		p.at = r.now + time.Duration(40+r.rng.IntN(20))*time.Millisecond
		r.flight = append(r.flight, p)
	}
}

func (r *rig) run(d time.Duration) {
	for end := r.now + d; r.now < end; r.now += 5 * time.Millisecond {
		for _, n := range r.nodes {
			n.SetTime(r.now)
			n.Tick()
		}
		flight := r.flight
		r.flight = nil
		for _, p := range flight {
			switch to := r.nodes[p.to]; {
			case p.at > r.now:
				r.flight = append(r.flight, p)
			case p.relayed:
				to.FromRelay(peerOf(p.from).ID, p.data)
			default:
				to.FromLink(peerOf(p.from), p.data)
			}
		}
	}
}

func TestMessagesSurviveEveryChangeOfRoute(t *testing.T) {
	for seed := range uint64(20) {
		r := newRig(seed)
		r.run(time.Second)
		r.loss = 0.1
		a, b := r.nodes[0], r.nodes[1]
		var want [lanes][][]byte
		for n := range 60 {
			relayed := r.rng.IntN(2) == 0
			a.to(1).Relayed, b.to(0).Relayed, r.cut[0][1], r.cut[1][0] = relayed, relayed, r.rng.IntN(2) == 0, r.rng.IntN(2) == 0
			on := Lane(n % 2)
			message := append([]byte{byte(on)}, bytes.Repeat([]byte{byte(n)}, r.rng.IntN([lanes]int{3000, 100_000}[on]))...)
			want[on] = append(want[on], message)
			a.to(1).Send(on, message)
			r.run(300 * time.Millisecond)
		}
		r.run(time.Minute)
		for on := range lanes {
			got := slices.DeleteFunc(slices.Clone(b.messages), func(m []byte) bool { return m[0] != byte(on) })
			if !slices.EqualFunc(got, want[on], bytes.Equal) || a.to(1).Backlog(on) != 0 {
				t.Errorf("seed %d: lane %d has delivered %d of %d messages", seed, on, len(got), len(want[on]))
			}
		}
		if r.largest > min(16<<10, proto.MaxRelayBytes) {
			t.Errorf("seed %d: a packet had %d bytes", seed, r.largest)
		}
	}
}

func TestLargeMessageWaitsForAcksAndHoldsNothingUp(t *testing.T) {
	r := newRig(1)
	r.run(time.Second)
	a, before := r.nodes[0].to(1), len(r.flight)
	a.Send(Bulk, make([]byte, 1<<20))
	a.Send(Control, []byte("urgent"))
	if sent := len(r.flight) - before; sent > 16 {
		t.Errorf("%d chunks left at once", sent)
	}
	if r.run(100 * time.Millisecond); len(r.nodes[1].messages) != 1 {
		t.Errorf("%d messages have arrived, want only the urgent one", len(r.nodes[1].messages))
	}
}

func TestLatestNeverWaitsBehindTheLast(t *testing.T) {
	r := newRig(1)
	r.run(time.Second)
	a := r.nodes[0]
	a.to(1).Latest([]byte("first"))
	a.to(1).Datagram([]byte("a pointer"))
	behindIt := len(r.flight[len(r.flight)-1].data)
	if a.queued = behindIt + 1; a.to(1).Latest([]byte("second")) {
		t.Error("it was sent while the first still waits")
	}
	if a.queued = behindIt; !a.to(1).Latest([]byte("third")) {
		t.Error("it was not sent, although the first has left")
	}
	if r.run(time.Second); slices.ContainsFunc(r.nodes[1].datagrams, func(d []byte) bool { return string(d) == "second" }) {
		t.Error("the second arrived")
	}
}

func TestBackedUpChannelIsPassedByTheRelay(t *testing.T) {
	r := newRig(1)
	a := r.nodes[0]
	a.to(1).Relayed, r.nodes[1].to(0).Relayed = true, true
	r.run(time.Second)
	a.to(1).Latest([]byte("stuck"))
	a.queued = 1000
	r.run(detourAfter)
	a.to(1).latestRTT += time.Second // A ping has waited in that channel.
	for range 3 {
		if sent := a.to(1).Latest([]byte("input")); !sent || !r.flight[len(r.flight)-1].relayed {
			t.Errorf("sent %t, and not by the relay", sent)
		}
	}
	if a.to(2).latestRTT += time.Second; a.to(1).Latest([]byte("input")) {
		t.Error("it was sent, although every link shows a queue")
	}
}

func TestMeasures(t *testing.T) {
	r := newRig(1)
	r.loss = 0.2
	var loss float64
	for range 100 {
		r.run(time.Second)
		loss += r.nodes[0].to(1).Loss() / 100
	}
	if rtt := r.nodes[0].to(1).RTT(); rtt < 90*time.Millisecond || rtt > 120*time.Millisecond || loss < 0.12 || loss > 0.28 {
		t.Errorf("measured %v and a loss of %.2f", rtt, loss)
	}
}

func TestOneWaySilenceShowsAtBothEnds(t *testing.T) {
	r := newRig(1)
	r.run(time.Second)
	r.cut[0][1], r.cut[0][2] = true, true
	r.run(2 * time.Second)
	if mute, deaf := r.nodes[0].to(1).Silence(), r.nodes[1].to(0).Silence(); min(mute, deaf) < 1500*time.Millisecond {
		t.Errorf("the silences are %v and %v", mute, deaf)
	}
}

func TestThirdPlayerCannotForgePackets(t *testing.T) {
	r := newRig(1)
	r.run(time.Second)
	r.cut[0][1], r.cut[1][0] = true, true
	r.run(time.Second)
	victim, forger := r.nodes[1], r.nodes[2]
	r.nodes[0].to(1).Datagram([]byte("real"))
	forged := append(r.nodes[0].to(1).appendHeader(nil, kindDatagram), "forged"...)
	forger.to(1).sendEnvelope(kindForwarded, peerOf(0), mac(forger.to(1).theirKey, forged), forged)
	r.run(time.Second)
	if got := slices.CompactFunc(victim.datagrams, bytes.Equal); len(got) != 1 || string(got[0]) != "real" || victim.Malformed() == 0 {
		t.Errorf("got %q, and counted %d", got, victim.Malformed())
	}
}

func TestBadMessageClosesTheLinkWithAReason(t *testing.T) {
	for want, message := range map[string][]byte{"it made no sense": []byte("nonsense"), errTooLarge.Error(): make([]byte, maxMessageBytes+1)} {
		r := newRig(1)
		r.nodes[0].to(1).Send(Control, message)
		r.run(2 * time.Second)
		if reason, closed := r.nodes[0].to(1).Closed(); !closed || reason != want || len(r.nodes[1].messages) > 0 {
			t.Errorf("closed %t, because %q", closed, reason)
		}
	}
}

func TestQueueToADeadPeerIsBounded(t *testing.T) {
	l, state := newRig(1).nodes[0].to(1), make([]byte, 1<<20)
	for range 20 {
		l.Send(Bulk, state)
	}
	if _, closed := l.Closed(); !closed || l.Backlog(Bulk) > 0 {
		t.Errorf("%d messages are queued", l.Backlog(Bulk))
	}
}

func FuzzPacket(f *testing.F) {
	for k := range kindForwarded + 1 {
		f.Add(byte(k), []byte{1, 0, 0, 0, 0, 0, 0, 0, 0, 0})
	}
	f.Fuzz(func(t *testing.T, first byte, body []byte) {
		r := newRig(1)
		r.run(300 * time.Millisecond)
		data := append(r.nodes[0].to(1).appendHeader(nil, 0), body...)
		data[0] = first
		r.nodes[1].FromLink(peerOf(0), data)
		r.nodes[1].FromLink(peerOf(0), body)
		r.nodes[2].to(1).Send(Control, []byte("still there"))
		r.run(300 * time.Millisecond)
		if !slices.ContainsFunc(r.nodes[1].messages, func(m []byte) bool { return string(m) == "still there" }) {
			t.Error("one peer's packet broke the link to another")
		}
	})
}
