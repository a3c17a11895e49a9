package cluster

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
	"github.com/hindsight-netplay/hindsight/signal/internal/rooms"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// joinStranger looks on every node. For a few seconds at a time, one node opens all of a game's
// quick rooms. So strangers who come to different nodes at once still meet, and yet rooms spread.
func (n *node) joinStranger(a *rooms.Applicant, client rooms.Line) (rooms.Place, error) {
	const turn = 10 // seconds
	self := n.lease.Self()
	nodes := append([]store.Node{self}, n.lease.Others()...)
	weight := func(n store.Node) uint64 {
		return xxhash.Sum64String(fmt.Sprint(n.ID, a.Join.Game, time.Now().Unix()/turn))
	}
	opener := slices.MaxFunc(nodes, func(a, b store.Node) int { return cmp.Compare(weight(a), weight(b)) })
	ask := func(at store.Node, onlyFind bool) (rooms.Place, error) {
		if a.OnlyFind = onlyFind; at.ID == self.ID {
			return n.rooms.Admit(a, client)
		}
		return n.forward(at.URL, "", a, client)
	}
	for _, at := range append(slices.DeleteFunc(nodes, func(at store.Node) bool { return at == opener }), opener) {
		if p, err := ask(at, at != opener); !refuse.Is(err, refuse.ErrNoRoom) && !refuse.Is(err, refuse.ErrMoved) && !refuse.Is(err, refuse.ErrUnreached) {
			return p, err
		}
	}
	return ask(self, false)
}

func (n *node) hasCompanyFor(s rooms.Seeker) bool {
	replies, _ := n.callOthers(call{Seeker: &s})
	return slices.ContainsFunc(replies, func(r reply) bool { return r.Requeue })
}

func (n *node) Parted(pairs []uint64) { n.Work.Go(func() { n.callOthers(call{Parted: pairs}) }) }

// farDirectory asks the other nodes only while someone reads it.
type farDirectory struct {
	mu      sync.Mutex
	byGame  map[string][]rooms.Entry
	fetched time.Time
}

func (n *node) PublicRooms(game string) []rooms.Entry {
	d := &n.elsewhere
	d.mu.Lock()
	defer d.mu.Unlock()
	if time.Since(d.fetched) > n.Sweep {
		replies, _ := n.callOthers(call{Listings: true})
		lists := []map[string][]rooms.Entry{n.rooms.Listings()}
		for _, r := range replies {
			lists = append(lists, r.Listings)
		}
		d.byGame, d.fetched = rooms.Merge(lists), time.Now()
	}
	return d.byGame[game]
}
