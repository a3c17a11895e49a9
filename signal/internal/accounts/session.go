package accounts

import (
	"errors"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/hub"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/auth"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// Session is who one connection is. Its methods are for that connection's reader, but for LoggedIn.
type Session struct {
	// ID is never 0.
	ID      uint64
	policy  *policy
	others  *sessions
	address netip.Addr
	// network is what address counts as against limits.
	network string
	end     func(*proto.Error)

	user atomic.Pointer[user]
	// pending is the first half of an exchange. It lasts until the next request.
	pending any
}

// user is who a session is logged in as. It is replaced, never changed.
type user struct {
	proto.Identity
	account *store.Account // nil for a guest
	// returning is set if it came by a pass.
	returning bool
	// overshadowed is set if a site's member has the account's name.
	overshadowed bool
}

// Close is for when the connection has ended.
func (s *Session) Close() { s.others.remove(s) }

// LoggedIn reports whether it has an identity, even a guest's.
func (s *Session) LoggedIn() bool { return s.user.Load() != nil }

// User returns that.
func (s *Session) User() hub.User {
	u := s.user.Load()
	if u.account == nil {
		return hub.User{Name: u.Name}
	}
	user := hub.User{Name: u.Name, Account: true, AccountID: u.account.ID, Subject: u.Subject, Room: u.Room, Spectator: u.Spectator}
	if u.overshadowed {
		user.Name = auth.Name{Display: u.Name}.AsGuest()
	}
	return user
}

// request is a proto.Request in its circumstances.
type request struct {
	*proto.Request
	now     time.Time
	follows any
}

// verbs says whether each may come before the first identity, and after it.
var verbs = map[proto.Verb]struct {
	do            func(*Session, request) (proto.Reply, error)
	before, after bool
}{
	proto.Guest:    {(*Session).guest, true, false},
	proto.Register: {(*Session).register, true, false},
	proto.Resume:   {(*Session).resume, true, false},
	proto.Finalize: {(*Session).finalize, true, true},
	proto.Login:    {(*Session).login, true, true},
	proto.Verify:   {(*Session).verify, true, true},
	proto.Elevate:  {(*Session).elevate, true, true},
	proto.Attest:   {(*Session).attest, true, true},
	proto.Password: {(*Session).changePassword, false, true},
	proto.Logout:   {(*Session).logout, false, true},
	proto.Delete:   {(*Session).deleteAccount, false, true},
}

// ErrOtherVerb is the error for a request that is not about accounts, or not for this stage.
var ErrOtherVerb = errors.New("not a session's verb")

// Answer must see every request. Any other error that is not a *proto.Error is the database's.
func (s *Session) Answer(now time.Time, r *proto.Request) (proto.Reply, error) {
	follows, verb := s.pending, verbs[r.Do]
	if s.pending = nil; s.LoggedIn() && verb.after || !s.LoggedIn() && verb.before {
		return verb.do(s, request{r, now, follows})
	}
	return proto.Reply{}, ErrOtherVerb
}

// Challenge returns the salt for a proof of the server's secret, and what the host has decided.
func (s *Session) Challenge() ([]byte, proto.Policy) {
	p := s.policy
	return auth.Salt(), proto.Policy{Secret: p.Secret != "", Guests: !p.NoGuests, Registration: !p.NoRegistration, MembersOnly: p.MembersOnly}
}

// Prove checks the answer to that.
func (s *Session) Prove(now time.Time, salt []byte, answer *proto.Answer) error {
	right := answer.Proves(proto.ToConnect, s.policy.Secret, salt)
	if right && s.policy.Secret == "" {
		return nil
	}
	switch err := s.guessed(now, "secret", right); {
	case refuse.Is(err, refuse.ErrGuessing):
		return refuse.ErrKeepGuessing
	case err == nil && !right:
		return refuse.ErrWrongSecret
	default:
		return err
	}
}

// guessed takes the turn of a password or a secret. It refuses an address from which too many wrong ones have come.
func (s *Session) guessed(now time.Time, what string, right bool) error {
	err := takeTurn(s.policy.guesses.secrets, now, s.network, !right, refuse.ErrGuessing)
	if err == nil && !right {
		s.policy.Monitor.Info("authentication failed", "wrong", what, "address", s.address)
	}
	return err
}

// TryCode takes the turn of a room's code, and reports whether its address may still guess.
func (s *Session) TryCode(now time.Time, right bool) (allowed bool, err error) {
	return s.policy.guesses.codes.try(now, s.network, !right)
}

// MayLook refuses a stranger the list of rooms, if the host admits only accounts.
func (s *Session) MayLook() error {
	if s.policy.NoGuests && !s.LoggedIn() {
		return s.policy.noGuests()
	}
	return nil
}

func (p *policy) noGuests() error {
	if p.MembersOnly {
		return refuse.ErrMembersOnly
	}
	return refuse.ErrNoGuests
}

// MayPlay refuses one who may join no room, or may only come again to their own.
func (s *Session) MayPlay(again bool) error {
	switch u := s.user.Load(); {
	case s.policy.NoGuests && u.account == nil, s.policy.MembersOnly && u.Subject == "": // The operator secret alone admits to none.
		return s.policy.noGuests()
	case u.returning && !again:
		return refuse.ErrSessionEnded
	}
	return s.checkBan()
}

// BanSubject returns what a ban on this session is a ban on: its account, or else its address.
func (s *Session) BanSubject() string {
	if u := s.user.Load(); u != nil && u.account != nil {
		return u.account.BanSubject()
	}
	return "address " + s.network
}

// checkBan guards joining and registering. It does not guard logging in, so that
// operators can't lock themselves out.
func (s *Session) checkBan() error {
	banned, err := s.policy.Store.Banned(s.BanSubject())
	if banned {
		return refuse.ErrBanned
	}
	return err
}

// recheck returns only the database's errors.
func (s *Session) recheck(now time.Time) error {
	_, err := s.stored(now)
	if err == nil {
		err = s.checkBan()
	}
	switch {
	case errors.Is(err, store.ErrNotFound):
		s.end(refuse.ErrLoggedOut)
	case refuse.Is(err, refuse.ErrBanned):
		s.end(refuse.ErrBanned)
	default:
		return err
	}
	return nil
}
