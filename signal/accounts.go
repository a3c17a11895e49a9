package signal

import (
	"cmp"
	"crypto/sha256"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/auth"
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

func (c *client) register(r request) (proto.Reply, error) {
	config := &c.server.config
	if config.NoRegistration {
		return proto.Reply{}, errNoRegistration
	}
	name, refusal := auth.ParseName(r.Name)
	if refusal != nil {
		return proto.Reply{}, refusal
	}
	if err := c.checkBan(); err != nil {
		return proto.Reply{}, err
	}
	if config.CheckRegistration != nil {
		if err := config.CheckRegistration(Registration{Name: name.Display, Address: c.address}); err != nil {
			return proto.Reply{}, final(proto.NotAllowed, err.Error())
		}
	}
	switch taken, err := c.server.taken(name); {
	case err != nil:
		return proto.Reply{}, err
	case taken:
		return proto.Reply{}, errNameTaken
	}
	account := store.Account{Name: name.Display, Key: name.Key, Created: r.now}
	if banned, err := c.server.store.Banned(account.BanSubject()); banned || err != nil {
		return proto.Reply{}, cmp.Or(err, error(errNameBanned))
	}
	if err := takeTurn(c.server.guesses.registrations, r.now, c.network.String(), true, errRegistrations); err != nil {
		return proto.Reply{}, err
	}
	return c.askForKeys(account)
}

func (c *client) changePassword(r request) (proto.Reply, error) {
	if r.follows != (confirmation{}) {
		return proto.Reply{}, errUnconfirmed
	}
	return c.askForKeys(*c.user.Load().account)
}

func (c *client) askForKeys(a store.Account) (proto.Reply, error) {
	salt := auth.Salt()
	c.pending = &newPassword{account: a, salt: salt}
	return proto.Reply{Salt: salt, Iterations: c.server.config.tuning.iterations}, nil
}

func (c *client) finalize(r request) (proto.Reply, error) {
	s := c.server
	asked, ok := r.follows.(*newPassword)
	if !ok || len(r.StoredKey) != sha256.Size || len(r.ServerKey) != sha256.Size {
		return proto.Reply{}, errMalformed
	}
	account := asked.account
	account.Verifier = store.Verifier{
		Salt: asked.salt, Iterations: s.config.tuning.iterations, StoredKey: r.StoredKey, ServerKey: r.ServerKey,
	}
	if account.ID == 0 {
		if err := s.store.AddAccount(&account); err != nil {
			return proto.Reply{}, err
		}
		s.log.Info("account registered", "name", account.Name, "address", c.address)
	} else {
		if err := s.store.SetVerifier(asked.account, account.Verifier); err != nil {
			return proto.Reply{}, err
		}
		s.log.Info("password changed", "name", account.Name, "address", c.address)
		s.endClients(errSessionEnded, c, ofAccount(account.ID))
	}
	return c.startSession(r.now, account)
}

func (c *client) deleteAccount(r request) (proto.Reply, error) {
	if r.follows != (confirmation{}) {
		return proto.Reply{}, errUnconfirmed
	}
	account := *c.user.Load().account
	if err := c.server.store.RemoveAccount(account); err != nil {
		return proto.Reply{}, err
	}
	c.server.log.Info("account deleted", "name", account.Name, "address", c.address)
	c.server.endClients(errLoggedOut, c, ofAccount(account.ID))
	return proto.Reply{}, nil
}
