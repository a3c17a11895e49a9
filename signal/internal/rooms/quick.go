package rooms

import (
	"iter"
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/signalling/hub"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// forStranger yields the rooms that a quick match may lead to: first those that wait for people,
// and then those that someone can drop into. The caller holds the registry's lock.
func (g *Registry) forStranger(game string) iter.Seq[*room] {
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

// Seeker is someone who waits alone, and would come to another room.
type Seeker struct {
	Game, Device string
	User         hub.User
	// Node is theirs. Of two who seek on different nodes, only the one on the later moves.
	Node string
}

// Pair brings together people who wait in different quick rooms, as after their opponents have left.
// One who is alone is told to ask for a quick match again, if there is company here or elsewhere.
func (g *Registry) Pair(elsewhere func(Seeker) bool) {
	for _, m := range g.pairWaiting() {
		if elsewhere(Seeker{m.room.hub.Game(), m.device, m.user, g.env.Host.ID()}) {
			m.requeue()
		}
	}
}

// pairWaiting returns those for whom there is nobody here.
func (g *Registry) pairWaiting() (alone []*member) {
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

// HasCompanyFor reports whether another node's seeker should come here.
func (g *Registry) HasCompanyFor(s Seeker) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.ContainsFunc(g.quick[s.Game], func(r *room) bool {
		waiting, own := r.waiting()
		return waiting && (own == nil || g.env.Host.ID() < s.Node) && r.admits(s.User, s.Device)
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
		if r.env.partings.has(person{user, device}, m.person) {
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
