package headless

import (
	"io"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/job"
	"github.com/hindsight-netplay/hindsight/netcode"
)

func TestSimNamesTheGamesFault(t *testing.T) {
	type State struct{ Laps [8]int32 }
	type game = netcode.Game[State, bool]
	var calls int32
	for want, spoil := range map[string]func(*game){
		"State.Laps[0]": func(g *game) {
			g.Step = func(s *State, _ *netcode.Frame[bool]) { calls++; s.Laps[0] = calls }
		},
		"index out of range [8]": func(g *game) {
			g.Step = func(s *State, f *netcode.Frame[bool]) { s.Laps[f.Number/20]++ }
		},
		"State.Laps[1] is 1, but 0 after Encode and Decode": func(g *game) {
			g.Step = func(s *State, _ *netcode.Frame[bool]) { s.Laps[1]++ }
			g.Encode = func(buf []byte, _ *State) []byte { return buf }
			g.Decode = func(_ []byte, s *State) error { *s = State{}; return nil }
		},
		"Start changes Setup.Players[0].Name": func(g *game) {
			g.Start = func(setup netcode.Setup) State { setup.Players[0].Name = "Hare"; return State{} }
		},
		"panicked as it started": func(g *game) {
			g.Start = func(setup netcode.Setup) State { return State{[8]int32{int32(setup.Settings[0])}} }
		},
	} {
		g := game{ID: "laps/1", Start: func(netcode.Setup) State { return State{} }, Step: func(*State, *netcode.Frame[bool]) {}}
		spoil(&g)
		err := run(t.Context(), g, job.Job{Sim: &job.Sim{Players: 2, Frames: 300}}, nil, io.Discard, io.Discard)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want one line with %q", err, want)
		}
	}
}
