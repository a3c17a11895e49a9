package peer

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/signalling/signalclient"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/progress"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// LoadProgress returns a player's progress without joining a room, as for a title screen. Of the options it reads
// Progress, Secret and AccountToken. For an account it asks the server in a link, and delivers what that lacks.
func LoadProgress[S, I any](ctx context.Context, game netcode.Game[S, I], link string, opts Options) ([]byte, error) {
	k := newKeeping(game, opts.Progress)
	err := k.visit(ctx, link, opts)
	return k.Load(), explain(err)
}

// Progress returns the first player's, as it is stored now.
func (p *Peer[S, I]) Progress() []byte { return p.keeping.Load() }

// keeping is the room's match.Progress. Whose it is becomes known with the first login.
type keeping struct {
	config progress.Config
	*progress.Keeper
	identified sync.Once
	// syncing is held while the server is asked.
	syncing sync.Mutex

	// These are under the peer's lock. told is the last trouble that the player has heard of, and
	// askedAt when the server was last asked.
	told    string
	askedAt time.Duration
}

func newKeeping[S, I any](game netcode.Game[S, I], store Store) *keeping {
	config := progress.Config{Game: game.ID, Progress: game.Progress, Now: time.Now}
	if game.Progress.Version > 0 {
		config.Store = store
	}
	return &keeping{config: config, Keeper: progress.New(config)}
}

// loggedIn is for each new connection. Only the first must succeed, since a match can't start from an old copy.
func (k *keeping) loggedIn(ctx context.Context, client *signalclient.Client, who proto.Identity) (err error) {
	k.identified.Do(func() {
		if who.Account && k.config.Version > 0 {
			k.config.Account = cmp.Or(memberMark(who.Subject), who.Name)
			k.Keeper = progress.New(k.config)
			err = k.sync(ctx, client)
		}
	})
	return err
}

func (k *keeping) sync(ctx context.Context, client *signalclient.Client) error {
	k.syncing.Lock()
	defer k.syncing.Unlock()
	ctx, cancel := context.WithTimeout(ctx, enterTimeout)
	defer cancel()
	return k.Sync(func(r proto.Request) (*proto.Reply, error) { return client.Ask(ctx, r) })
}

// visit syncs on a connection of its own.
func (k *keeping) visit(ctx context.Context, link string, opts Options) error {
	if opts.AccountToken == "" || k.config.Version == 0 {
		return nil
	}
	client, err := signalclient.Dial(ctx, signalclient.Options{Server: link, Secret: opts.Secret})
	if err != nil {
		return err
	}
	defer client.Close()
	who, err := client.Resume(ctx, opts.AccountToken)
	switch {
	case err != nil:
		return err
	case k.config.Account == "":
		return k.loggedIn(ctx, client, who)
	}
	return k.sync(ctx, client)
}

// due reports whether to ask the server now. Large data shares the uplink with a match's input, and so waits longer.
// In a lobby, it may have changed on another device.
func (k *keeping) due(now time.Duration, phase ui.Phase) bool {
	const soon, later, large = 2 * time.Second, 30 * time.Second, 8 << 10
	wait, status := soon, k.Status()
	if !status.Unsent || status.Bytes > large && phase == ui.Playing {
		wait = later
	}
	if k.config.Account == "" || now-k.askedAt < wait || !status.Unsent && phase != ui.Lobby && phase != ui.Results {
		return false
	}
	k.askedAt = now
	return true
}

// keepProgress is called at each refresh.
func (p *Peer[S, I]) keepProgress(now time.Duration) {
	k := p.keeping
	if trouble := k.Status().Trouble; trouble != k.told {
		k.told = trouble
		p.member.Notify(trouble)
	}
	if server := p.network.server; server != nil && k.due(now, p.phase) {
		go func() {
			if refusal, ok := errors.AsType[*proto.Error](k.sync(context.Background(), server)); ok && server.Err() == nil {
				p.warned(refusal)
			}
		}()
	}
}

// sendProgress is a last try, once the peer has ended.
func (p *Peer[S, I]) sendProgress() {
	if p.keeping.Status().Unsent {
		ctx, cancel := context.WithTimeout(context.Background(), leaveTimeout)
		defer cancel()
		_ = p.keeping.visit(ctx, p.invite.Server, Options{Secret: p.secret, AccountToken: p.accountToken}) // The view tells.
	}
}

// memberMark names a site's member as no account is named, since their own name may change.
func memberMark(subject string) string {
	if subject == "" {
		return ""
	}
	return " " + subject
}
