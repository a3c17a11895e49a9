package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/hindsight-netplay/hindsight/cmd/hindsight/internal/gamebuild"
	"github.com/hindsight-netplay/hindsight/engine"
	"github.com/hindsight-netplay/hindsight/internal/job"
	"github.com/hindsight-netplay/hindsight/signal"
	"github.com/hindsight-netplay/hindsight/wasm/headless"
)

type refereeCmd struct {
	Package string `arg:"" name:"pkg" help:"The game's main package: a folder or an import path."`
	Out     string `required:"" placeholder:"FILE" help:"Where to write the program. GOOS and GOARCH choose its machine."`
}

func (c *refereeCmd) Run(ctx context.Context) error {
	if err := job.CheckDestination(c.Out); err != nil {
		return err
	}
	game, err := gamebuild.Find(c.Package)
	if err != nil {
		return err
	}
	compiled := sayIfSlow(game)
	program, err := game.Referee(ctx)
	compiled()
	if err == nil {
		err = export(program, c.Out)
	}
	if err == nil {
		fmt.Println("Give it to the server with --referee. Build it again whenever you build the site.")
	}
	return err
}

// refereeDemo does not return if a server has started this program as the demo's referee.
func refereeDemo() {
	if j, _ := job.Received(); j != nil && j.Referee != nil {
		headless.Serve(context.Background(), engine.Game())
	}
}

// referees returns those that the flags name, and unless there is a --game the demo's.
func (c *serveCmd) referees() (all []signal.Referee, err error) {
	paths := c.Referee
	if self, err := os.Executable(); err == nil && c.Game == "" {
		paths = append(paths, self)
	}
	for _, path := range paths {
		if path, err = filepath.Abs(path); err == nil {
			_, err = exec.LookPath(path)
		}
		if err != nil {
			return nil, fmt.Errorf("--referee: %w: name a program that `hindsight referee` has built", err)
		}
		all = append(all, func(context.Context) (signal.RefereeProgram, error) { return signal.RefereeProgram{Path: path}, nil })
	}
	return all, nil
}

// latestReferee is that of a game that is compiled again whenever it changes.
type latestReferee struct {
	mu      sync.Mutex
	ready   chan struct{} // closed while there is an outcome
	program gamebuild.Program
	err     error
}

func newLatestReferee() *latestReferee { return &latestReferee{ready: make(chan struct{})} }

func (r *latestReferee) isReady() bool {
	select {
	case <-r.ready:
		return true
	default:
		return false
	}
}

func (r *latestReferee) outdate() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.isReady() {
		r.ready = make(chan struct{})
	}
}

func (r *latestReferee) set(program gamebuild.Program, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.program, r.err = program, err; !r.isReady() {
		close(r.ready)
	}
}

// await is a signal.Referee.
func (r *latestReferee) await(ctx context.Context) (signal.RefereeProgram, error) {
	r.mu.Lock()
	ready := r.ready
	r.mu.Unlock()
	select {
	case <-ready:
	case <-ctx.Done():
		return signal.RefereeProgram{}, ctx.Err()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return signal.RefereeProgram{Path: r.program.Path, Env: r.program.Variables()}, r.err
}
