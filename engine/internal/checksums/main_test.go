package main

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/engine"
	"github.com/hindsight-netplay/hindsight/engine/internal/rules"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/netsim"
)

var record = flag.Bool("record", false, "record the match again, after a change of rules")

const recording = "testdata/eight-players.replay"

func TestSameChecksumsOnEveryTarget(t *testing.T) {
	if *record {
		recordMatch(t)
	}
	data, err := os.ReadFile(recording)
	testenv.Check(t, err)
	var here strings.Builder
	if err := trace(&here, data); err != nil {
		t.Fatalf("%v\nIf the rules were meant to change, raise the game's ID and run this test with -record.", err)
	}
	replay, err := netcode.OpenReplay(engine.Game(), data)
	testenv.Check(t, err)
	testenv.Check(t, replay.Verify())
	if _, over := replay.Result(); !over || len(replay.Names()) != netcode.MaxPlayers || !rules.Open((*rules.Sealed)(replay.State())).SuddenDeath() {
		t.Fatalf("the recording (%d frames, over: %v) is not a whole match of eight that reaches sudden death", replay.End(), over)
	}

	for name, target := range map[string]struct{ os, arch, level, emulator string }{
		"amd64":    {"linux", "amd64", "v1", "qemu-x86_64-static"},
		"amd64 v3": {"linux", "amd64", "v3", "qemu-x86_64-static"},
		"arm64":    {"linux", "arm64", "", "qemu-aarch64-static"},
		"wasm":     {"js", "wasm", "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			run := exec.Command("go", "run")
			switch {
			case target.os == "js":
				testenv.Need(t, "node", "install Node.js")
				root, err := exec.Command("go", "env", "GOROOT").Output()
				testenv.Check(t, err)
				run.Args = append(run.Args, "-exec", "'"+filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "go_js_wasm_exec")+"'")
			case target.os != runtime.GOOS || target.arch != runtime.GOARCH:
				run.Args = append(run.Args, "-exec", testenv.Need(t, target.emulator, "install qemu-user-static"))
			}
			run.Args = append(run.Args, ".", recording)
			run.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+target.os, "GOARCH="+target.arch, "GOAMD64="+target.level)
			var problems strings.Builder
			run.Stderr = &problems
			out, err := run.Output()
			if strings.Contains(problems.String(), "v3 microarchitecture") {
				testenv.Missing(t, "a processor with AVX2 and FMA", "run the tests on a newer one")
			}
			if err != nil {
				t.Fatalf("%v\n%s", err, problems.String())
			}
			compare(t, string(out), target.arch+"\n"+here.String())
		})
	}
}

func compare(t *testing.T, got, want string) {
	t.Helper()
	for line := range strings.Lines(want) {
		if !strings.HasPrefix(got, line) {
			other, _, _ := strings.Cut(got, "\n")
			t.Fatalf("the target printed\n%s\nand not\n%s", other, line)
		}
		got = got[len(line):]
	}
}

// recordMatch plays in a simulated room, with long fleets and every kind of piece.
func recordMatch(t *testing.T) {
	game := engine.Game()
	game.Lobby.Settings[0].Default = 1 // sudden death after a minute
	game.Lobby.Choices[0].Default = []int{3, 2, 1, 0}
	table := game.Lobby.Table
	for i, kind := range table.Deck.Kinds {
		table.Layout = append(table.Layout, netcode.Piece{Kind: kind, X: 150 + 1100*(i%2), Y: 60 + 180*i})
	}
	report, err := netsim.Run(game, netsim.Config{
		Players: netcode.MaxPlayers, Frames: 120 * game.TickRate, Seed: 5, Computer: true,
		Network: netsim.Network{RTT: 100 * time.Millisecond, Loss: 0.05},
	})
	testenv.Check(t, err)
	if !report.Agreed {
		t.Fatal("the players did not agree")
	}
	testenv.Check(t, os.WriteFile(recording, report.Replay, 0o644))
}
