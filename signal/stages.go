package signal

import (
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/auth"
)

// pending is the first half of an exchange. It lasts until the next request.
type pending any

type (
	connectChallenge  struct{ salt []byte }
	operatorChallenge struct{ salt []byte }
)

// handleConnecting takes a Hello, and then the Answer to its challenge.
func (c *client) handleConnecting(now time.Time, m *proto.Message) *proto.Error {
	config := &c.server.config
	challenge, challenged := c.pending.(connectChallenge)
	switch {
	case !challenged && (m.Hello == nil || m.Hello.App != proto.App):
		return errOtherApp
	case !challenged && m.Hello.Version < proto.Version:
		return errOldClient
	case !challenged && m.Hello.Version > proto.Version:
		return errOldServer
	case !challenged:
		challenge.salt = auth.Salt()
		c.pending = challenge
		c.send(&proto.Message{Challenge: &proto.Challenge{
			Salt: challenge.salt, HeartbeatMS: int(config.ping().Milliseconds()),
			Policy: proto.Policy{
				Secret: config.Secret != "", Guests: !config.NoGuests,
				Registration: !config.NoRegistration, RelayOnly: config.RelayOnly,
			},
		}})
		return nil
	case m.Answer == nil:
		return errMalformed
	}
	right := m.Answer.Proves(proto.ToConnect, config.Secret, challenge.salt)
	if config.Secret != "" || !right {
		if err := c.guessed(now, "secret", right); is(err, errGuessing) {
			return passing(errGuessing.Code, errGuessing.Text) // A member who knows the secret keeps trying.
		} else if err != nil {
			return c.server.explain(err)
		}
	}
	if !right {
		return errWrongSecret
	}
	c.pending = nil
	c.stage.Store(authenticating)
	c.send(&proto.Message{Welcome: true})
	return nil
}

// A verb carries out a request. An error that is not a *proto.Error is the
// database's.
type verb func(*client, request) (proto.Reply, error)

// request is a proto.Request in its circumstances.
type request struct {
	*proto.Request
	now     time.Time
	follows pending
}

var (
	authenticatingVerbs = map[proto.Verb]verb{
		proto.Guest:    (*client).guest,
		proto.Register: (*client).register,
		proto.Finalize: (*client).finalize,
		proto.Login:    (*client).login,
		proto.Verify:   (*client).verify,
		proto.Resume:   (*client).resume,
		proto.Rooms:    (*client).listRooms,
		proto.Elevate:  (*client).elevate,
		proto.Attest:   (*client).attest,
	}
	liveVerbs = map[proto.Verb]verb{
		proto.Login:     (*client).login,
		proto.Verify:    (*client).verify,
		proto.Password:  (*client).changePassword,
		proto.Finalize:  (*client).finalize,
		proto.Rooms:     (*client).listRooms,
		proto.Matches:   (*client).matches,
		proto.Logout:    (*client).logout,
		proto.Delete:    (*client).deleteAccount,
		proto.Elevate:   (*client).elevate,
		proto.Attest:    (*client).attest,
		proto.Inspect:   forOperators(nil),
		proto.CloseRoom: forOperators((*client).operate),
		proto.KickOut:   forOperators((*client).operate),
		proto.Ban:       forOperators((*client).operate),
		proto.Unban:     forOperators((*client).unban),
	}
)

// handleAuthenticating takes requests until one of them yields an identity.
func (c *client) handleAuthenticating(now time.Time, m *proto.Message) *proto.Error {
	if m.Request == nil {
		return errMalformed
	}
	return c.answer(now, m.Request, authenticatingVerbs)
}

// handleLive takes requests, one Join, and then whatever a room does.
func (c *client) handleLive(now time.Time, m *proto.Message) *proto.Error {
	switch {
	case m.Request != nil:
		return c.answer(now, m.Request, liveVerbs)
	case m.Filing != nil:
		c.file(now, m.Filing)
		return nil
	case c.place != nil:
		return c.place.handle(now, m)
	case m.Join != nil:
		return c.join(now, *m.Join)
	}
	return errMalformed
}

func (c *client) answer(now time.Time, r *proto.Request, allowed map[proto.Verb]verb) *proto.Error {
	do := allowed[r.Do]
	if do == nil {
		return errMalformed
	}
	if !c.server.meters.requests.Allow(now, c.network, 1) {
		return errTooFast
	}
	follows := c.pending
	c.pending = nil
	reply, err := do(c, request{r, now, follows})
	if err != nil {
		reply = proto.Reply{Refusal: c.server.explain(err)}
		c.server.refused(c.address, reply.Refusal)
	}
	c.send(&proto.Message{Reply: &reply})
	if err == nil && (r.Do == proto.Logout || r.Do == proto.Delete) {
		return errLoggedOut
	}
	return nil
}

// guessed takes the turn of a password or a secret. It refuses an address from which too many wrong ones have come.
func (c *client) guessed(now time.Time, what string, right bool) error {
	err := takeTurn(c.server.guesses.secrets, now, c.network.String(), !right, errGuessing)
	if err == nil && !right {
		c.server.log.Info("authentication failed", "wrong", what, "address", c.address)
	}
	return err
}
