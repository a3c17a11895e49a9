package rooms

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/hindsight-netplay/hindsight/internal/signalling/hub"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

const (
	// partedFor is how long quick match keeps apart two people, one of whom has left or kicked the other.
	partedFor   = 5 * time.Minute
	maxPartings = 1 << 17
)

// partings remembers those pairs. Each node hears of every other's.
type partings struct {
	mu    sync.Mutex
	until map[uint64]time.Time
}

// pairsOf returns a number for each way of naming two people: by device, and by account.
func pairsOf(a, b person) (pairs []uint64) {
	for _, one := range a.names() {
		for _, other := range b.names() {
			if one != other {
				pairs = append(pairs, xxhash.Sum64String(min(one, other)+"\x00"+max(one, other)))
			}
		}
	}
	return pairs
}

type person struct {
	user   hub.User
	device string
}

func (p person) names() []string { return NamesOf(p.user, p.device) }

// NamesOf returns what tells a person again: hashes of their device and of their account.
func NamesOf(user hub.User, device string) (names []string) {
	name := func(parts ...any) {
		names = append(names, fmt.Sprintf("%.12x", sha256.Sum256(fmt.Append(nil, parts...))))
	}
	if device != "" {
		name("device ", device)
	}
	if user.Account {
		name("account ", user.AccountID)
	}
	return names
}

func (p *partings) add(pairs []uint64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.until == nil || len(p.until) > maxPartings {
		p.until = map[uint64]time.Time{}
	}
	for _, pair := range pairs {
		p.until[pair] = time.Now().Add(partedFor)
	}
}

func (p *partings) has(a, b person) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.ContainsFunc(pairsOf(a, b), func(pair uint64) bool { return !p.until[pair].IsZero() })
}

func (p *partings) sweep(now time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.until, func(_ uint64, until time.Time) bool { return now.After(until) })
}

// part notes that a member goes from those who stay. Friends are parted only by a kick. It needs the room's lock.
func (r *room) part(m *member, kicked bool) {
	r.mutes.gone = append(r.mutes.gone[max(0, len(r.mutes.gone)-proto.MaxSeats):], &member{peer: m.peer, person: m.person, subject: m.subject})
	var pairs []uint64
	for id, other := range r.members {
		if other != m && (kicked || !r.hub.Friends(id, m.peer.ID)) {
			pairs = append(pairs, pairsOf(m.person, other.person)...)
		}
	}
	if len(pairs) > 0 {
		r.env.partings.add(pairs)
		r.env.Host.Parted(pairs)
	}
}

// AddPartings takes those that another node has seen.
func (g *Registry) AddPartings(pairs []uint64) { g.env.partings.add(pairs) }
