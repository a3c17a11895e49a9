package gamebuild

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/job"
)

// A Program is a game compiled for a desktop. It computes floats as the browser's build does.
type Program struct {
	Path string
	// Files is the folder that it reads through package wasm/files, if it does.
	Files string
}

// Variables returns what the program needs in its environment.
func (p Program) Variables() []string {
	if p.Files == "" {
		return nil
	}
	return []string{job.FilesVariable + "=" + p.Files}
}

// Environ returns those, and this process's own.
func (p Program) Environ() []string { return append(p.Variables(), os.Environ()...) }

// Referee is Program for the machine that GOOS and GOARCH choose.
func (g Game) Referee(ctx context.Context) (Program, error) { return g.program(ctx, nil, headlessPath) }

// Program compiles the game for this machine.
func (g Game) Program(ctx context.Context) (Program, error) {
	return g.program(ctx, native, headlessPath)
}

// Window is Program for a game that must be able to open one. If it is for export, then
// GOOS and GOARCH choose its machine.
func (g Game) Window(ctx context.Context, export bool) (Program, error) {
	if export {
		return g.program(ctx, nil, playPath)
	}
	return g.program(ctx, native, playPath)
}

// ErrRefused is the error of [Game.Title] for a game that would fail as it starts, in a browser too.
var ErrRefused = errors.New("the game can't run")

// Title asks the game for its title, which takes compiling it for this machine.
func (g Game) Title(ctx context.Context) (string, error) {
	program, err := g.Program(ctx)
	if err != nil {
		return "", err
	}
	ask, _ := job.Job{Title: true}.Setting() // It has no number to be wrong.
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, program.Path)
	cmd.Env = append(program.Environ(), ask)
	out, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok && len(failed.Stderr) > 0 {
		if err = errors.New(strings.TrimSpace(string(failed.Stderr))); failed.ExitCode() == job.Refused {
			err = fmt.Errorf("%w: %w", ErrRefused, err)
		}
	}
	return string(out[bytes.LastIndexByte(out, '\n')+1:]), err
}

func (g Game) program(ctx context.Context, t target, runner string) (Program, error) {
	packages, err := g.list(ctx, t)
	if err == nil {
		err = g.check(packages, runner)
	}
	if err != nil {
		return Program{}, err
	}
	path, err := g.compileAsInBrowsers(ctx, t)
	return Program{Path: path, Files: packages.filesDir()}, err
}

func (g Game) compileAsInBrowsers(ctx context.Context, t target) (string, error) {
	dir, err := os.MkdirTemp("", "hindsight-math")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	t, flags, err := g.asInBrowsers(ctx, t, dir)
	if err != nil {
		return "", err
	}
	stamp, err := g.stampFlag(ctx)
	if err != nil {
		return "", err
	}
	suffix := ""
	if runtime.GOOS == "windows" {
		suffix = ".exe"
	}
	return g.compile(ctx, t, suffix, append(flags, "-ldflags=-w "+stamp)...)
}
