package headless

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hindsight-netplay/hindsight/netcode"
)

// traceVariable makes a process the second one of a simulation. It names a file with a trace, which
// the process overwrites with its answer.
const traceVariable = "HINDSIGHT_TRACE"

// A secondProcess is a [netcode.SyncOptions.Elsewhere].
type secondProcess func(trace []byte) ([]byte, error)

// thisProgramAgain runs it as it was run, so that it comes to Serve by the same way.
func thisProgramAgain(ctx context.Context) secondProcess {
	return func(trace []byte) ([]byte, error) {
		program, err := os.Executable()
		if err != nil {
			return nil, err
		}
		dir, err := os.MkdirTemp("", "hindsight-sim")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
		file := filepath.Join(dir, "trace")
		if err := os.WriteFile(file, trace, 0o600); err != nil {
			return nil, err
		}
		cmd := exec.CommandContext(ctx, program, os.Args[1:]...)
		cmd.Env = append(os.Environ(), traceVariable+"="+file)
		if _, err := cmd.Output(); err != nil {
			if failed, ok := errors.AsType[*exec.ExitError](err); ok {
				err = fmt.Errorf("%w: %s", err, strings.TrimSpace(string(failed.Stderr)))
			}
			return nil, err
		}
		return os.ReadFile(file)
	}
}

func followTrace[S, I any](game netcode.Game[S, I], file string) error {
	data, err := os.ReadFile(file)
	if err == nil {
		data, err = netcode.FollowTrace(game, data)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o600)
}
