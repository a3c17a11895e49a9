package membership

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/hub"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/link"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// cluster is members that have a roster and a membership and nothing else, with the real
// server logic, on a network without delay.
type cluster struct {
	t     *testing.T
	now   time.Duration
	hub   *hub.Room
	nodes []*node
	queue []func()
	// sideOf has the side of a split that each ID is on. The server is 0.
	sideOf map[proto.ID]int
}

// node is a member whose match is a count of frames. A row is the number of the last.
type node struct {
	*Membership
	cluster *cluster
	known   wire.Frame
	late    term.Slots
	changes []Change
}

func (n *node) Changed(c Change) bool {
	if n.changes = append(n.changes, c); c.Start == nil || !n.me.term.InMatch() {
		return true
	}
	return (len(c.Start.Rows) == 0 || n.Extend(c.Start.Rows) == nil) && n.known == c.Start.From
}

func (*node) Accepts(*term.Term) bool { return true }
func (*node) Capacity() int           { return proto.MaxSeats }
func (n *node) Log() Log              { return n }

func (n *node) InStep() bool               { return n.me.Seated() }
func (n *node) Current() bool              { return true }
func (n *node) Late() term.Slots           { return n.late }
func (n *node) Wide() bool                 { return false }
func (n *node) Hold()                      {}
func (n *node) Known() wire.Frame          { return n.known }
func (n *node) RowsFrom(wire.Frame) []byte { return wire.AppendCount(nil, n.known) }

func (n *node) Extend(rows []byte) error {
	r := wire.NewReader(rows)
	n.known = max(n.known, r.Frame())
	return r.Close()
}

func (n *node) ToPeer(to proto.Peer, data []byte, _ bool) {
	other, data := n.cluster.nodes[to.ID-1], slices.Clone(data)
	n.cluster.carry(n.roster.Self.ID, to.ID, func() { other.roster.Mesh().FromLink(n.roster.Self.Peer, data) })
}

func (*node) Queued(proto.Peer) int { return 0 }

func (n *node) ToServer(msg proto.Live) {
	if c := n.cluster; msg.Relay == nil {
		c.carry(n.roster.Self.ID, 0, func() { _ = c.hub.Handle(c.now, n.roster.Self.Peer, msg) })
	}
}

func (c *cluster) Send(to proto.Peer, msg proto.Live) {
	c.carry(0, to.ID, func() { c.nodes[to.ID-1].FromServer(msg, func(*roster.Peer) {}) })
}

func (*cluster) Close(proto.Peer, *proto.Error) {}

func (c *cluster) carry(from, to proto.ID, deliver func()) {
	if c.sideOf[from] == c.sideOf[to] {
		c.queue = append(c.queue, deliver)
	}
}

func (n *node) Datagram(*link.Link, []byte) error { return nil }

func (n *node) Message(from *link.Link, data []byte) error {
	return n.receive(n.roster.Peer(from.Peer), data)
}

// receive stands in for package feed too, as far as a newcomer needs it.
func (n *node) receive(from *roster.Peer, data []byte) error {
	m, err := message.Parse(data)
	in, _ := n.me.Admit(from, m)
	switch {
	case err != nil:
		return err
	case m.Kind == message.Hello:
		from.Serve(roster.AsFollower)
		n.Tell(from, message.Welcome)
		return nil
	case m.Kind == message.Welcome:
		return Decode(in, func(_ Incoming, t *term.Term) error { n.Follow(from, t); return nil })
	}
	return n.Receive(in)
}

func (n *node) tick() {
	n.roster.SetTime(n.cluster.now)
	for _, p := range n.roster.Others() {
		p.Link.Open = true
	}
	n.roster.Tick()
	n.Review()
	switch admin := n.roster.OtherAdmin(); {
	case n.me.Seated():
		n.Lead()
	case admin == nil:
		n.Found()
	case admin != n.me.followed:
		n.Greet(admin)
	}
	n.Vote()
	for data := n.roster.TakeOwn(); data != nil; data = n.roster.TakeOwn() {
		if err := n.receive(n.roster.Self, data); err != nil {
			n.cluster.t.Error(err)
		}
	}
	n.Report()
	n.Announce()
}

func (c *cluster) run(d time.Duration) {
	for end := c.now + d; c.now < end; c.now += 20 * time.Millisecond {
		for _, n := range c.nodes {
			n.tick()
		}
		for ; len(c.queue) > 0; c.queue = c.queue[1:] {
			c.queue[0]()
		}
	}
}

func (c *cluster) join() *node {
	self, _ := c.hub.Join(hub.User{}, proto.Join{Token: fmt.Sprintf("%020d", len(c.nodes)), Life: proto.Life(len(c.nodes) + 1)})
	n := &node{cluster: c}
	n.Membership = New(roster.New(self.Life, n), n)
	n.roster.Join(proto.Joined{ID: self.ID}, uint64(self.ID), n)
	c.nodes = append(c.nodes, n)
	c.hub.Welcome(self, nil, nil)
	return n
}

// inLobby returns players whose IDs are their slots plus one.
func inLobby(t *testing.T, players int) *cluster {
	c := &cluster{t: t, sideOf: map[proto.ID]int{}}
	c.hub = hub.New("code", "", c)
	for range players {
		c.join().Sit()
		c.run(time.Second)
	}
	return c
}

func inMatch(t *testing.T, players int) *cluster {
	c := inLobby(t, players)
	next := *c.nodes[0].me.term
	next.Mode, next.Match = term.Playing, &term.Match{Seed: 1}
	c.nodes[0].NextRound(next)
	c.run(time.Second)
	return c
}

// split cuts the given IDs off from the rest.
func (c *cluster) split(ids ...proto.ID) {
	for _, id := range ids {
		c.sideOf[id] = 1
	}
}

// expect compares each member's role and the IDs that play in its term.
func (c *cluster) expect(want ...string) {
	c.t.Helper()
	var got []string
	for _, n := range c.nodes {
		text := n.me.role.String() + " "
		for _, p := range n.me.term.Players() {
			text += fmt.Sprint(p.ID)
		}
		got = append(got, text)
	}
	if !slices.Equal(got, want) {
		c.t.Errorf("the members are %q, want %q", got, want)
	}
}

func (*node) Party(*roster.Peer) *term.Party { return nil }
