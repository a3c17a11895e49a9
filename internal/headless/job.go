// Package headless is what the hindsight command does with a game and no
// display: bots, simulations and the checking of replays.
//
// The command runs a [Job] itself for the demo. For any other game it compiles
// that game's main package and hands the job to the program, where play.Run
// finds it. The struct tags are the command's flags.
package headless

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/hindsight-netplay/hindsight/netcode"
)

// Job is one piece of work. Exactly one of its pointers is set.
type Job struct {
	Bot    *Bot
	Sim    *Sim
	Verify *Verify
	// JSON has the job print one object a line, the result last.
	JSON bool
}

// Run does a job. Results go to out, and progress that is meant for people to log.
func Run[S, I any](ctx context.Context, game netcode.Game[S, I], job Job, out, log io.Writer) error {
	game = game.WithDefaults()
	p := printer{out: out, log: log, json: job.JSON}
	switch {
	case job.Bot != nil:
		return runBot(ctx, game, *job.Bot, p)
	case job.Sim != nil:
		return runSim(ctx, game, *job.Sim, p)
	case job.Verify != nil:
		return runVerify(game, *job.Verify, p)
	}
	return errOtherVersion
}

var errOtherVersion = errors.New("the game is built on another version of Hindsight than this command: use the same for both")

const (
	jobVariable = "HINDSIGHT_JOB"
	jobVersion  = "1:"
)

// Variable returns the entry for a program's environment that hands it the job.
func (j Job) Variable() (string, error) {
	data, err := json.Marshal(j)
	return jobVariable + "=" + jobVersion + string(data), err
}

// ServeCommand returns at once, unless this process was handed a job. Then it
// does the job and exits, as the command would.
func ServeCommand[S, I any](ctx context.Context, game netcode.Game[S, I]) {
	text, ok := os.LookupEnv(jobVariable)
	if !ok {
		return
	}
	var job Job
	err := errOtherVersion
	if data, ok := strings.CutPrefix(text, jobVersion); ok && json.Unmarshal([]byte(data), &job) == nil {
		err = Run(ctx, game, job, os.Stdout, os.Stderr)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "hindsight:", strings.ReplaceAll(err.Error(), "\n", "; "))
		os.Exit(1)
	}
	os.Exit(0)
}

// printer ignores failures to write: a job goes on when its reader has gone.
type printer struct {
	out, log io.Writer
	json     bool
}

func (p printer) object(v any) {
	encoder := json.NewEncoder(p.out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v)
}

// result prints v for programs, or else text for people.
func (p printer) result(v any, text string) {
	if p.json {
		p.object(v)
		return
	}
	_, _ = fmt.Fprintln(p.out, text)
}

func (p printer) notice(text string) {
	if p.json {
		p.object(map[string]string{"notice": text})
		return
	}
	_, _ = fmt.Fprintln(p.log, text)
}
