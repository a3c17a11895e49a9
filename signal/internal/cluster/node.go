package cluster

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/hindsight-netplay/hindsight/internal/platform/domain"
	"github.com/hindsight-netplay/hindsight/internal/platform/lan"
	"github.com/hindsight-netplay/hindsight/internal/signalling/hub"
	"github.com/hindsight-netplay/hindsight/signal/internal/mesh"
	"github.com/hindsight-netplay/hindsight/signal/internal/rooms"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// node is a server's part in a service of several. The database says which node has each room.
type node struct {
	Config
	id    string
	lease *Lease
	mesh  *mesh.Mesh
	takes singleflight.Group // by code

	rooms       *rooms.Registry
	connections func() int
	// elsewhere has the public rooms of all nodes.
	elsewhere farDirectory
}

// address returns the host and port in URL, or "" if there is no URL.
func (c Config) address() (string, error) {
	text := strings.ToLower(strings.TrimSpace(c.URL))
	if text == "" {
		return "", nil
	}
	if !strings.Contains(text, "://") {
		text = "tls://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.Port() == "" || !domain.SoundPort(u.Host) || strings.Trim(u.Path, "/") != "" {
		return "", fmt.Errorf("%q can't be a node's URL: give a host and a port with no path, such as tls://10.0.0.5:7946", c.URL)
	}
	return domain.ASCII(u.Host), nil
}

// Join makes a server one of the nodes on its database. It takes each room over when that is asked for.
func Join(config Config) (Service, error) {
	address, err := config.address()
	if err != nil {
		return nil, err
	}
	key, err := config.Store.Key("nodes")
	if err != nil {
		return nil, err
	}
	n := &node{Config: config, id: strings.ToLower(rand.Text()[:12])}
	if n.mesh, err = mesh.Listen(cmp.Or(strings.TrimSpace(n.Listen), ":0"), key, n.Monitor.Advise); err != nil {
		return nil, fmt.Errorf("can't listen for other nodes: %w; change --node-listen", err)
	}
	address = cmp.Or(address, reachable(n.mesh.Addr()))
	if n.lease, err = NewLease(n.Store, store.Node{ID: n.id, URL: address}, n.Lease); err != nil {
		return nil, errors.Join(err, n.mesh.Close())
	}
	n.Monitor.Info("this server is a node", "node", n.id, "address", address, "others", len(n.lease.Others()))
	return n, nil
}

func (n *node) Start(here *rooms.Registry, connections func() int) error {
	n.rooms, n.connections = here, connections
	n.Work.Go(n.keepLease)
	n.Work.Repeat(n.Sweep, func(time.Time) { here.Pair(n.hasCompanyFor) })
	n.Work.Repeat(time.Minute, n.tidy)
	if n.mesh.Serve(n.accept); n.URL != "" {
		n.Work.Go(n.checkOwnURL)
	}
	return nil
}

func (n *node) ID() string            { return n.id }
func (n *node) Serving() bool         { return !n.Work.Stopped() && n.lease.Held() }
func (n *node) Runs(id string) bool   { return n.lease.Knows(id) }
func (n *node) Uptime() time.Duration { return n.lease.Age() }
func (n *node) Close() error          { return errors.Join(n.Store.Release(n.id), n.mesh.Close()) }

// reachable puts the machine's own address in place of "any".
func reachable(listening net.Addr) string {
	at, _ := netip.ParseAddrPort(listening.String()) // It is TCP's.
	if at.Addr().IsUnspecified() {
		at = netip.AddrPortFrom(cmp.Or(lan.Address(), netip.AddrFrom4([4]byte{127, 0, 0, 1})), at.Port())
	}
	return at.String()
}

// checkOwnURL warns at once of what the other nodes would find out only when a player needs this one.
func (n *node) checkOwnURL() {
	url := n.lease.Self().URL
	if _, err := n.call(url, call{}); err != nil && n.Serving() {
		n.Monitor.Warn("this node can't reach itself: unless the other nodes can, correct --node-url", "address", url)
	}
}

// keepLease renews it until the server closes.
func (n *node) keepLease() {
	failed := false
	for pause := n.Lease / 3; n.Work.Sleep(pause); {
		err := n.lease.Renew(n.dropTaken)
		switch pause = n.Lease / 3; {
		case err != nil:
			n.Monitor.Advise("can't renew this node's lease; matches go on, but nobody can join", "error", err)
			pause /= 4
		case failed:
			n.Monitor.Info("this node has its lease again")
		}
		failed = err != nil
	}
}

// dropTaken lets go of the rooms that other nodes took while this one had no lease.
func (n *node) dropTaken() error {
	held := n.rooms.Epochs()
	stored, err := n.Store.Epochs(n.id)
	for code, epoch := range held {
		if err == nil && epoch != 0 && stored[code] != epoch {
			n.rooms.Lose(code, epoch+1)
		}
	}
	return err
}

// tidy sees to what no node looks after. After an outage, players get the whole time to come back.
func (n *node) tidy(time.Time) {
	err := n.Store.ForgetGuesses()
	if n.lease.HeldFor(hub.RoomGrace) && err == nil {
		err = n.Store.ForgetNodes(hub.RoomGrace)
	}
	n.Monitor.NoteFailure(err)
}
