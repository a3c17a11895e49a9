package accounts

import (
	"cmp"
	"crypto/sha256"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/auth"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// The first halves of exchanges about accounts.
type (
	// confirmation follows a login on a connection that was logged in already.
	confirmation struct{}
	// newPassword awaits the keys for an account, which has ID 0 if it is new.
	newPassword struct {
		account store.Account
		salt    []byte
	}
)

func (s *Session) register(r request) (proto.Reply, error) {
	if s.policy.NoRegistration {
		return proto.Reply{}, refuse.ErrNoRegistration
	}
	name, refusal := auth.ParseName(r.Name)
	if refusal != nil {
		return proto.Reply{}, refusal
	}
	if err := s.checkBan(); err != nil {
		return proto.Reply{}, err
	}
	if s.policy.CheckRegistration != nil {
		if err := s.policy.CheckRegistration(name.Display, s.address); err != nil {
			return proto.Reply{}, refuse.Plain(proto.NotAllowed, err.Error())
		}
	}
	switch taken, err := s.policy.taken(name); {
	case err != nil:
		return proto.Reply{}, err
	case taken:
		return proto.Reply{}, refuse.ErrNameTaken
	}
	account := store.Account{Name: name.Display, Key: name.Key, Created: r.now}
	if banned, err := s.policy.Store.Banned(account.BanSubject()); banned || err != nil {
		return proto.Reply{}, cmp.Or(err, error(refuse.ErrNameBanned))
	}
	if err := takeTurn(s.policy.guesses.registrations, r.now, s.network, true, refuse.ErrRegistrations); err != nil {
		return proto.Reply{}, err
	}
	return s.askForKeys(account)
}

func (s *Session) changePassword(r request) (proto.Reply, error) {
	if r.follows != (confirmation{}) {
		return proto.Reply{}, refuse.ErrUnconfirmed
	}
	return s.askForKeys(*s.user.Load().account)
}

func (s *Session) askForKeys(a store.Account) (proto.Reply, error) {
	salt := auth.Salt()
	s.pending = &newPassword{account: a, salt: salt}
	return proto.Reply{Salt: salt, Iterations: s.policy.Iterations}, nil
}

func (s *Session) finalize(r request) (proto.Reply, error) {
	asked, ok := r.follows.(*newPassword)
	if !ok || len(r.StoredKey) != sha256.Size || len(r.ServerKey) != sha256.Size {
		return proto.Reply{}, refuse.ErrMalformed
	}
	account := asked.account
	account.Verifier = store.Verifier{
		Salt: asked.salt, Iterations: s.policy.Iterations, StoredKey: r.StoredKey, ServerKey: r.ServerKey,
	}
	if account.ID == 0 {
		if err := s.policy.Store.AddAccount(&account); err != nil {
			return proto.Reply{}, err
		}
		s.policy.Monitor.Info("account registered", "name", account.Name, "address", s.address)
	} else {
		if err := s.policy.Store.SetVerifier(asked.account, account.Verifier); err != nil {
			return proto.Reply{}, err
		}
		s.policy.Monitor.Info("password changed", "name", account.Name, "address", s.address)
		s.others.end(refuse.ErrSessionEnded, s.ID, ofAccount(account.ID))
	}
	return s.startSession(r.now, account)
}

func (s *Session) deleteAccount(r request) (proto.Reply, error) {
	if r.follows != (confirmation{}) {
		return proto.Reply{}, refuse.ErrUnconfirmed
	}
	account := *s.user.Load().account
	if err := s.policy.Store.RemoveAccount(account); err != nil {
		return proto.Reply{}, err
	}
	s.policy.Monitor.Info("account deleted", "name", account.Name, "address", s.address)
	s.others.end(refuse.ErrLoggedOut, s.ID, ofAccount(account.ID))
	return proto.Reply{}, nil
}
