package netsim

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/internal/room/trace"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

func TestTraceTellsWhatHappenedAndNothingPrivate(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 3)
	guest := s.clients[1]
	s.do(1, ui.Command{Do: ui.Say, Text: "my secret"})
	guest.Corrupt(guest.now())
	s.runFor(2 * time.Second)
	s.isolate([]int{1}, []int{2}, 2*time.Second)
	s.runFor(3 * time.Second)
	s.clients[0].kill(true)
	s.runFor(3 * time.Second)
	s.do(2, ui.Command{Do: ui.PauseMatch})
	s.runFor(time.Second)

	lines := strings.Join(guest.Trace(), "\n")
	story := []string{
		"server: online as member 2", "member 1: following it", "role: candidate", "role: player", "lobby, members 1 2",
		"installed at frame 0, playing", "match: damaged", `repair: voted \w+ for frame \d+ \(mended true`,
		"member 3: route through the server", "member 3: route direct", "role: voter", `of admin 2: .* members 1\(away\) 2 3`, `paused \(paused\)`,
	}
	if !regexp.MustCompile("(?s)" + strings.Join(story, ".*")).MatchString(lines) {
		t.Errorf("the trace does not tell %q:\n%s", story, lines)
	}
	for _, private := range []string{"my secret", "Player ", guest.token, roomCode, fmt.Sprint(guest.peer.Life)} {
		if strings.Contains(lines, private) {
			t.Errorf("the trace has %q:\n%s", private, lines)
		}
	}
}

func TestTraceKeepsOnlyItsLatestLines(t *testing.T) {
	g := tallyGame(0)
	g.MinPlayers = 1
	s := inMatch(t, g, Network{}, 1)
	for range trace.Kept / 4 {
		s.do(0, ui.Command{Do: ui.Resync})
		s.runFor(200 * time.Millisecond)
	}
	if lines := s.clients[0].Trace(); len(lines) != trace.Kept || strings.HasPrefix(lines[0], "1 ") {
		t.Errorf("it has %d lines, from %q", len(lines), lines[0])
	}
}
