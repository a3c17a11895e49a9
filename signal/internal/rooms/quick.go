package rooms

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/hub"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// forStranger yields the rooms that a quick match may lead to: first those that wait for people, the nearest first,
// and then those that someone can drop into. The caller holds the registry's lock.
func (g *Registry) forStranger(game string, user hub.User) iter.Seq[*room] {
	return func(yield func(*room) bool) {
		var waiting []*room
		gaps := map[*room]time.Duration{}
		for _, r := range g.quick[game] {
			if waits, _ := r.waiting(); waits {
				waiting, gaps[r] = append(waiting, r), r.gap(user)
			}
		}
		slices.SortStableFunc(waiting, func(a, b *room) int { return cmp.Compare(gaps[a], gaps[b]) })
		for _, r := range waiting {
			if !yield(r) {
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
	// Each room is tried against so many that have waited longer.
	const maxTried = 32
	type waiter struct {
		room   *room
		seeker *member
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, rooms := range g.quick {
		var unpaired []waiter
		for _, r := range rooms {
			waiting, m := r.waiting()
			if !waiting {
				continue
			}
			if i := slices.IndexFunc(unpaired, func(w waiter) bool { return m.requeueFor(w.room) || w.seeker.requeueFor(r) }); i >= 0 {
				unpaired = slices.Delete(unpaired, i, i+1)
			} else if len(unpaired) < maxTried {
				unpaired = append(unpaired, waiter{r, m})
			}
		}
		for _, w := range unpaired {
			if w.seeker != nil {
				alone = append(alone, w.seeker)
			}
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
		return waiting && (own == nil || g.env.Host.ID() < s.Node) && r.admits(s.User, s.Device, true)
	})
}

// waiting is hub.Room.Waiting.
func (r *room) waiting() (waiting bool, seeker *member) {
	r.mu.Lock()
	defer r.mu.Unlock()
	waiting, id := r.hub.Waiting()
	return waiting, r.members[id]
}

// Two people are near enough at once if their ratings are within nearRating, and their round trips to the
// server add up to nearTrip. Each second of waiting widens that by ratingPerSecond, and by 20 ms.
const (
	nearRating, ratingPerSecond = 150, 25
	nearTrip, waitPerTrip       = 150 * time.Millisecond, 1000 / 20
)

// gap returns how much longer those who are here must wait, until someone is near enough.
func (r *room) gap(user hub.User) (gap time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	gap = math.MinInt64
	for _, m := range r.members {
		wait := max(0, (m.user.RTT+user.RTT-nearTrip)*waitPerTrip)
		if apart := m.user.Rating - user.Rating; m.user.Rating != 0 && user.Rating != 0 {
			wait = max(wait, time.Second*time.Duration(max(apart, -apart)-nearRating)/ratingPerSecond)
		}
		gap = max(gap, wait-time.Since(m.came))
	}
	return gap
}

// admits reports whether a quick match may bring someone here. One who is patient waits for a near match.
func (r *room) admits(user hub.User, device string, patient bool) bool {
	if patient && r.gap(user) > 0 {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, m := range r.members {
		avoided := slices.ContainsFunc(m.names(), func(name string) bool { return slices.Contains(user.Avoids, name) })
		if avoided || r.env.partings.has(person{user, device}, m.person) {
			return false
		}
	}
	return r.hub.Admits(user, proto.Join{Device: device})
}

// requeueFor tells a member to ask again, unless it is nil, or the room that waits is not for it.
func (m *member) requeueFor(other *room) bool {
	admitted := m != nil && other.admits(m.user, m.device, m.patient)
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
