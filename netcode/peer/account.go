package peer

import (
	"context"

	"github.com/hindsight-netplay/hindsight/internal/proto"
	"github.com/hindsight-netplay/hindsight/internal/signalclient"
)

// Login returns an [Options.AccountToken] for the server in a link. The password
// itself is never sent. A refusal is a [*ui.Problem].
func Login(ctx context.Context, link, secret, name, password string) (token string, err error) {
	return authenticate(ctx, link, secret, func(c *signalclient.Client) (proto.Identity, error) {
		return c.Login(ctx, name, password)
	})
}

// Register is like [Login], but first makes the account.
func Register(ctx context.Context, link, secret, name, password string) (token string, err error) {
	return authenticate(ctx, link, secret, func(c *signalclient.Client) (proto.Identity, error) {
		return c.Register(ctx, name, password)
	})
}

func authenticate(ctx context.Context, link, secret string, by func(*signalclient.Client) (proto.Identity, error)) (string, error) {
	client, err := signalclient.Dial(ctx, signalclient.Options{Server: link, Secret: secret})
	if err != nil {
		return "", explain(err)
	}
	defer client.Close()
	identity, err := by(client)
	return identity.Token, explain(err)
}
