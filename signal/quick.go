package signal

import (
	"iter"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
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
		for _, e := range g.directory.of(game) {
			if !e.was.CanJoin || e.was.DropIn && e.room.hasOpening() && !yield(e.room) {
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

// pairWaiting brings together people who wait in different quick rooms, as after their
// opponents have left. One who is alone is told to ask for a quick match again.
func (g *registry) pairWaiting() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, rooms := range g.quick {
		var first *room
		var firstSeeker *member
		for _, r := range rooms {
			switch waiting, seeker := r.waiting(); {
			case !waiting:
			case first == nil:
				first, firstSeeker = r, seeker
			case seeker.requeueFor(first) || firstSeeker.requeueFor(r):
				first = nil
			}
		}
	}
}

// waiting is hub.Room.Waiting.
func (r *room) waiting() (waiting bool, seeker *member) {
	r.mu.Lock()
	defer r.mu.Unlock()
	waiting, id := r.hub.Waiting()
	return waiting, r.members[id]
}

// requeueFor tells a member to ask again, unless it is nil, or the room that waits has kicked it.
func (m *member) requeueFor(other *room) bool {
	if m == nil {
		return false
	}
	other.mu.Lock()
	defer other.mu.Unlock()
	admitted := other.hub.Admits(m.client.user.Load().forHub(), proto.Join{Device: m.device})
	if admitted {
		m.client.send(&proto.Message{Live: proto.Live{Requeue: true}})
	}
	return admitted
}
