package accounts

import (
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/auth"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

const sessionLife = 30 * 24 * time.Hour

// become ends the authentication stage, or renews the identity after it.
func (s *Session) become(u user) (proto.Reply, error) {
	s.user.Store(&u)
	return proto.Reply{Identity: &u.Identity}, nil
}

func userOf(a store.Account, token string) user {
	return user{Identity: proto.Identity{Name: a.Name, Account: true, Operator: a.Operator, Token: token}, account: &a}
}

func (s *Session) startSession(now time.Time, a store.Account) (proto.Reply, error) {
	token := rand.Text()
	if err := s.policy.Store.AddSession(a, token, now.Add(sessionLife)); err != nil {
		return proto.Reply{}, err
	}
	return s.becomeAccount(a, token)
}

func (s *Session) guest(r request) (proto.Reply, error) {
	if s.policy.NoGuests {
		return proto.Reply{}, s.policy.noGuests()
	}
	if strings.TrimSpace(r.Name) == "" {
		r.Name = auth.RandomName()
	}
	name, refusal := auth.ParseName(r.Name)
	if refusal != nil {
		return proto.Reply{}, refusal
	}
	taken, err := s.policy.taken(name)
	if err != nil {
		return proto.Reply{}, err
	}
	if taken {
		name.Display = name.AsGuest()
	}
	return s.become(user{Identity: proto.Identity{Name: name.Display}})
}

func (p *policy) taken(name auth.Name) (bool, error) {
	_, err := p.Store.Account(name.Key)
	if errors.Is(err, store.ErrNotFound) {
		members, err := p.Store.Members.Named(name.Key)
		return len(members) > 0, err
	}
	return err == nil, err
}

func (s *Session) resume(r request) (proto.Reply, error) {
	token := strings.TrimSpace(r.Token)
	if auth.IsSiteToken(token) {
		return s.member(r.now, token)
	}
	account, err := s.policy.Store.Session(token, r.now)
	if err != nil {
		return proto.Reply{}, err
	}
	return s.becomeAccount(account, token)
}

func (s *Session) login(r request) (proto.Reply, error) {
	if u := s.user.Load(); u != nil && u.account == nil {
		return proto.Reply{}, refuse.ErrNoAccount
	}
	login, challenge, err := s.policy.logins.Begin(r.SCRAM)
	switch {
	case errors.Is(err, auth.ErrMalformed):
		return proto.Reply{}, refuse.ErrWrongLogin
	case err != nil:
		return proto.Reply{}, err
	}
	if err := s.checkLogin(r.now, login); err != nil { // No need to sit through the slow hash first.
		return proto.Reply{}, err
	}
	s.pending = login
	return proto.Reply{SCRAM: challenge}, nil
}

func (s *Session) checkLogin(now time.Time, login *auth.Login) error {
	if err := refuseIfSpent(s.policy.guesses.secrets, now, s.network, refuse.ErrGuessing); err != nil {
		return err
	}
	return refuseIfSpent(s.policy.guesses.passwords, now, login.Account.Key, refuse.ErrGuessing)
}

func (s *Session) verify(r request) (reply proto.Reply, err error) {
	login, ok := r.follows.(*auth.Login)
	if !ok {
		return reply, refuse.ErrMalformed
	}
	if err := s.checkLogin(r.now, login); err != nil {
		return reply, err
	}
	signature, ok := login.Finish(r.SCRAM)
	u := s.user.Load()
	right := ok && (u == nil || u.account.ID == login.Account.ID)
	if err = s.guessed(r.now, "password", right); err == nil {
		err = takeTurn(s.policy.guesses.passwords, r.now, login.Account.Key, !right, refuse.ErrGuessing)
	}
	switch {
	case err != nil:
		return reply, err
	case !right:
		return reply, refuse.ErrWrongLogin
	case u != nil:
		s.pending = confirmation{}
		reply, err = s.becomeAccount(login.Account, u.Token)
	default:
		s.policy.Monitor.Info("logged in", "name", login.Account.Name, "address", s.address)
		reply, err = s.startSession(r.now, login.Account)
	}
	reply.SCRAM = signature
	return reply, err
}

func (s *Session) logout(request) (proto.Reply, error) {
	token := s.user.Load().Token
	if token == "" {
		return proto.Reply{}, nil
	}
	if err := s.policy.Store.RemoveSession(token); err != nil {
		return proto.Reply{}, err
	}
	s.others.end(refuse.ErrLoggedOut, s.ID, func(u *user) bool { return u.Token == token })
	return proto.Reply{}, nil
}
