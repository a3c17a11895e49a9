// Command checksums plays a replay of Perihelion, and prints its target and then
// a line for every frame. Its test builds it for several processors, and compares
// what they print.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"

	"github.com/hindsight-netplay/hindsight/engine"
	"github.com/hindsight-netplay/hindsight/netcode"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: checksums REPLAY")
	}
	data, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	out := bufio.NewWriter(os.Stdout)
	fmt.Fprintln(out, runtime.GOARCH)
	if err := errors.Join(trace(out, data), out.Flush()); err != nil {
		log.Fatal(err)
	}
}

// trace prints each frame's checksum, and what the computer would press in each
// seat. It fails if the match strays from the checksums that were recorded.
func trace(out io.Writer, data []byte) error {
	game := engine.Game()
	replay, err := netcode.OpenReplay(game, data)
	if err != nil {
		return err
	}
	inputs := make([]any, len(replay.Setup().Players))
	for frame := range replay.End() + 1 {
		if err := replay.Seek(frame); err != nil {
			return err
		}
		for seat := range inputs {
			inputs[seat] = game.Computer(replay.State(), seat)
		}
		if _, err := fmt.Fprintln(out, frame, replay.Checksum(), inputs); err != nil {
			return err
		}
	}
	return nil
}
