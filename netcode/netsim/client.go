package netsim

import (
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/progress"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// linkTimeout is when ICE gives a silent link up.
const linkTimeout = 5 * time.Second

// member is a room.Member of any game.
type member interface {
	FromServer(now time.Duration, msg proto.Live)
	ServerLost(now time.Duration)
	FromPeer(now time.Duration, from proto.Peer, data []byte)
	SetRoute(proto.Peer, ui.Route)
	Links() []proto.Peer
	Tick(now time.Duration) time.Duration
	Do(now time.Duration, cmd ui.Command) error
	Corrupt(now time.Duration)
	Leave(now time.Duration)
	Done() bool
	Phase() ui.Phase
	Status() ui.Status
	View() ui.View
	Stats() rollback.Stats
	Replay() []byte
	DesyncReport() []byte
	Trace() []string
	Notices() notice.List
	Match() proto.MatchID
	Term() *term.Term
	Seated() bool
	Over() bool
	Send(now time.Duration, local int, command any) (netcode.Delivery, error)
	Question() *room.Question
	Answer(now time.Duration, q *room.Question, command []byte, err error)
	Autoplay(on bool)
	Save() ([]byte, error)
}

// client is one life of a member, and does for it what netcode/peer does in the field.
type client struct {
	member
	world   *world
	machine int
	token   string
	store   store
	guest
	progress *progress.Keeper
	// pondered is the question that it last set about.
	pondered *room.Question
	peer     proto.Peer

	// born and rate make up the client's own clock.
	born time.Duration
	rate float64
	// tickAt is when the next Tick is due, by that clock.
	tickAt time.Duration
	dead   bool
	// thaw is when a frozen client runs again, and deferred is what waits for that.
	thaw     time.Duration
	deferred []func()

	socket  *socket
	joined  bool
	dialAt  time.Duration
	refusal *proto.Error
	links   map[proto.Peer]*channel
}

// channel is one direction of a WebRTC link.
type channel struct {
	*association
	to   *client
	open bool
}

func (c *client) now() time.Duration { return time.Duration(float64(c.world.now-c.born) * c.rate) }

// run calls the member now, or once it has thawed.
func (c *client) run(call func()) {
	switch {
	case c.dead:
	case len(c.deferred) > 0:
		c.deferred = append(c.deferred, call)
	case c.world.now < c.thaw:
		c.deferred = append(c.deferred, call)
		c.world.after(c.thaw-c.world.now, c.wake)
	default:
		call()
	}
}

// wake keeps the calls in order, as a socket does, also if the freeze has grown longer.
func (c *client) wake() {
	calls := c.deferred
	c.deferred = nil
	for _, call := range calls {
		c.run(call)
	}
}

func (c *client) tick() {
	c.run(func() {
		c.tickAt = c.Tick(c.now())
		c.ponder()
		c.world.after(time.Duration(float64(c.tickAt-c.now())/c.rate)+time.Microsecond, c.tick)
	})
}

// ponder works out any new question, which takes virtual time but holds nothing up.
func (c *client) ponder() {
	q := c.Question()
	if q == nil || q == c.pondered {
		return
	}
	c.pondered = q
	c.world.after(c.world.thinkTime, func() {
		c.run(func() {
			if c.Question() == q {
				command, err := c.world.think(q.Data)
				c.Answer(c.now(), q, command, err)
			}
		})
	})
}

// stutter freezes the client for the first part of each second, for a while.
func (c *client) stutter(frozen, d time.Duration) {
	for at := time.Duration(0); at < d; at += time.Second {
		c.world.after(at, func() {
			if !c.dead {
				c.thaw = max(c.thaw, c.world.now+frozen)
			}
		})
	}
}

func (c *client) do(cmd ui.Command) error { return c.Do(c.now(), cmd) }

// ToServer implements room.Network.
func (c *client) ToServer(msg proto.Live) {
	if c.socket != nil {
		c.world.server.receive(c.socket, msg)
	}
}

// ToPeer implements room.Network.
func (c *client) ToPeer(to proto.Peer, data []byte, reliable bool) {
	ch := c.links[to]
	if ch == nil || !ch.open {
		return
	}
	data = slices.Clone(data)
	receive := func() { ch.to.FromPeer(ch.to.now(), c.peer, data) }
	ch.send(len(data), reliable, func() { ch.to.run(receive) })
}

// Queued implements room.Network.
func (c *client) Queued(to proto.Peer) int {
	if ch := c.links[to]; ch != nil {
		return ch.queued
	}
	return 0
}

func (c *client) fromServer(k *socket, msg proto.Live) {
	c.run(func() {
		if c.socket != k {
			return
		}
		if msg.Joined != nil {
			c.joined, c.peer.ID = true, msg.Joined.ID
		}
		c.FromServer(c.now(), msg)
	})
}

func (c *client) loseSocket(k *socket) {
	c.run(func() {
		if c.socket == k {
			c.socket, c.dialAt = nil, c.world.now+reconnectAfter
			c.ServerLost(c.now())
		}
	})
}

// keepSocket times a silent socket out, and dials when there is none.
func (c *client) keepSocket() {
	w := c.world
	switch k, outage := c.socket, w.outage(c.machine, Server); {
	case k != nil && outage > socketTimeout:
		k.up.closed, k.down.closed = true, true
		w.server.disconnect(k, false)
		c.loseSocket(k)
	case k == nil && !c.dead && outage < 0 && w.server.room != nil && c.refusal == nil && w.now >= c.dialAt:
		c.socket = w.server.dial(c, proto.Join{Game: w.gameKey, Token: c.token, Key: proto.PublicKeyOf(c.token), Life: c.peer.Life, Again: c.joined, Spectates: c.spectate, Build: c.build, Quick: c.stranger})
	}
}

// keepLinks opens the links that the member wants, and closes those that have failed.
func (c *client) keepLinks() {
	w := c.world
	for _, other := range w.lives {
		if ch := c.links[other.peer]; ch != nil && (w.outage(c.machine, other.machine) > linkTimeout || other.dead && w.now > other.thaw+linkTimeout) {
			c.closeLink(other)
			other.closeLink(c)
		}
	}
	for _, p := range c.Links() {
		if c.links[p] != nil || c.socket == nil {
			continue
		}
		for _, other := range w.lives {
			if other.peer == p && !other.dead && other.socket != nil && w.outage(c.machine, other.machine) < 0 && slices.Contains(other.Links(), c.peer) {
				c.openLink(other)
				other.openLink(c)
			}
		}
	}
}

func (c *client) openLink(to *client) {
	const handshakeTrips = 3
	w := c.world
	ch := &channel{to: to, association: newAssociation(w.fabric, c.machine, to.machine)}
	c.links[to.peer] = ch
	w.after(handshakeTrips*w.RTT, func() {
		if c.links[to.peer] == ch {
			ch.open = true
			c.SetRoute(to.peer, ui.Direct)
		}
	})
}

func (c *client) closeLink(to *client) {
	if ch := c.links[to.peer]; ch != nil {
		ch.closed = true
		delete(c.links, to.peer)
		c.SetRoute(to.peer, ui.Relay)
	}
}

// kill ends the life. If it hangs up, its machine closes the socket for it.
func (c *client) kill(hangUp bool) {
	if c.dead {
		return
	}
	w, k := c.world, c.socket
	c.dead, c.thaw = true, w.now
	switch {
	case k == nil:
	case hangUp:
		k.up.send(0, func() { w.server.disconnect(k, true) })
	default:
		w.after(socketTimeout, func() { w.server.disconnect(k, false) })
	}
}
