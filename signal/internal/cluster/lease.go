package cluster

import (
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// Lease is a node's claim to be alive. While it lasts, no other node takes its rooms. It is safe
// for concurrent use.
//
// Safety does not rest on it, nor on any clock: each write to a room is fenced by the room's epoch.
type Lease struct {
	store *store.Store
	self  store.Node
	// life is how long a renewal lasts.
	life time.Duration

	mu sync.Mutex
	// since and until bound the time for which it has been held without a break.
	since, until time.Time
	nodes        []store.Node
}

// NewLease takes one out.
func NewLease(s *store.Store, self store.Node, life time.Duration) (*Lease, error) {
	l := &Lease{store: s, self: self, life: life}
	err := l.Renew(func() error { return nil })
	l.since = l.since.Add(-life) // A node that starts has seen no outage.
	return l, err
}

// Self returns this node.
func (l *Lease) Self() store.Node { return l.self }

// Renew extends the lease. If that had run out, it counts as held again only once catchUp has
// found which rooms were taken meanwhile.
func (l *Lease) Renew(catchUp func() error) error {
	// Counting from before the request, the lease ends here no later than in the database.
	asked := time.Now()
	nodes, err := l.store.Renew(l.self, l.life)
	if err != nil {
		return err
	}
	lapsed := !l.Held()
	if !l.HeldFor(l.life) { // A takeover that began during a lapse may commit a little later.
		if err := catchUp(); err != nil {
			return err
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if lapsed {
		l.since = time.Now()
	}
	if l.until, l.nodes = asked.Add(l.life), nodes; time.Now().After(l.until) {
		return errors.New("the lease ran out while it was being renewed")
	}
	return nil
}

// Held reports whether the lease lasts.
func (l *Lease) Held() bool { return l.HeldFor(0) }

// HeldFor reports whether it has lasted for so long without a break.
func (l *Lease) HeldFor(d time.Duration) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	return now.Before(l.until) && now.Sub(l.since) >= d
}

// Settled reports whether the others have had time to renew theirs, since the database was last away.
func (l *Lease) Settled() bool { return l.HeldFor(l.life / 2) }

// Others returns the nodes that had a lease at the last renewal, but for this one.
func (l *Lease) Others() []store.Node {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(l.nodes), func(n store.Node) bool { return n.ID == l.self.ID })
}

// Knows reports whether a node had a lease at the last renewal.
func (l *Lease) Knows(id string) bool {
	return slices.ContainsFunc(l.Others(), func(n store.Node) bool { return n.ID == id })
}

// Age returns for how long the lease has lasted without a break.
func (l *Lease) Age() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Now().After(l.until) {
		return 0
	}
	return time.Since(l.since)
}
