package room

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/docket"
	"github.com/hindsight-netplay/hindsight/internal/signalling/hub"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/link"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/match"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// The scenarios of a room are tested in netcode/netsim. The tests here reach into a
// member, or into its packets, mostly to make it send what no sound one would.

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

// parlour is a few members on a network without delay. Their links start closed.
type parlour struct {
	t   testing.TB
	now time.Duration
	hub *hub.Room
	// record is the server's of the only match.
	record  docket.Record
	members []*Member[[4]int32, int8]
	queue   []func()
	// tamper, if set, returns what the relay passes on for a packet, or nil for nothing.
	tamper func(from, to proto.ID, packet []byte) []byte
}

type socket struct {
	*parlour
	self proto.Peer
}

func (p *parlour) Send(to proto.Peer, msg proto.Live) {
	if msg.Joined != nil {
		msg.Joined.Ticket = notary.Issue(p.time(), "code", docket.Entrant{ID: to.ID}, proto.Join{Key: proto.PublicKeyOf(fmt.Sprint(to.ID))})
	}
	p.queue = append(p.queue, func() { p.members[to.ID-1].FromServer(p.now, msg) })
}
func (*parlour) Close(proto.Peer, *proto.Error) {}

func (s socket) ToPeer(to proto.Peer, data []byte, _ bool) {
	s.members[to.ID-1].FromPeer(s.now, s.self, data)
}

func (socket) Queued(proto.Peer) int { return 0 }

var notary = docket.NewNotary(nil)

func (p *parlour) time() time.Time { return time.Unix(0, 0).Add(p.now) }

// verdict returns what the match comes to if nobody is heard again.
func (p *parlour) verdict() *docket.Verdict {
	v, _ := p.record.Decide(docket.Circumstances{Now: p.time().Add(2 * docket.VisitTime)})
	return v
}

func (s socket) ToServer(msg proto.Live) {
	if msg.Filing != nil {
		s.record.File(s.time(), notary.Open(s.time(), msg.Filing, "not attending"), docket.Socket{})
		s.Send(s.self, proto.Live{Receipt: &proto.Receipt{Number: msg.Filing.Number}})
		return
	}
	if msg.Relay != nil {
		msg.Relay = &proto.Relay{Peer: msg.Relay.Peer, Data: slices.Clone(msg.Relay.Data)}
		if s.tamper != nil {
			if msg.Relay.Data = s.tamper(s.self.ID, msg.Relay.Peer, msg.Relay.Data); msg.Relay.Data == nil {
				return
			}
		}
	}
	s.queue = append(s.queue, func() { _ = s.hub.Handle(s.now, s.self, msg) })
}

// newParlour returns three players, in the lobby or in a match.
func newParlour(t testing.TB, phase ui.Phase) *parlour {
	t.Helper()
	p := &parlour{t: t}
	p.hub = hub.New("code", "", p)
	for range 3 {
		p.join(false)
	}
	if phase == ui.Playing {
		p.everyone(ui.Command{Do: ui.Ready})
	}
	if p.run(400 * time.Millisecond); p.members[2].Phase() != phase {
		t.Fatalf("the room is in phase %s", p.members[2].Phase())
	}
	return p
}

func (p *parlour) join(spectate bool) *Member[[4]int32, int8] {
	p.t.Helper()
	name := [...]string{"the first member's", "the second member's", "the third member's", "the fourth member's"}[len(p.members)]
	self, _ := p.hub.Join(hub.User{Name: name}, proto.Join{Token: name + " token", Life: proto.Life(len(p.members) + 1)})
	m, err := New(Config[[4]int32, int8]{Game: counter, Life: self.Life, Token: fmt.Sprint(self.ID), Seed: uint64(self.ID), Spectate: spectate, Network: socket{p, self}})
	if err != nil {
		p.t.Fatal(err)
	}
	p.members = append(p.members, m)
	p.hub.Welcome(self, nil, nil)
	p.run(300 * time.Millisecond)
	return m
}

func (p *parlour) everyone(cmd ui.Command) {
	p.t.Helper()
	for _, m := range p.members {
		if err := m.Do(p.now, cmd); err != nil {
			p.t.Fatal(err)
		}
	}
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

// link returns one member's end of its link to another.
func (p *parlour) link(from, to int) *link.Link {
	return p.members[from].roster.Find(p.members[to].roster.Self.Peer).Link
}

// forge sends a message from one member to the others.
func (p *parlour) forge(from int, encoded []byte) {
	for _, to := range p.members[from].roster.Others() {
		to.Link.Send(link.Control, encoded)
	}
}

// hand gives a member a message as if from its admin, past the network.
func (p *parlour) hand(to int, k message.Kind, body any, blob []byte) {
	p.t.Helper()
	m := p.members[to]
	if err := m.dispatch(m.me.Admin(), message.Encode(k, m.me.Term().Stamp, body, blob)); err != nil {
		p.t.Fatal(err)
	}
}

// snapshot returns the bytes of a member's last agreed state, and what they hold.
func (p *parlour) snapshot(of int) ([]byte, *match.Snapshot) {
	p.t.Helper()
	keeper := p.members[of].matches
	m, _ := message.Parse(keeper.Latest().Restart(new(match.Cursor)))
	snap, err := keeper.ParseSnapshot(slices.Clone(m.Blob))
	if err != nil {
		p.t.Fatal(err)
	}
	return m.Blob, snap
}

// The kinds of a link's packets, and the size of their header.
const (
	linkDatagram, linkChunk, linkAck = 0, 2, 3
	linkHeader                       = 6
)

// rewrite replaces a member's short messages of one kind.
func (p *parlour) rewrite(of proto.ID, k message.Kind, with func(message.Message) []byte) {
	p.tamper = func(from, _ proto.ID, packet []byte) []byte {
		r := wire.NewReader(packet[linkHeader:])
		r.Byte()  // the lane
		r.Frame() // the chunk's number
		head := packet[:len(packet)-r.Len()]
		data := r.Blob()
		if m, err := message.Parse(data); from == of && packet[0]&15 == linkChunk && err == nil && m.Kind == k {
			return wire.AppendBlob(slices.Clip(head), with(m))
		}
		return packet
	}
}

// nothing is a message that a player ignores.
func nothing(m message.Message) []byte { return message.Encode(message.Dismissed, m.Stamp, nil, nil) }
