package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/hindsight-netplay/hindsight/cmd/hindsight/internal/gamebuild"
	"github.com/hindsight-netplay/hindsight/internal/job"
)

type desktopCmd struct {
	Package string   `arg:"" name:"pkg" help:"The game's main package: a folder or an import path."`
	Args    []string `arg:"" optional:"" passthrough:"partial" name:"link" help:"An invite or a server, and then any of the window's own flags."`
	Out     string   `placeholder:"FILE" help:"Write the program here instead of running it. GOOS and GOARCH choose its machine."`
}

func (c *desktopCmd) Run(ctx context.Context) error {
	if c.Out != "" && len(c.Args) > 0 {
		return errors.New("--out writes the program and does not run it: give the link to that program")
	}
	if err := job.CheckDestination(c.Out); err != nil {
		return err
	}
	game, err := gamebuild.Find(c.Package)
	if err != nil {
		return err
	}
	compiled := sayIfSlow(game)
	program, err := game.Window(ctx, c.Out != "")
	compiled()
	if err != nil {
		return err
	}
	if c.Out == "" {
		return become(program.Path, c.Args, program.Environ())
	}
	return export(program, c.Out)
}

func export(program gamebuild.Program, out string) error {
	data, err := os.ReadFile(program.Path)
	if err == nil {
		err = job.WriteFile(out, data, 0o755)
	}
	if err != nil {
		return err
	}
	fmt.Printf("Wrote %s.\n", out)
	if program.Files != "" {
		fmt.Printf("It needs a copy of the folder %s beside it.\n", program.Files)
	}
	return nil
}
