package headless

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/peer"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// Entry is how a program gets into a room: a bot, or a desktop window.
type Entry struct {
	URL       string `arg:"" help:"An invite, or a server on which to create a room."`
	Secret    string `env:"HINDSIGHT_SECRET" placeholder:"S" help:"The server's secret."`
	Name      string `placeholder:"NAME" help:"The name to play under."`
	Password  string `env:"HINDSIGHT_PASSWORD" placeholder:"P" help:"Log in to the account --name."`
	Register  bool   `help:"Make that account first."`
	Resume    string `placeholder:"FILE" help:"Keep a token in this file, to get the same seat back after a crash."`
	Quick     bool   `help:"Look for a stranger to play, instead of creating a room."`
	Spectate  bool   `help:"Watch without taking a seat."`
	RelayOnly bool   `help:"Hide this machine's address from the other players."`
}

// Join is [peer.Join] by way of an entry, which fills in the options that it covers.
func Join[S, I any](ctx context.Context, game netcode.Game[S, I], e Entry, read func(*S, int) I, opts peer.Options) (*peer.Peer[S, I], error) {
	p, err := join(ctx, game, e, read, opts)
	if codeOf(err) == proto.Unreachable {
		if server := e.page(ctx).Server; server != "" { // The link is to a static site.
			e.URL = proto.Link{Server: server, Room: e.link().Room}.String()
			p, err = join(ctx, game, e, read, opts)
		}
	}
	return p, withFlags(err)
}

func join[S, I any](ctx context.Context, game netcode.Game[S, I], e Entry, read func(*S, int) I, opts peer.Options) (*peer.Peer[S, I], error) {
	opts.Name, opts.Secret, opts.Quick, opts.Spectate, opts.RelayOnly = e.Name, e.Secret, e.Quick, e.Spectate, e.RelayOnly
	link, token, err := e.recall()
	if err != nil {
		return nil, err
	}
	opts.ResumeToken = token
	if opts.AccountToken, err = e.login(ctx); err != nil {
		return nil, err
	}
	p, err := peer.Join(ctx, game, link, read, opts)
	if codeOf(err) == proto.NoRoom && link != e.URL {
		p, err = peer.Join(ctx, game, e.URL, read, opts) // The remembered room is gone.
	}
	if err != nil || e.Resume == "" {
		return p, err
	}
	if err := writeFile(e.Resume, []byte(p.Link()+"\n"+p.ResumeToken()+"\n"), 0o600); err != nil {
		p.Leave()
		return nil, err
	}
	return p, nil
}

// withFlags adds to a refusal the flags that answer it.
func withFlags(err error) error {
	switch codeOf(err) {
	case proto.SecretNeeded:
		return fmt.Errorf("%w Give it with --secret.", err)
	case proto.LoginNeeded:
		return fmt.Errorf("%w Give --name, and the password in HINDSIGHT_PASSWORD.", err)
	}
	return err
}

func codeOf(err error) proto.Code {
	if problem, ok := errors.AsType[*ui.Problem](err); ok {
		return proto.Code(problem.Code)
	}
	return ""
}

func (e Entry) login(ctx context.Context) (token string, err error) {
	switch {
	case e.Password == "" && !e.Register:
		return "", nil
	case e.Password == "" || e.Name == "":
		return "", errors.New("an account needs both --name and a password, which HINDSIGHT_PASSWORD can hold")
	case e.Register:
		return peer.Register(ctx, e.URL, peer.Credentials{Name: e.Name, Password: e.Password, Secret: e.Secret})
	}
	return peer.Login(ctx, e.URL, peer.Credentials{Name: e.Name, Password: e.Password, Secret: e.Secret})
}

// recall returns the link to join, and the token of an earlier stay there. The
// file has a link and a token, a line each. A bare server URL leads back to the
// room in the file, so that the same command line can be run again.
func (e Entry) recall() (link, token string, err error) {
	if e.Resume == "" {
		return e.URL, "", nil
	}
	if err := checkDestination(e.Resume); err != nil {
		return "", "", err
	}
	data, err := os.ReadFile(e.Resume)
	words := strings.Fields(strings.TrimPrefix(string(data), "\uFEFF"))
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(words) == 0 {
		return e.URL, "", nil
	}
	if err != nil {
		return "", "", err
	}
	earlier, err := proto.ParseLink(words[0])
	if err != nil || len(words) != 2 || earlier.Room == "" {
		return "", "", fmt.Errorf("%s holds something other than a resume token: name another file", e.Resume)
	}
	if wanted := e.link(); wanted.Server != earlier.Server || wanted.Room != "" && wanted.Room != earlier.Room {
		return e.URL, "", nil
	}
	return earlier.String(), words[1], nil
}
