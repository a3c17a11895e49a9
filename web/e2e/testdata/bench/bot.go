//go:build !js

package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"os"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/peer"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

var spectate = flag.Bool("spectate", false, "watch without taking a seat")

func arguments() (workload string, seed uint64) {
	flag.StringVar(&workload, "workload", "", "buttons, drop-in, analog or large")
	flag.Uint64Var(&seed, "seed", 0, "picks the inputs")
	flag.Parse()
	return workload, seed
}

// run joins the room that the last argument links to. It answers each ui.Command on
// standard input with its status, so a benchmark knows when that was read, which
// `hindsight bot` does not tell. An empty command only asks.
func run[S, I any](game netcode.Game[S, I], read func() I) error {
	room, err := peer.Join(context.Background(), game, flag.Arg(0), func(*S, int) I { return read() }, peer.Options{Spectate: *spectate})
	if err != nil {
		return err
	}
	defer room.Close()
	for in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout); ; {
		var command ui.Command
		if err := in.Decode(&command); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if command.Do != "" {
			if err := room.Do(command); err != nil {
				return err
			}
		}
		if err := out.Encode(room.Status()); err != nil {
			return err
		}
	}
}
