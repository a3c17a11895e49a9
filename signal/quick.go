package signal

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/hindsight-netplay/hindsight/internal/signalling/hub"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// forStranger yields the rooms that a quick match may lead to: first those that wait for people,
// and then those that someone can drop into. The caller holds the registry's lock.
func (g *registry) forStranger(game string) iter.Seq[*room] {
	return func(yield func(*room) bool) {
		for _, r := range g.quick[game] {
			if waiting, _ := r.waiting(); waiting && !yield(r) {
				return
			}
		}
		for _, r := range g.quick[game] {
			if r.hasOpening() && !yield(r) {
				return
			}
		}
		for _, e := range g.directory.all()[game] {
			if !e.CanJoin || e.DropIn && e.room.hasOpening() && !yield(e.room) {
				return
			}
		}
	}
}

func (r *room) hasOpening() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.hub.HasOpening()
}

// joinStranger looks on every node. For a few seconds at a time, one node opens all of a game's
// quick rooms. So strangers who come to different nodes at once still meet, and yet rooms spread.
func (n *node) joinStranger(a *applicant, client line) (place, error) {
	const turn = 10 // seconds
	self := n.lease.Self()
	nodes := append([]store.Node{self}, n.lease.Others()...)
	weight := func(n store.Node) uint64 {
		return xxhash.Sum64String(fmt.Sprint(n.ID, a.Join.Game, time.Now().Unix()/turn))
	}
	opener := slices.MaxFunc(nodes, func(a, b store.Node) int { return cmp.Compare(weight(a), weight(b)) })
	ask := func(at store.Node, onlyFind bool) (place, error) {
		if a.OnlyFind = onlyFind; at.ID == self.ID {
			return n.server.rooms.admit(a, client)
		}
		return n.forward(at.URL, "", a, client)
	}
	for _, at := range append(slices.DeleteFunc(nodes, func(at store.Node) bool { return at == opener }), opener) {
		if p, err := ask(at, at != opener); !is(err, errNoRoom) && !is(err, errMoved) && !is(err, errUnreached) {
			return p, err
		}
	}
	return ask(self, false)
}

// seeker is someone who waits alone, and would come to another room.
type seeker struct {
	Game, Device string
	User         hub.User
	// Node is theirs. Of two who seek on different nodes, only the one on the later moves.
	Node string
}

// pairWaiting brings together people who wait in different quick rooms, as after their
// opponents have left. One who is alone is told to ask for a quick match again. It returns
// those for whom there is nobody here.
func (g *registry) pairWaiting() (alone []*member) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, rooms := range g.quick {
		var first *room
		var firstSeeker *member
		for _, r := range rooms {
			switch waiting, m := r.waiting(); {
			case !waiting:
			case first == nil:
				first, firstSeeker = r, m
			case m.requeueFor(first) || firstSeeker.requeueFor(r):
				first, firstSeeker = nil, nil
			}
		}
		if firstSeeker != nil {
			alone = append(alone, firstSeeker)
		}
	}
	return alone
}

// pairAcross does the same with the other nodes.
func (n *node) pairAcross(time.Time) {
	for _, m := range n.server.rooms.pairWaiting() {
		replies, _ := n.callOthers(call{Seeker: &seeker{m.room.hub.Game(), m.device, m.user, n.id}})
		if slices.ContainsFunc(replies, func(r reply) bool { return r.Requeue }) {
			m.requeue()
		}
	}
}

func (g *registry) hasCompanyFor(s seeker, node string) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.ContainsFunc(g.quick[s.Game], func(r *room) bool {
		waiting, own := r.waiting()
		return waiting && (own == nil || node < s.Node) && r.admits(s.User, s.Device)
	})
}

// waiting is hub.Room.Waiting.
func (r *room) waiting() (waiting bool, seeker *member) {
	r.mu.Lock()
	defer r.mu.Unlock()
	waiting, id := r.hub.Waiting()
	return waiting, r.members[id]
}

// admits reports whether a quick match may bring someone here.
func (r *room) admits(user hub.User, device string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, m := range r.members {
		if r.server.rooms.partings.has(person{user, device}, m.person) {
			return false
		}
	}
	return r.hub.Admits(user, proto.Join{Device: device})
}

// requeueFor tells a member to ask again, unless it is nil, or the room that waits is not for it.
func (m *member) requeueFor(other *room) bool {
	admitted := m != nil && other.admits(m.user, m.device)
	if admitted {
		m.requeue()
	}
	return admitted
}

func (m *member) requeue() {
	m.room.mu.Lock()
	defer m.room.mu.Unlock()
	m.outlet.send(&proto.Message{Live: proto.Live{Requeue: true}})
}
