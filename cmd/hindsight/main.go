// Hindsight hosts, plays and checks games that are built on the netcode package.
//
// Run "hindsight --help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/hindsight-netplay/hindsight/internal/job"
)

// commands is the command line. A command's Run method may take a
// context.Context, which ends on an interrupt.
type commands struct {
	New     newCmd           `cmd:"" help:"Write a small game to start from."`
	Serve   serveCmd         `cmd:"" help:"Serve the page, signalling, STUN and TURN."`
	Bot     botCmd           `cmd:"" help:"Play in a room, without a display."`
	Sim     simCmd           `cmd:"" help:"Play a match in virtual time, and measure it."`
	Replay  replayCmd        `cmd:"" help:"Check a replay."`
	Vet     vetCmd           `cmd:"" help:"List what keeps a game from being deterministic."`
	Build   buildCmd         `cmd:"" help:"Write a static site for a game."`
	Desktop desktopCmd       `cmd:"" help:"Build a game for a desktop window, and run it."`
	Referee refereeCmd       `cmd:"" help:"Build the program with which a server verifies a game's matches."`
	Users   usersCmd         `cmd:"" help:"Manage a server's accounts."`
	Backup  backupCmd        `cmd:"" help:"Copy a server's database, even while it runs."`
	Copy    copyCmd          `cmd:"" help:"Copy a data folder's database into PostgreSQL."`
	Version kong.VersionFlag `help:"Print the version and exit."`
}

// version is set by the linker in a release.
var version string

func main() {
	refereeDemo()
	job.Exit(run(os.Args[1:]))
}

func run(args []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second interrupt kills.

	parser, err := kong.New(&commands{},
		kong.Name("hindsight"),
		kong.Description("Rollback netplay for Go games in the browser."),
		kong.Vars{"version": "hindsight " + buildVersion()},
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
	)
	if err != nil {
		return err
	}
	switch {
	case len(args) == 0:
		args = []string{"--help"}
	case args[0] == "help" || args[0] == "version": // as the go command has them
		args = slices.Concat(args[1:], []string{"--" + args[0]})
	}
	command, err := parser.Parse(args)
	if err != nil {
		return explain(err, args)
	}
	if err = command.Run(); errors.Is(err, context.Canceled) {
		return errors.New("interrupted before it was done")
	}
	return err
}

// goStyleFlag is how Go's own commands take a flag. The parser would read it as
// one flag for each letter.
var goStyleFlag = regexp.MustCompile(`^-[a-z][a-z-]+`)

func explain(err error, args []string) error {
	for _, arg := range args {
		if flag := goStyleFlag.FindString(arg); flag != "" {
			return fmt.Errorf("flags take two dashes: write -%s (see --help)", flag)
		}
	}
	return fmt.Errorf("%w (see --help)", err)
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "(unknown)"
}
