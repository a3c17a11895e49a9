// Package headless is what the hindsight command does with a game and no
// display: bots, simulations and the checking of replays.
//
// The command runs a [Job] itself for the demo. For any other game it compiles
// that game's main package and hands the job to the program, where play.Run
// finds it. The struct tags are the command's flags.
package headless

import (
	"context"
	"io"

	"github.com/hindsight-netplay/hindsight/netcode"
)

// Job is one piece of work. Exactly one of its pointers is set.
//
// A game may be built on an older release than the command. So the names of the
// fields here and below never change, and a new one is tagged `json:",omitzero"`.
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
