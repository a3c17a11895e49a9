//go:build !js

package play

import (
	"fmt"
	"os"

	"github.com/hindsight-netplay/hindsight/internal/job"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/wasm/internal/desktop"
	"github.com/hindsight-netplay/hindsight/wasm/internal/stage"
)

func run[S, I any](game netcode.Game[S, I], config stage.Config[S, I]) error {
	return desktop.Run(game, config)
}

// showRefusal tells `hindsight build`, if that is who asks. Otherwise the caller prints the error on the terminal.
func showRefusal(err error) {
	if j, _ := job.Received(); j != nil && j.Title {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(job.Refused)
	}
}
