package headless

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/job"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/referee"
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
	case j.Referee != nil:
		go watchMemory(j.Referee.MaxMemory)
		return referee.Answer(game, os.Stdin, out)
	case j.Sim != nil:
		return runSim(ctx, game, *j.Sim, elsewhere, p)
	default:
		return runVerify(game, *j.Verify, p)
	}
}

// watchMemory ends the program once it holds more than so many bytes.
func watchMemory(most uint64) {
	debug.SetMemoryLimit(int64(most / 2))
	used := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(10 * time.Millisecond) {
		if metrics.Read(used); used[0].Value.Uint64()-used[1].Value.Uint64() > most {
			job.Exit(fmt.Errorf("it took over %d MiB of memory", most>>20))
		}
	}
}
