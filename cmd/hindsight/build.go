package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/hindsight-netplay/hindsight/cmd/hindsight/internal/gamebuild"
	"github.com/hindsight-netplay/hindsight/cmd/hindsight/internal/vet"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/web"
)

type buildCmd struct {
	Package   string `arg:"" name:"pkg" help:"The game's main package: a folder or an import path."`
	Out       string `required:"" placeholder:"DIR" help:"Where to write the site."`
	Server    string `required:"" placeholder:"URL" help:"The server that its players meet on."`
	PublicURL string `placeholder:"URL" help:"The base of invites, if not the page's own address."`
	OwnOrigin bool   `help:"No one else's pages share the site's origin, so it may remember logins and the server's secret."`
	Title     string `placeholder:"TEXT" help:"The name in link previews and while the game loads, if not the game's own title."`
}

func (c *buildCmd) Run(ctx context.Context) error {
	link, err := proto.ParseLink(c.Server)
	if err != nil || link.Server == "" {
		return fmt.Errorf("--server %q is not a web address: write it like https://example.com", c.Server)
	}
	config := web.Config{Server: link.Server, PublicURL: c.PublicURL, OwnOrigin: c.OwnOrigin}
	if _, err := web.New(config); err != nil { // before the slow part
		return err
	}
	game, err := gamebuild.Find(c.Package)
	if err != nil {
		return err
	}
	compiled := sayIfSlow(game)
	build, err := game.WASM(ctx)
	var findings []vet.Finding
	if err == nil {
		build.Title, err = c.title(ctx, game)
	}
	if err == nil {
		var unvetted error
		if findings, unvetted = vetGame(ctx, game, false); unvetted != nil && ctx.Err() == nil {
			fmt.Fprintln(os.Stderr, "The game could not be vetted:", unvetted)
		}
	}
	compiled()
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	if err := web.WriteStatic(c.Out, build, config); err != nil {
		return fmt.Errorf("writing the site: %w", err)
	}
	for _, f := range findings {
		fmt.Fprintln(os.Stderr, f)
	}
	if len(findings) > 0 {
		fmt.Printf("Wrote the site to %s, but the game may fail for its players. Mend or waive what is listed above before you publish it.\n", c.Out)
	} else {
		fmt.Printf("Wrote the site to %s. Upload what is in it to any static host.\n", c.Out)
	}
	return nil
}

// title starts the game on this machine, and so fails for one that refuses to run.
func (c *buildCmd) title(ctx context.Context, game gamebuild.Game) (string, error) {
	own, err := game.Title(ctx)
	if errors.Is(err, gamebuild.ErrRefused) {
		return "", err
	}
	if err != nil && c.Title == "" { // A game may be for browsers alone.
		fmt.Fprintf(os.Stderr, "Link previews will lack the game's title, unless you give --title. Asking the game failed: %v\n", err)
	}
	return cmp.Or(c.Title, own), nil
}

// sayIfSlow tells a person at a terminal why nothing happens, unless compiled is
// called soon. A script gets no such line, so that a failure stays one line.
func sayIfSlow(game gamebuild.Game) (compiled func() bool) {
	return time.AfterFunc(3*time.Second, func() {
		if info, err := os.Stderr.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
			fmt.Fprintf(os.Stderr, "Compiling %s, which can take a few minutes the first time.\n", game)
		}
	}).Stop
}
