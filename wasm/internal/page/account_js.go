package page

import (
	"context"
	"syscall/js"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/signalling/signalclient"
	"github.com/hindsight-netplay/hindsight/netcode/peer"
)

// accountTimeout leaves a slow phone time to hash two passwords.
const accountTimeout = 2 * time.Minute

// manageAccount does one thing from the page's account dialog, on a connection
// of its own. It answers with the server's policy, who is logged in now, and on a check their matches.
func (b *bridge[S, I]) manageAccount(args []js.Value) any {
	request := args[0]
	return promise(func() (any, error) {
		ctx, cancel := context.WithTimeout(context.Background(), accountTimeout)
		defer cancel()
		client, err := signalclient.Dial(ctx, signalclient.Options{Server: text(request, "server"), Secret: text(request, "secret")})
		if err != nil {
			return nil, err
		}
		defer client.Close()
		who, err := askServer(ctx, client, request)
		if err != nil {
			return nil, err
		}
		policy := client.Policy()
		answer := map[string]any{
			"policy":  map[string]any{"guests": policy.Guests, "registration": policy.Registration, "relayOnly": policy.RelayOnly},
			"account": nil,
		}
		if who.Account {
			answer["account"] = map[string]any{"name": who.Name, "token": who.Token, "subject": who.Subject, "room": who.Room}
		}
		if who.Account && text(request, "do") == "check" {
			history, err := client.History(ctx, b.game.ID)
			if err != nil {
				return nil, err
			}
			answer["history"] = toJSON(history)
		}
		return answer, nil
	})
}

func (b *bridge[S, I]) ladder(args []js.Value) any {
	return b.ask(args[0], func(ctx context.Context, server string, options peer.Options) (any, error) {
		client, err := signalclient.Dial(ctx, signalclient.Options{Server: server, Secret: options.Secret})
		if err != nil {
			return nil, err
		}
		defer client.Close()
		if options.AccountToken != "" {
			if _, err := client.Resume(ctx, options.AccountToken); err != nil {
				return nil, err
			}
		}
		ladder, err := client.Ladder(ctx, b.game.ID)
		return toJSON(ladder), err
	})
}

func askServer(ctx context.Context, client *signalclient.Client, request js.Value) (proto.Identity, error) {
	verb, name, password, token := text(request, "do"), text(request, "name"), text(request, "password"), text(request, "accountToken")
	switch {
	case verb == "guest":
		return client.Guest(ctx, name)
	case verb == "login":
		return client.Login(ctx, name, password)
	case verb == "register":
		return client.Register(ctx, name, password)
	case verb == "check" && token == "":
		return proto.Identity{}, nil
	}

	who, err := client.Resume(ctx, token)
	switch {
	case err != nil:
		return who, err
	case verb == "password":
		return client.ChangePassword(ctx, password, text(request, "newPassword"))
	case verb == "logout":
		return proto.Identity{}, client.Logout(ctx)
	case verb == "delete":
		return proto.Identity{}, client.DeleteAccount(ctx, password)
	}
	return who, nil
}
