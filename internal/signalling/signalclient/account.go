package signalclient

import (
	"context"
	"crypto/rand"
	"errors"
	"unicode/utf8"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/signalling/scram"
)

// The methods in this file leave the client usable when the server refuses. Call
// one at a time.

// Guest logs in without an account. With no name, the server picks one.
func (c *Client) Guest(ctx context.Context, name string) (proto.Identity, error) {
	return c.identify(ctx, proto.Request{Do: proto.Guest, Name: name})
}

// Resume logs in with the token of an earlier login.
func (c *Client) Resume(ctx context.Context, token string) (proto.Identity, error) {
	return c.identify(ctx, proto.Request{Do: proto.Resume, Token: token})
}

// Register makes an account and logs in to it.
func (c *Client) Register(ctx context.Context, name, password string) (proto.Identity, error) {
	if utf8.RuneCountInString(password) < proto.MinPasswordLength {
		return proto.Identity{}, errShortPassword
	}
	return c.setPassword(ctx, proto.Request{Do: proto.Register, Name: name}, password)
}

// Login logs in to an account.
func (c *Client) Login(ctx context.Context, name, password string) (proto.Identity, error) {
	login := scram.Login{Name: name, Password: password, Nonce: rand.Text()}
	reply, err := c.Ask(ctx, proto.Request{Do: proto.Login, SCRAM: login.First()})
	if err != nil {
		return proto.Identity{}, err
	}
	final, err := login.Final(ctx, reply.SCRAM)
	if err != nil {
		return proto.Identity{}, explain(err)
	}
	if reply, err = c.Ask(ctx, proto.Request{Do: proto.Verify, SCRAM: final}); err != nil {
		return proto.Identity{}, err
	}
	if login.Verify(reply.SCRAM) != nil {
		c.end(errImpostor)
		return proto.Identity{}, errImpostor
	}
	return c.adopt(reply)
}

// ChangePassword revokes every token of the account, and gives a new one.
func (c *Client) ChangePassword(ctx context.Context, old, password string) (proto.Identity, error) {
	if utf8.RuneCountInString(password) < proto.MinPasswordLength {
		return proto.Identity{}, errShortPassword
	}
	if _, err := c.Login(ctx, c.name, old); err != nil {
		return proto.Identity{}, err
	}
	return c.setPassword(ctx, proto.Request{Do: proto.Password}, password)
}

// Logout revokes the token of this login, and closes the client.
func (c *Client) Logout(ctx context.Context) error { return c.depart(ctx, proto.Logout) }

// DeleteAccount deletes the account, and closes the client.
func (c *Client) DeleteAccount(ctx context.Context, password string) error {
	if _, err := c.Login(ctx, c.name, password); err != nil {
		return err
	}
	return c.depart(ctx, proto.Delete)
}

// Elevate makes an operator of whoever is logged in: an account for good, and a
// guest until the client ends.
func (c *Client) Elevate(ctx context.Context, operatorSecret string) (proto.Identity, error) {
	reply, err := c.Ask(ctx, proto.Request{Do: proto.Elevate})
	if err != nil {
		return proto.Identity{}, err
	}
	return c.identify(ctx, proto.Request{Do: proto.Attest, Answer: prove(proto.ToOperate, operatorSecret, reply.Salt)})
}

// Ask sends any request. A refusal is returned as the error.
func (c *Client) Ask(ctx context.Context, request proto.Request) (*proto.Reply, error) {
	m, err := c.exchange(ctx, proto.Message{Request: &request})
	switch {
	case err != nil:
		return nil, err
	case m.Reply == nil:
		return nil, errGarbled
	case m.Reply.Refusal != nil:
		return nil, m.Reply.Refusal
	}
	return m.Reply, nil
}

func (c *Client) setPassword(ctx context.Context, request proto.Request, password string) (proto.Identity, error) {
	reply, err := c.Ask(ctx, request)
	if err != nil {
		return proto.Identity{}, err
	}
	keys, err := scram.Derive(ctx, password, reply.Salt, reply.Iterations)
	if err != nil {
		return proto.Identity{}, explain(err)
	}
	return c.identify(ctx, proto.Request{Do: proto.Finalize, StoredKey: keys.Stored, ServerKey: keys.Server})
}

func (c *Client) identify(ctx context.Context, request proto.Request) (proto.Identity, error) {
	reply, err := c.Ask(ctx, request)
	if err != nil {
		return proto.Identity{}, err
	}
	return c.adopt(reply)
}

func (c *Client) adopt(reply *proto.Reply) (proto.Identity, error) {
	if reply.Identity == nil {
		return proto.Identity{}, errGarbled
	}
	c.name = reply.Identity.Name
	return *reply.Identity, nil
}

func (c *Client) depart(ctx context.Context, verb proto.Verb) error {
	_, err := c.Ask(ctx, proto.Request{Do: verb})
	if err == nil {
		c.Close()
	}
	return err
}

func explain(err error) error {
	if errors.Is(err, scram.ErrServer) {
		return errGarbled
	}
	return err
}
