package headless

import (
	"context"
	"io"
	"os"

	"github.com/hindsight-netplay/hindsight/internal/job"
	"github.com/hindsight-netplay/hindsight/netcode"
)

// Serve returns at once, unless the hindsight command handed this process a job.
// Then it does the job and exits, as the command would. When the context ends, a
// bot leaves its room and a simulation stops.
func Serve[S, I any](ctx context.Context, game netcode.Game[S, I]) {
	j, err := job.Received()
	switch {
	case err != nil:
		job.Exit(err)
	case os.Getenv(traceVariable) != "":
		job.Exit(followTrace(game, os.Getenv(traceVariable)))
	case j != nil:
		job.Exit(run(ctx, game, *j, thisProgramAgain(ctx), os.Stdout, os.Stderr))
	}
}

// run does a job. Results go to out, and progress that is meant for people to log.
func run[S, I any](ctx context.Context, game netcode.Game[S, I], j job.Job, elsewhere secondProcess, out, log io.Writer) error {
	game = game.WithDefaults()
	if j.Title {
		_, err := io.WriteString(out, "\n"+game.Title) // The game may have printed something itself.
		return err
	}
	if j.Bot == nil { // Joining a room does the same.
		if err := game.CheckArithmetic(); err != nil {
			return err
		}
	}
	p := printer{out: out, log: log, json: j.JSON}
	switch {
	case j.Bot != nil:
		return runBot(ctx, game, *j.Bot, p)
	case j.Sim != nil:
		return runSim(ctx, game, *j.Sim, elsewhere, p)
	default:
		return runVerify(game, *j.Verify, p)
	}
}
