package accounts

import (
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/auth"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// member logs in by a site's token, or by the pass that one has earned.
func (s *Session) member(now time.Time, token string) (reply proto.Reply, err error) {
	claims, refusal := s.policy.tokens.Check(now, token)
	if refusal != nil {
		return reply, refusal
	}
	var account store.Account
	if name := auth.SiteName(claims.Name); claims.Returning {
		account, err = s.policy.Store.Members.Of(claims.Subject)
	} else if account, err = s.policy.Store.Members.Admit(now, claims.Subject, name.Display, name.Key); err == nil {
		token, err = s.policy.tokens.Pass(now, claims)
	}
	if err != nil {
		return reply, err
	}
	u := userOf(account, token)
	u.Subject, u.Spectator, u.Room, u.returning = claims.Subject, claims.Spectate, claims.Room, claims.Returning
	return s.become(u)
}

// stored returns the session's account as it is now, unless its login has ended.
func (s *Session) stored(now time.Time) (store.Account, error) {
	u := s.user.Load()
	if u.Subject == "" {
		return s.policy.Store.Session(u.Token, now)
	}
	account, err := s.policy.Store.Members.Of(u.Subject)
	if err == nil && account.ID != u.account.ID {
		err = store.ErrNotFound
	}
	return account, err
}

// becomeAccount is for one with a password. If a site's member has the same name, it gets a guest's mark.
func (s *Session) becomeAccount(a store.Account, token string) (proto.Reply, error) {
	namesakes, err := s.policy.Store.Members.Named(a.Key)
	if err != nil {
		return proto.Reply{}, err
	}
	u := userOf(a, token)
	u.overshadowed = len(namesakes) > 0
	return s.become(u)
}
