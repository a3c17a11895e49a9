package headless

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"

	"github.com/hindsight-netplay/hindsight/netcode"
)

const (
	jobVariable = "HINDSIGHT_JOB"
	jobVersion  = "1:"
)

var errOtherVersion = errors.New("the game is built on an older Hindsight than this command, and can't do all that was asked: update it in the game's go.mod")

// Variable returns the entry for a program's environment that hands it the job.
func (j Job) Variable() (string, error) {
	data, err := json.Marshal(j)
	return jobVariable + "=" + jobVersion + string(data), err
}

// parseJob refuses a flag that this release does not know, rather than ignore it.
func parseJob(text string) (job Job, err error) {
	data, ok := strings.CutPrefix(text, jobVersion)
	decoder := json.NewDecoder(strings.NewReader(data))
	decoder.DisallowUnknownFields()
	if !ok || decoder.Decode(&job) != nil {
		return Job{}, errOtherVersion
	}
	return job, nil
}

// ServeCommand returns at once, unless this process was handed a job. Then it
// does the job and exits, as the command would.
func ServeCommand[S, I any](ctx context.Context, game netcode.Game[S, I]) {
	text, ok := os.LookupEnv(jobVariable)
	if !ok {
		return
	}
	job, err := parseJob(text)
	if err == nil {
		err = Run(ctx, game, job, os.Stdout, os.Stderr)
	}
	Exit(err)
}
