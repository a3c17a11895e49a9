// Hindsight hosts, plays and checks games that are built on the netcode package.
//
// Run "hindsight --help" for its commands.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
)

// commands is the command line. A command's Run method may take a
// context.Context, which ends on an interrupt.
type commands struct {
	Serve   serveCmd         `cmd:"" help:"Serve the page, signalling, STUN and TURN."`
	Bot     botCmd           `cmd:"" help:"Play in a room, without a display."`
	Sim     simCmd           `cmd:"" help:"Play a match in virtual time, and measure it."`
	Replay  replayCmd        `cmd:"" help:"Check a replay."`
	Build   buildCmd         `cmd:"" help:"Write a static site for a game."`
	Users   usersCmd         `cmd:"" help:"Manage a server's accounts."`
	Backup  backupCmd        `cmd:"" help:"Copy a server's database, even while it runs."`
	Version kong.VersionFlag `help:"Print the version and exit."`
}

// version is set by the linker in a release.
var version string

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "hindsight:", strings.ReplaceAll(strings.TrimSpace(err.Error()), "\n", "; "))
		os.Exit(1)
	}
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
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if err != nil {
		return fmt.Errorf("%w (see --help)", err)
	}
	return command.Run()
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
