package signal

import (
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/hub"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/auth"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// user is who a client is logged in as. It is replaced, never changed.
type user struct {
	proto.Identity
	account *store.Account // nil for a guest
}

func (u *user) forHub() hub.User {
	if u.account == nil {
		return hub.User{Name: u.Name}
	}
	return hub.User{Name: u.Name, Account: true, AccountID: u.account.ID}
}

// become ends the authentication stage, or renews the identity after it.
func (c *client) become(u user) (proto.Reply, error) {
	c.user.Store(&u)
	c.stage.Store(live)
	return proto.Reply{Identity: &u.Identity}, nil
}

func userOf(a store.Account, token string) user {
	return user{proto.Identity{Name: a.Name, Account: true, Operator: a.Operator, Token: token}, &a}
}

func (c *client) startSession(now time.Time, a store.Account) (proto.Reply, error) {
	token := rand.Text()
	if err := c.server.store.AddSession(a, token, now.Add(sessionLife)); err != nil {
		return proto.Reply{}, err
	}
	return c.become(userOf(a, token))
}

func (c *client) guest(r request) (proto.Reply, error) {
	if c.server.config.NoGuests {
		return proto.Reply{}, errNoGuests
	}
	if strings.TrimSpace(r.Name) == "" {
		r.Name = auth.RandomName()
	}
	name, refusal := auth.ParseName(r.Name)
	if refusal != nil {
		return proto.Reply{}, refusal
	}
	taken, err := c.server.taken(name)
	if err != nil {
		return proto.Reply{}, err
	}
	if taken {
		name.Display = name.AsGuest()
	}
	return c.become(user{Identity: proto.Identity{Name: name.Display}})
}

func (s *Server) taken(name auth.Name) (bool, error) {
	_, err := s.store.Account(name.Key)
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

func (c *client) resume(r request) (proto.Reply, error) {
	token := strings.TrimSpace(r.Token)
	account, err := c.server.store.Session(token, r.now)
	if err != nil {
		return proto.Reply{}, err
	}
	return c.become(userOf(account, token))
}

func (c *client) login(r request) (proto.Reply, error) {
	if u := c.user.Load(); u != nil && u.account == nil {
		return proto.Reply{}, errNoAccount
	}
	login, challenge, err := c.server.logins.Begin(r.SCRAM)
	switch {
	case errors.Is(err, auth.ErrMalformed):
		return proto.Reply{}, errWrongLogin
	case err != nil:
		return proto.Reply{}, err
	}
	if err := c.checkLogin(r.now, login); err != nil { // No need to sit through the slow hash first.
		return proto.Reply{}, err
	}
	c.pending = login
	return proto.Reply{SCRAM: challenge}, nil
}

func (c *client) checkLogin(now time.Time, login *auth.Login) error {
	if err := refuseIfSpent(c.server.guesses.secrets, now, c.network.String(), errGuessing); err != nil {
		return err
	}
	return refuseIfSpent(c.server.guesses.passwords, now, login.Account.Key, errGuessing)
}

func (c *client) verify(r request) (reply proto.Reply, err error) {
	login, ok := r.follows.(*auth.Login)
	if !ok {
		return reply, errMalformed
	}
	if err := c.checkLogin(r.now, login); err != nil {
		return reply, err
	}
	signature, ok := login.Finish(r.SCRAM)
	u := c.user.Load()
	right := ok && (u == nil || u.account.ID == login.Account.ID)
	if err = c.guessed(r.now, "password", right); err == nil {
		err = takeTurn(c.server.guesses.passwords, r.now, login.Account.Key, !right, errGuessing)
	}
	switch {
	case err != nil:
		return reply, err
	case !right:
		return reply, errWrongLogin
	case u != nil:
		c.pending = confirmation{}
		reply, err = c.become(userOf(login.Account, u.Token))
	default:
		c.server.log.Info("logged in", "name", login.Account.Name, "address", c.address)
		reply, err = c.startSession(r.now, login.Account)
	}
	reply.SCRAM = signature
	return reply, err
}

func (c *client) logout(request) (proto.Reply, error) {
	token := c.user.Load().Token
	if token == "" {
		return proto.Reply{}, nil
	}
	if err := c.server.store.RemoveSession(token); err != nil {
		return proto.Reply{}, err
	}
	c.server.endClients(errLoggedOut, c, func(u *user) bool { return u.Token == token })
	return proto.Reply{}, nil
}

func ofAccount(id int64) func(*user) bool {
	return func(u *user) bool { return u.account != nil && u.account.ID == id }
}

// endClients ends this node's connections whose user matches, but for one, which may be nil.
func (s *Server) endClients(reason *proto.Error, spared *client, match func(*user) bool) {
	for _, c := range s.everyClient() {
		if u := c.user.Load(); c != spared && u != nil && match(u) {
			c.end(reason)
		}
	}
}

// revocations ends the connections whose logins have ended elsewhere: on another node, or through a [Database].
type revocations struct {
	server *Server
	// checked is when all that came before had been seen to.
	checked time.Time
}

func (v *revocations) check(now time.Time) {
	const commitTime = 5 * time.Second // A revocation is dated before it can be seen.
	s := v.server
	accounts, err := s.store.RevokedElsewhere(now.Sub(v.checked) + commitTime)
	if len(accounts) > 0 {
		slices.Sort(accounts)
		for _, c := range s.everyClient() {
			if u := c.user.Load(); u != nil && u.account != nil && err == nil {
				if _, found := slices.BinarySearch(accounts, u.account.ID); found {
					err = c.recheck(now)
				}
			}
		}
	}
	if s.noteFailure(err); err == nil {
		v.checked = now
	}
}

// recheck returns only the database's errors.
func (c *client) recheck(now time.Time) error {
	_, err := c.server.store.Session(c.user.Load().Token, now)
	if err == nil {
		err = c.checkBan()
	}
	switch {
	case errors.Is(err, store.ErrNotFound):
		c.end(errLoggedOut)
	case is(err, errBanned):
		c.end(errBanned)
	default:
		return err
	}
	return nil
}
