//go:build !js

// Package desktop plays a game in a window, with its menus as text.
package desktop

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/hindsight-netplay/hindsight/internal/job"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/wasm/headless"
	"github.com/hindsight-netplay/hindsight/wasm/internal/entry"
	"github.com/hindsight-netplay/hindsight/wasm/internal/stage"
)

// localServer is where `hindsight serve` listens by default.
const localServer = "http://localhost:8080"

// Run reads the command line, and plays until the window closes.
func Run[S, I any](game netcode.Game[S, I], opts stage.Config[S, I]) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second interrupt kills.
	headless.Serve(ctx, game)

	args, err := parseArgs(os.Args)
	if errors.Is(err, flag.ErrHelp) {
		return nil
	}
	if err != nil {
		return err
	}
	w := newWindow(ctx, stage.New(opts, game.TickRate))
	if args.replay != "" {
		if err := game.CheckArithmetic(); err != nil { // Joining a room does the same.
			return err
		}
		return w.watch(game, args.replay)
	}
	s := &shell[S, I]{ctx: ctx, game: game, stage: w.Stage, entry: args.Entry, finished: make(chan func())}
	if s.home, err = findHome(game, args.Entry); err != nil {
		return err
	}
	defer s.close()
	if s.hasHome() && entry.Link(args.Entry).Room == "" && !args.Quick && args.Continue == "" {
		s.goHome()
	} else if enter, err := s.join(args.Entry); err == nil {
		enter()
	} else {
		return err
	}
	w.Shell = s
	return w.open(game.Title, s)
}

type arguments struct {
	job.Entry
	replay string
}

func parseArgs(args []string) (a arguments, err error) {
	flags := flag.NewFlagSet(filepath.Base(args[0]), flag.ContinueOnError)
	flags.Usage = func() {
		_, _ = fmt.Fprintf(flags.Output(), "Usage: %s [flags] [LINK]\n\nLINK is an invite, or a server on which to create a room (default %s).\n\n",
			flags.Name(), localServer)
		flags.PrintDefaults()
	}
	flags.StringVar(&a.Name, "name", "", "your `name`; an account's, if HINDSIGHT_PASSWORD is set")
	flags.StringVar(&a.Secret, "secret", "", "the server's `secret`, if HINDSIGHT_SECRET is not set to it")
	flags.StringVar(&a.Token, "token", "", "log in as a site's member with this `JWT`, if HINDSIGHT_TOKEN is not set to it")
	flags.StringVar(&a.Resume, "resume", "", "keep a token in this `file`, to get the same seat back after a crash")
	flags.StringVar(&a.Continue, "continue", "", "open a room that continues the match saved in this `file`")
	flags.BoolVar(&a.Quick, "quick", false, "look for a stranger to play")
	flags.BoolVar(&a.Spectate, "spectate", false, "watch without taking a seat")
	flags.BoolVar(&a.RelayOnly, "relay-only", false, "hide your address from the other players")
	flags.BoolVar(&a.Direct, "direct", false, "connect directly to strangers who allow it too, which shows them your address")
	flags.StringVar(&a.replay, "replay", "", "play this replay `file` instead")

	// Flags may also follow the link.
	if err = flags.Parse(args[1:]); err == nil && flags.NArg() > 0 {
		a.URL = flags.Arg(0)
		if err = flags.Parse(flags.Args()[1:]); err == nil && flags.NArg() > 0 {
			err = fmt.Errorf("give one link, without %q (see -help)", flags.Arg(0))
		}
	}
	a.URL = cmp.Or(a.URL, localServer)
	a.Secret, a.Password = cmp.Or(a.Secret, os.Getenv("HINDSIGHT_SECRET")), os.Getenv("HINDSIGHT_PASSWORD")
	a.Token = cmp.Or(a.Token, os.Getenv("HINDSIGHT_TOKEN"))
	return a, err
}
