package headless

import (
	"io"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/job"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/peer"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/signal"
)

func TestStoppedMatchIsNoDraw(t *testing.T) {
	endless := netcode.Game[int32, bool]{
		ID: "endless/1", MaxPlayers: 1,
		Start: func(netcode.Setup) int32 { return 0 },
		Step:  func(frames *int32, _ *netcode.Frame[bool]) { *frames++ },
	}
	signalling, err := signal.New(signal.Config{})
	testenv.Check(t, err)
	defer signalling.Close()
	server := httptest.NewServer(signalling)
	defer server.Close()
	room, err := peer.Join(t.Context(), endless, server.URL, nil, peer.Options{NoWebRTC: true})
	testenv.Check(t, err)
	defer room.Leave()
	reach := func(phase ui.Phase) {
		testenv.Eventually(t, string(phase), func() bool { return room.Status().Phase == phase })
	}
	reach(ui.Lobby)
	testenv.Check(t, room.Do(ui.Command{Do: ui.Ready}))
	reach(ui.Playing)
	testenv.Check(t, room.Do(ui.Command{Do: ui.Stop, Value: 1}))
	reach(ui.Results)
	file := filepath.Join(t.TempDir(), "stopped.replay")
	testenv.Check(t, os.WriteFile(file, room.Replay(), 0o600))

	for want, json := range map[string]bool{"agreed to stop": false, `"finished":true,"stopped":true,"forfeit":false,"winners":[]`: true} {
		var out strings.Builder
		testenv.Check(t, run(t.Context(), endless, job.Job{Verify: &job.Verify{File: file}, JSON: json}, nil, &out, io.Discard))
		if !strings.Contains(out.String(), want) {
			t.Errorf("%q lacks %q", &out, want)
		}
	}
}

func TestVerifySaysWhatItDidNotCheck(t *testing.T) {
	v := verdict{Game: "g/1", First: 90, Frames: 300, Finished: true, Forfeit: true, Winners: []string{"Ann"}, Loads: []netcode.ReplayLoad{{Frame: 90}, {From: 200, Frame: 200}}}
	for _, want := range []string{"Played frames 90 to 300", "frames 0 to 90 are missing", "loaded at frame 200", "result is not verified", `Won by "Ann", as the others forfeited`} {
		if !strings.Contains(v.String(), want) {
			t.Errorf("%q lacks %q", v, want)
		}
	}
}
