// Package accounts knows who a connection is: the server's secret, guests, logins and operators,
// the limits on guessing those, and bans.
package accounts

import (
	"maps"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/platform/lan"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/auth"
	"github.com/hindsight-netplay/hindsight/signal/internal/monitor"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// Config is what accounts need of a server.
type Config struct {
	Store   *store.Store
	Key     auth.Key
	Monitor *monitor.Monitor
	// Shared is set if other servers use the store too.
	Shared bool
	// Iterations is the cost of hashing a new password.
	Iterations int

	// These are the host's policy.
	Secret, OperatorSecret                string
	NoGuests, NoRegistration, MembersOnly bool
	Site                                  auth.Site
	CheckRegistration                     func(name string, address netip.Addr) error
}

// Accounts is safe for concurrent use.
type Accounts struct {
	policy   *policy
	sessions *sessions
	// checked is when all revocations that came before had been seen to.
	checked time.Time
}

// policy is what every session goes by.
type policy struct {
	Config
	logins  *auth.Logins
	tokens  *auth.Tokens
	guesses guesses
}

// New returns those in a store.
func New(config Config) *Accounts {
	return &Accounts{
		policy:   &policy{config, auth.NewLogins(config.Store, config.Key, config.Iterations), auth.NewTokens(config.Site, config.Key, config.Monitor.Advise), newGuesses(config)},
		sessions: &sessions{open: map[*Session]struct{}{}}, checked: time.Now(),
	}
}

// Open returns the session of a new connection, which end closes. end must not block.
func (a *Accounts) Open(address netip.Addr, end func(*proto.Error)) *Session {
	s := &Session{policy: a.policy, others: a.sessions, address: address, network: lan.Network(address).String(), end: end}
	a.sessions.add(s)
	return s
}

// EndBanned ends this server's sessions of an account, but for that with an ID.
func (a *Accounts) EndBanned(account int64, spared uint64) {
	a.sessions.end(refuse.ErrBanned, spared, ofAccount(account))
}

// Sweep ends the sessions whose logins have ended elsewhere: on another node, or at the host's
// command. Only one goroutine may call it.
func (a *Accounts) Sweep(now time.Time) {
	const commitTime = 5 * time.Second // A revocation is dated before it can be seen.
	a.policy.guesses.sweep(now)
	revoked, err := a.policy.Store.RevokedElsewhere(now.Sub(a.checked) + commitTime)
	if len(revoked) > 0 {
		slices.Sort(revoked)
		for _, s := range a.sessions.all() {
			if u := s.user.Load(); u != nil && u.account != nil && err == nil {
				if _, found := slices.BinarySearch(revoked, u.account.ID); found {
					err = s.recheck(now)
				}
			}
		}
	}
	if a.policy.Monitor.NoteFailure(err); err == nil {
		a.checked = now
	}
}

// sessions are those that are open on this server.
type sessions struct {
	mu     sync.Mutex
	open   map[*Session]struct{}
	lastID uint64
}

func (all *sessions) add(s *Session) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.lastID++
	s.ID, all.open[s] = all.lastID, struct{}{}
}

func (all *sessions) remove(s *Session) {
	all.mu.Lock()
	defer all.mu.Unlock()
	delete(all.open, s)
}

func (all *sessions) all() []*Session {
	all.mu.Lock()
	defer all.mu.Unlock()
	return slices.Collect(maps.Keys(all.open))
}

func (all *sessions) end(reason *proto.Error, spared uint64, match func(*user) bool) {
	for _, s := range all.all() {
		if u := s.user.Load(); s.ID != spared && u != nil && match(u) {
			s.end(reason)
		}
	}
}

func ofAccount(id int64) func(*user) bool {
	return func(u *user) bool { return u.account != nil && u.account.ID == id }
}
