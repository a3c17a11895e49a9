package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/hindsight-netplay/hindsight/cmd/hindsight/internal/gamebuild"
	"github.com/hindsight-netplay/hindsight/cmd/hindsight/internal/vet"
)

type vetCmd struct {
	Package string `arg:"" optional:"" default:"." name:"pkg" help:"The game's package: a folder or an import path. Default this folder."`
	All     bool   `help:"List each finding in other modules, and not one line for each module and kind."`
}

func (c *vetCmd) Run(ctx context.Context) error {
	game, err := gamebuild.Find(c.Package)
	if err != nil {
		return err
	}
	compiled := sayIfSlow(game)
	findings, err := vetGame(ctx, game, c.All)
	compiled()
	if err != nil || len(findings) == 0 {
		return err
	}
	for _, f := range findings {
		fmt.Println(f)
	}
	os.Exit(1) // Editors read the output, so it has the findings and nothing else.
	return nil
}

// vetGame names files from the current folder, if they are in it.
func vetGame(ctx context.Context, game gamebuild.Game, all bool) ([]vet.Finding, error) {
	dir, pattern := game.Package()
	findings, err := vet.Check(ctx, dir, pattern)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", game, err)
	}
	if !all {
		findings = vet.Group(findings)
	}
	here, _ := os.Getwd()
	for i, f := range findings {
		if short, err := filepath.Rel(here, f.Position.Filename); err == nil && filepath.IsLocal(short) {
			findings[i].Position.Filename = short
		}
	}
	return findings, nil
}
