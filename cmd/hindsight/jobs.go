package main

import (
	"context"
	"os"

	"github.com/hindsight-netplay/hindsight/cmd/hindsight/internal/gamebuild"
	"github.com/hindsight-netplay/hindsight/engine"
	"github.com/hindsight-netplay/hindsight/internal/headless"
)

// jobFlags are shared by the commands that run a game without a display.
type jobFlags struct {
	Game string `placeholder:"PKG" help:"A game's main package, instead of Perihelion."`
	JSON bool   `help:"Print one JSON object a line, the result last."`
}

func (f jobFlags) run(ctx context.Context, job headless.Job) error {
	job.JSON = f.JSON
	if f.Game == "" {
		return headless.Run(ctx, engine.Game(), job, os.Stdout, os.Stderr)
	}
	game, err := gamebuild.Find(f.Game)
	if err != nil {
		return err
	}
	compiled := sayIfSlow(game)
	program, err := game.Program(ctx)
	compiled()
	if err != nil {
		return err
	}
	variable, err := job.Variable()
	if err != nil {
		return err
	}
	return become(program, append(os.Environ(), variable))
}

type botCmd struct {
	headless.Bot
	jobFlags
}

func (c *botCmd) Run(ctx context.Context) error { return c.run(ctx, headless.Job{Bot: &c.Bot}) }

type simCmd struct {
	headless.Sim
	jobFlags
}

func (c *simCmd) Run(ctx context.Context) error { return c.run(ctx, headless.Job{Sim: &c.Sim}) }

type replayCmd struct {
	Verify verifyCmd `cmd:"" help:"Simulate a replay again, and compare its checksums."`
}

type verifyCmd struct {
	headless.Verify
	jobFlags
}

func (c *verifyCmd) Run(ctx context.Context) error {
	return c.run(ctx, headless.Job{Verify: &c.Verify})
}
