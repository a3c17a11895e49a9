package peer

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/signalling/signalclient"
	"github.com/hindsight-netplay/hindsight/internal/stamp"
)

// door knows the way into a room, the first time and every time after.
type door struct {
	link proto.Link
	join proto.Join
	opts Options
	warn func(*proto.Error)
	// loggedIn, if set, comes between a login and the join.
	loggedIn func(context.Context, *signalclient.Client, proto.Identity) error
	// pass logs in again, whenever a site's token expires.
	pass string
	// newName, if set, replaces the guest's name the next time.
	newName atomic.Pointer[string]
}

// admission is a connection that the server has let into the room.
type admission struct {
	client *signalclient.Client
	joined *proto.Joined
	ice    *proto.ICE
}

const enterTimeout = 15 * time.Second

var (
	errNoServer = &proto.Error{Code: proto.Unreachable, Key: "link.code-alone"}
	errSlow     = &proto.Error{Code: proto.Unreachable, Retry: true, Key: "client.slow"}
)

func newDoor(link, game string, life proto.Life, opts Options) (*door, error) {
	parsed, err := proto.ParseLink(link)
	if err != nil {
		return nil, err
	}
	if parsed.Server == "" {
		return nil, errNoServer
	}
	// A token is worth nothing outside its room, or when cut short.
	token := strings.TrimSpace(opts.ResumeToken)
	if fresh := rand.Text(); len(token) < len(fresh) || parsed.Room == "" {
		token = fresh
	}
	join := proto.Join{
		Game: game, Build: proto.Build(stamp.Build), Token: token, Key: proto.PublicKeyOf(token), Life: life,
		Device: opts.Device, Quick: opts.Quick, Patient: opts.Patient, Spectates: opts.Spectate, Direct: opts.Direct && !opts.RelayOnly,
	}
	return &door{link: parsed, opts: opts, join: join}, nil
}

// enter returns a *proto.Error, or that of the context.
func (d *door) enter(ctx context.Context) (admission, error) {
	limited, cancel := context.WithTimeout(ctx, enterTimeout)
	defer cancel()
	client, err := signalclient.Dial(limited, signalclient.Options{
		Server: d.link.Server, Room: d.link.Room, Secret: d.opts.Secret, Warn: d.warn,
	})
	if err == nil {
		var a admission
		if a, err = d.ask(limited, client); err == nil {
			return a, nil
		}
		client.Close()
	}
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = errSlow
	}
	return admission{}, err
}

func (d *door) ask(ctx context.Context, client *signalclient.Client) (admission, error) {
	if name := d.newName.Swap(nil); name != nil {
		d.opts.Name, d.join.Rename = *name, true
	}
	if err := d.identify(ctx, client); err != nil {
		return admission{}, err
	}
	client.Send(proto.Live{Join: new(d.join)})
	a := admission{client: client, ice: &proto.ICE{}}
	for a.joined == nil {
		select {
		case msg, ok := <-client.Receive():
			if !ok {
				return a, client.Err()
			}
			if msg.ICE != nil {
				a.ice = msg.ICE
			}
			a.joined = msg.Joined
		case <-ctx.Done():
			return a, ctx.Err()
		}
	}
	a.joined.NoChat = a.joined.NoChat || d.opts.NoChat
	d.opts.AccountToken = cmp.Or(d.pass, d.opts.AccountToken)
	d.link.Room, d.join.Again, d.join.Quick = a.joined.Code, true, false
	return a, nil
}

func (d *door) identify(ctx context.Context, client *signalclient.Client) error {
	if d.opts.AccountToken != "" {
		who, err := client.Resume(ctx, d.opts.AccountToken)
		if d.pass, d.join.Spectates = who.Token, d.join.Spectates || who.Spectator; err == nil && d.loggedIn != nil {
			err = d.loggedIn(ctx, client, who)
		}
		return err
	}
	identity, err := client.Guest(ctx, d.opts.Name)
	if err == nil {
		d.opts.Name = identity.Name
	}
	return err
}
