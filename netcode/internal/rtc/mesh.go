package rtc

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// Config connects a [Mesh] to its owner. The mesh calls the functions from its
// own goroutines and never from its methods, so they may take a lock that is
// held around those. They may still be called shortly after Close.
type Config struct {
	Self proto.Peer
	// Signal sends data to another member's [Mesh.Signalled]. It may drop it.
	Signal func(to proto.Peer, data string)
	// Receive gets a message from either channel, and must not keep data.
	Receive func(from proto.Peer, data []byte)
	// Route is told Direct or TURN when a link opens, and Relay when it stops
	// working.
	Route func(peer proto.Peer, route ui.Route)
}

// Network is what the server says about building links.
type Network struct {
	Servers []proto.ICEServer
	// RelayOnly allows only routes through TURN, which reveal no address.
	RelayOnly bool
}

// timing holds the waits of a link's life.
type timing struct {
	// connect is how long the first attempt may take. It doubles with each
	// failure, up to maxConnect.
	connect, maxConnect time.Duration
	// retry is the wait before a link that had worked is built again, and the
	// least time between two attempts.
	retry time.Duration
	// linger is how long a link outlives the wish for it.
	linger time.Duration
	// survey is how often an open link looks up its route.
	survey time.Duration
}

var defaultTiming = timing{
	connect: 8 * time.Second, maxConnect: time.Minute,
	retry: time.Second, linger: 10 * time.Second, survey: 5 * time.Second,
}

// maxLinks is above the size of any room.
const maxLinks = 128

// Mesh is one member's links. Its methods are safe for concurrent use, and do
// not block.
type Mesh struct {
	config   Config
	timing   timing
	dial     func(connConfig) (conn, error)
	ctx      context.Context // ends with Close
	cancel   context.CancelFunc
	attempts atomic.Uint32
	online   atomic.Bool
	network  atomic.Pointer[Network]
	trusted  atomic.Pointer[[]proto.Peer]

	mu    sync.Mutex
	links map[proto.Peer]*link
}

// NewMesh returns a mesh with no links, which is offline.
func NewMesh(config Config) *Mesh {
	m := &Mesh{config: config, timing: defaultTiming, dial: dial, links: map[proto.Peer]*link{}}
	m.ctx, m.cancel = context.WithCancel(context.Background())
	m.network.Store(&Network{})
	m.SetTrusted(nil)
	return m
}

// SetNetwork applies to the links that are built from now on.
func (m *Mesh) SetNetwork(n Network) { m.network.Store(&n) }

// SetTrusted names the members who may learn this one's address. Links to any other are relay-only.
func (m *Mesh) SetTrusted(peers []proto.Peer) { m.trusted.Store(&peers) }

// SetOnline tells whether signals can be sent. While they can't, no link is
// given up, since none could be built in its place. Coming online may mean a
// new network, so every link that doesn't work is then tried again at once.
func (m *Mesh) SetOnline(online bool) {
	if m.online.Swap(online) || !online {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, l := range m.links {
		nudge(l.hurry)
	}
}

// Want sets the members to hold links to. The mesh also keeps the links that
// other members ask for.
func (m *Mesh) Want(peers []proto.Peer) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, peer := range peers {
		m.link(peer)
	}
	for peer, l := range m.links {
		if wanted := slices.Contains(peers, peer); l.wanted.Swap(wanted) != wanted {
			nudge(l.rewanted)
		}
	}
}

// Signalled takes a signal from another member, and drops it if it is malformed.
func (m *Mesh) Signalled(from proto.Peer, data string) {
	s, err := parseSignal(data)
	if err != nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if l := m.link(from); l != nil {
		offer(l.inbox, s)
	}
}

// Send sends a message if the link is open and has room for it. It does not
// keep data.
func (m *Mesh) Send(to proto.Peer, data []byte, reliable bool) {
	if c := m.open(to); c != nil {
		c.send(data, reliable)
	}
}

// Queued returns how many bytes wait in the unreliable channel to a peer.
func (m *Mesh) Queued(to proto.Peer) int {
	if c := m.open(to); c != nil {
		return c.queued()
	}
	return 0
}

// open returns the connection to a peer, or nil unless it is open.
func (m *Mesh) open(to proto.Peer) conn {
	m.mu.Lock()
	l := m.links[to]
	m.mu.Unlock()
	if l == nil {
		return nil
	}
	if a := l.opened.Load(); a != nil {
		return a.conn
	}
	return nil
}

// Close ends every link.
func (m *Mesh) Close() { m.cancel() }

// link returns the link to a peer, which it starts if need be, or nil if there
// can be none. The caller holds mu.
func (m *Mesh) link(peer proto.Peer) *link {
	if l := m.links[peer]; l != nil {
		return l
	}
	if peer.ID == m.config.Self.ID || len(m.links) >= maxLinks || m.ctx.Err() != nil {
		return nil
	}
	l := newLink(m, peer)
	m.links[peer] = l
	go l.run(m.ctx)
	return l
}

// retire removes a link, unless it has just found a use again.
func (m *Mesh) retire(l *link) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if l.wanted.Load() || len(l.inbox) > 0 {
		return false
	}
	delete(m.links, l.peer)
	return true
}

// offer sends v unless the channel is full.
func offer[T any](c chan<- T, v T) {
	select {
	case c <- v:
	default:
	}
}

func nudge(c chan<- struct{}) { offer(c, struct{}{}) }
