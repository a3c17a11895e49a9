package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/hindsight-netplay/hindsight/cmd/hindsight/internal/gamebuild"
	"github.com/hindsight-netplay/hindsight/cmd/hindsight/internal/starter"
)

type newCmd struct {
	Dir    string `arg:"" help:"A new or empty folder. The game is named after it."`
	Source string `placeholder:"DIR" help:"The clone of Hindsight to build on, if not the one that this program came from."`
}

func (c *newCmd) Run(ctx context.Context) error {
	source, err := gamebuild.FindSource(ctx, c.Source)
	if err != nil {
		return err
	}
	dir := strings.TrimSpace(c.Dir)
	if err := starter.Write(ctx, dir, source); err != nil {
		return err
	}
	fmt.Printf("Wrote a game to %s. Its go.mod has a replace line for this machine's copy of Hindsight.\n", dir)
	fmt.Print("To play it, run this there:\n\n  hindsight serve --game .\n")
	return nil
}
