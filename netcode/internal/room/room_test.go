package room

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/hub"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// The scenarios of a room are tested in netcode/netsim. The tests here reach into a
// member, mostly to make it send what no sound one would.

var counter = netcode.Game[[4]int32, int8]{
	ID:    "counter/1",
	Start: func(netcode.Setup) (s [4]int32) { return s },
	Step:  func(s *[4]int32, f *netcode.Frame[int8]) { s[0] += int32(f.Present) },
	Lobby: netcode.Lobby{
		Settings: []netcode.Setting{{Options: []string{"a", "b"}}},
		Choices:  []netcode.Choice{{Options: make([]netcode.Option, 2)}},
		Table:    &netcode.Table{Width: 9, Height: 9, Kinds: make([]netcode.PieceKind, 1), Layout: make([]netcode.Piece, 1)},
	},
}

// parlour is three members on a network without delay. Their links start closed.
type parlour struct {
	now     time.Duration
	hub     *hub.Room
	members []*core
	queue   []func()
	// lose, if set, picks packets for the relay to drop.
	lose func(from proto.ID, packet []byte) bool
}

type socket struct {
	*parlour
	self proto.Peer
}

func (p *parlour) Send(to proto.Peer, msg proto.Live) {
	p.queue = append(p.queue, func() { p.members[to.ID-1].FromServer(p.now, msg) })
}
func (*parlour) Close(proto.Peer, *proto.Error) {}

func (s socket) ToPeer(to proto.Peer, data []byte, _ bool) {
	s.members[to.ID-1].FromPeer(s.now, s.self, data)
}

func (s socket) ToServer(msg proto.Live) {
	if msg.Relay != nil {
		if s.lose != nil && s.lose(s.self.ID, msg.Relay.Data) {
			return
		}
		msg.Relay = &proto.Relay{Peer: msg.Relay.Peer, Data: slices.Clone(msg.Relay.Data)}
	}
	s.queue = append(s.queue, func() { _ = s.hub.Handle(s.now, s.self, msg) })
}

func newParlour(t testing.TB, phase ui.Phase) *parlour {
	t.Helper()
	p := new(parlour)
	p.hub = hub.New("code", "", p)
	for _, token := range []string{"the first member's", "the second member's", "the third member's"} {
		self, _ := p.hub.Join(hub.User{Name: token}, proto.Join{Token: token, Life: proto.Life(len(p.members) + 1)})
		m, err := New(Config[[4]int32, int8]{Game: counter, Life: self.Life, Seed: uint64(self.ID), Network: socket{p, self}})
		if err != nil {
			t.Fatal(err)
		}
		p.members = append(p.members, m.core)
		p.hub.Welcome(self)
		p.run(300 * time.Millisecond)
	}
	for _, m := range p.members {
		if phase == ui.Playing {
			_ = m.Do(p.now, ui.Command{Do: ui.Ready})
		}
	}
	if p.run(400 * time.Millisecond); p.members[2].Phase() != phase {
		t.Fatalf("the room is in phase %s", p.members[2].Phase())
	}
	return p
}

func (p *parlour) run(d time.Duration) {
	for end := p.now + d; p.now < end; p.now += 20 * time.Millisecond {
		for _, m := range p.members {
			m.Tick(p.now)
		}
		for ; len(p.queue) > 0; p.queue = p.queue[1:] {
			p.queue[0]()
		}
	}
}

func FuzzMessage(f *testing.F) {
	const term = `{"round":1,"number":9,"admin":1,"seats":[{"id":1,"life":1},{"id":2,"life":2},{"id":3,"life":3}],"mode":1,` +
		`"match":{"seed":5,"data":["[1,2,3]","0","[]","0","[[0]]","[[0]]","[[0]]"]}}`
	for k := range kindAnswer + 1 {
		for _, body := range []string{term, `{"term":` + term + `}`, `{"kind":"ready","frame":10,"from":1,"to":255,"lines":[{}]}`, "10"} {
			f.Add(byte(k), body, []byte{0, 0}, k%2 == 0, k%3 == 0)
		}
	}
	f.Fuzz(func(t *testing.T, k byte, body string, blob []byte, inMatch, fromAdmin bool) {
		p, from := newParlour(t, map[bool]ui.Phase{false: ui.Lobby, true: ui.Playing}[inMatch]), 2
		if fromAdmin {
			from = 0
		}
		message := appendStamp([]byte{k}, p.members[from].term.Stamp)
		p.forge(from, slices.Concat(message, wire.AppendBlob(nil, []byte(body)), blob))
		p.members[from].peers[0].link.Datagram(blob)
		p.members[1].FromServer(p.now, proto.Live{Snapshot: &proto.Snapshot{Data: blob}})
		p.run(200 * time.Millisecond)
		for _, m := range p.members {
			if status, view := m.Status(), m.View(); status.Phase != view.Phase {
				t.Errorf("the status says %s, and the view %s", status.Phase, view.Phase)
			}
			m.Replay()
		}
	})
}

// Without the server there are no snapshots to upload, which do allocate.
func TestSteadyPlayDoesNotAllocate(t *testing.T) {
	p := newParlour(t, ui.Playing)
	for _, m := range p.members {
		m.ServerLost(p.now)
		for _, other := range m.peers {
			m.SetRoute(other.Peer, ui.Direct)
		}
	}
	p.run(10 * time.Second)
	before := p.members[0].Status().Confirmed
	allocations := testing.AllocsPerRun(20, func() { p.run(time.Second) })
	if frames := p.members[0].Status().Confirmed - before; allocations > 0 || frames < 1200 {
		t.Errorf("%v allocations a second, in %d frames", allocations, frames)
	}
}

// On a fast network the ballot that drops it ends before its beacon says that it has gone,
// so the admin tells it of the new term as if it were a player who is behind.
func TestPlayerWhoStandsAsideGetsItsSeatBack(t *testing.T) {
	for _, phase := range []ui.Phase{ui.Lobby, ui.Playing} {
		p := newParlour(t, phase)
		p.members[2].standAside()
		p.run(helloAgain + time.Second)
		if s := p.members[2].Status(); s.Phase != phase || s.Seat != 2 {
			t.Errorf("it is in phase %s with seat %d, want %s", s.Phase, s.Seat, phase)
		}
	}
}
