package signal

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
	"github.com/hindsight-netplay/hindsight/signal/internal/cluster"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// node is a server's part in a service of several. The database says which node has each room.
type node struct {
	server *Server
	id     string
	lease  *cluster.Lease
	mesh   *cluster.Mesh
	takes  singleflight.Group // by code
	// elsewhere has the other nodes' public rooms.
	elsewhere farDirectory
}

// address returns the host and port in URL, or "" if there is no URL.
func (c Node) address() (string, error) {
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

func startNode(s *Server) (_ *node, err error) {
	address, err := s.config.Node.address()
	if err != nil {
		return nil, err
	}
	key, err := s.store.Key("nodes")
	if err != nil {
		return nil, err
	}
	n := &node{server: s, id: strings.ToLower(rand.Text()[:12])}
	if n.mesh, err = cluster.Listen(cmp.Or(strings.TrimSpace(s.config.Node.Listen), ":0"), key, s.advise); err != nil {
		return nil, fmt.Errorf("can't listen for other nodes: %w; change --node-listen", err)
	}
	address = cmp.Or(address, reachable(n.mesh.Addr()))
	if n.lease, err = cluster.NewLease(s.store, store.Node{ID: n.id, URL: address}, s.config.tuning.lease); err != nil {
		return nil, errors.Join(err, n.mesh.Close())
	}
	s.log.Info("this server is a node", "node", n.id, "address", address, "others", len(n.lease.Others()))
	return n, nil
}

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
	if _, err := n.call(url, call{}); err != nil && n.server.serving() {
		n.server.log.Warn("this node can't reach itself: unless the other nodes can, correct --node-url", "address", url)
	}
}

// keepLease renews it until the server closes.
func (n *node) keepLease() {
	s, failed := n.server, false
	for pause := s.config.tuning.lease / 3; ; {
		select {
		case <-s.life.Done():
			return
		case <-time.After(pause):
		}
		err := n.lease.Renew(n.dropTaken)
		switch pause = s.config.tuning.lease / 3; {
		case err != nil:
			s.advise("can't renew this node's lease; matches go on, but nobody can join", "error", err)
			pause /= 4
		case failed:
			s.log.Info("this node has its lease again")
		}
		failed = err != nil
	}
}

// dropTaken lets go of the rooms that other nodes took while this one had no lease.
func (n *node) dropTaken() error {
	rooms, held := n.server.rooms, map[*room]int64{}
	for _, r := range rooms.every() {
		held[r] = r.storedEpoch()
	}
	epochs, err := n.server.store.Epochs(n.id)
	for r, epoch := range held {
		if err == nil && epoch != 0 && epochs[r.code] != epoch {
			rooms.lose(r)
		}
	}
	return err
}

// tidy sees to what no node looks after. After an outage, players get the whole time to come back.
func (n *node) tidy(time.Time) {
	s := n.server
	err := s.store.ForgetGuesses()
	if n.lease.HeldFor(hub.RoomGrace) && err == nil {
		err = s.store.ForgetNodes(hub.RoomGrace)
	}
	s.noteFailure(err)
}

// locate returns the address of the node that has a room, or "" if that is this one by now.
func (n *node) locate(code string) (owner string, err error) {
	rooms := n.server.rooms
	if rooms.has(code) {
		return "", nil
	}
	found, err, _ := n.takes.Do(code, func() (any, error) {
		w, err := n.server.store.FindRoom(code)
		switch {
		case errors.Is(err, store.ErrNotFound):
			return "", errNoRoom
		case err != nil || rooms.has(code):
			return "", err
		case w.Live && w.ID != n.id:
			return w.URL, nil
		case handedOver(w) || w.ID == n.id || n.lease.Settled():
			return "", n.take(code, w)
		}
		return "", errMoved
	})
	owner, _ = found.(string)
	return owner, err
}

func handedOver(w store.Whereabouts) bool { return w.URL == "" }

func (n *node) take(code string, from store.Whereabouts) error {
	s := n.server
	if !s.serving() {
		return errMoved
	}
	saved, err := s.store.TakeRoom(n.id, code, from.Epoch)
	if errors.Is(err, store.ErrNotFound) {
		return errMoved
	}
	if err != nil {
		return err
	}
	r := s.rooms.restore(saved)
	s.log.Info("room taken over", "room", r.id, "from", from.ID, "epoch", saved.Epoch)
	if !handedOver(from) && from.ID != n.id { // It may have lost only the database, and still have the room's players.
		s.goAside(func() { _, _ = n.call(from.URL, call{Taken: &taken{code, saved.Epoch}}) })
	}
	return nil
}
