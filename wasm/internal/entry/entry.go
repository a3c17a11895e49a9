// Package entry gets a program into a room by the flags of a [job.Entry], or into a replay.
// Programs without a display and desktop windows share it.
package entry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/hindsight-netplay/hindsight/internal/job"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/peer"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// Join is [peer.Join] by way of an entry, which fills in the options that it covers.
func Join[S, I any](ctx context.Context, game netcode.Game[S, I], e job.Entry, read func(*S, int) I, opts peer.Options) (*peer.Peer[S, I], error) {
	p, err := join(ctx, game, e, read, opts)
	if codeOf(err) == proto.Unreachable {
		if server := readSite(ctx, Link(e).Server).Server; server != "" { // The link is to a static site.
			e.URL = proto.Link{Server: server, Room: Link(e).Room}.String()
			p, err = join(ctx, game, e, read, opts)
		}
	}
	return p, withFlags(err)
}

func join[S, I any](ctx context.Context, game netcode.Game[S, I], e job.Entry, read func(*S, int) I, opts peer.Options) (*peer.Peer[S, I], error) {
	opts.Name, opts.Secret, opts.Quick, opts.Spectate, opts.RelayOnly = e.Name, e.Secret, e.Quick, e.Spectate, e.RelayOnly
	opts.Direct = e.Direct
	link, token, err := recall(e)
	if err != nil {
		return nil, err
	}
	opts.ResumeToken, opts.Results, opts.Progress = token, storeOf(e, ".reports"), cmp.Or(opts.Progress, storeOf(e, ".progress"))
	if e.Continue != "" {
		if opts.Continue, err = readSave(game, e); err != nil {
			return nil, err
		}
	}
	if opts.AccountToken, err = Login(ctx, e); err != nil {
		return nil, err
	}
	p, err := peer.Join(ctx, game, link, read, opts)
	if codeOf(err) == proto.NoRoom && link != e.URL {
		p, err = peer.Join(ctx, game, e.URL, read, opts) // The remembered room is gone.
	}
	if err != nil || e.Resume == "" {
		return p, err
	}
	if err := job.WriteFile(e.Resume, []byte(p.Link()+"\n"+p.ResumeToken()+"\n"), 0o600); err != nil {
		p.Leave()
		return nil, err
	}
	return p, nil
}

// Link returns the entry's link, or an empty one. Joining explains a bad link.
func Link(e job.Entry) proto.Link {
	link, _ := proto.ParseLink(e.URL)
	return link
}

// withFlags adds to a refusal the flags that answer it.
func withFlags(err error) error {
	switch codeOf(err) {
	case proto.SecretNeeded:
		return fmt.Errorf("%w Give it with --secret.", err)
	case proto.LoginNeeded:
		return fmt.Errorf("%w Give --name, and the password in HINDSIGHT_PASSWORD, or a site's --token.", err)
	}
	return err
}

func codeOf(err error) proto.Code {
	if problem, ok := errors.AsType[*ui.Problem](err); ok {
		return proto.Code(problem.Code)
	}
	return ""
}

func readSave[S, I any](game netcode.Game[S, I], e job.Entry) ([]byte, error) {
	if Link(e).Room != "" || e.Quick {
		return nil, errors.New("--continue opens a room of its own: give it a server's address, with no room code and no --quick")
	}
	return ReadSave(game, e.Continue)
}

// ReadSave returns a file with a match that the game can continue.
func ReadSave[S, I any](game netcode.Game[S, I], path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, 2*netcode.MaxStateBytes))
	if err == nil {
		_, err = peer.DescribeSave(game, data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

// Login returns the token of the entry's account, or "" for a guest.
func Login(ctx context.Context, e job.Entry) (token string, err error) {
	switch token = strings.TrimSpace(e.Token); {
	case token != "" && (e.Password != "" || e.Register):
		return "", errors.New("--token and a password each log in: give only one")
	case token != "" && !strings.Contains(token, "."):
		return "", errors.New("--token is not a JWT: give the whole of one that the site has signed")
	case e.Password == "" && !e.Register:
		return token, nil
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
func recall(e job.Entry) (link, token string, err error) {
	if e.Resume == "" {
		return e.URL, "", nil
	}
	if err := job.CheckDestination(e.Resume); err != nil {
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
	if wanted := Link(e); wanted.Server != earlier.Server || wanted.Room != "" && wanted.Room != earlier.Room {
		return e.URL, "", nil
	}
	return earlier.String(), words[1], nil
}
