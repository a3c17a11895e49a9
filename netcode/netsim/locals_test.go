package netsim

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/engine"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// withCompanions seats so many more at a machine.
func (s *scene) withCompanions(machine, count int) *scene {
	s.t.Helper()
	players := s.clients[0].Status().Players + count
	for local := range count {
		s.do(machine, ui.Command{Do: ui.AddLocal, Local: local + 1})
	}
	s.everyone(2*time.Second, "they are seated", func(c *client) bool { return c.Status().Players == players })
	return s
}

func roster(c *client) (text string) {
	for _, m := range c.View().Members {
		text += fmt.Sprintf("%d:%s%v ", m.Seat, m.Name, m.Choices)
	}
	return strings.TrimSpace(text)
}

func (s *scene) wantRoster(want string) {
	s.t.Helper()
	if !s.runUntil(3*time.Second, func() bool { return s.all(func(c *client) bool { return roster(c) == want }) }) {
		s.t.Fatalf("the roster is %q, want %q", roster(s.living()[0]), want)
	}
}

func TestLocalPlayersHaveTheirOwnNamesAndChoices(t *testing.T) {
	g := tallyGame(0)
	g.MaxPlayers = 4
	s := inLobby(t, g, reference, 2).withCompanions(1, 2)
	s.do(1, ui.Command{Do: ui.AddLocal, Local: 2, Text: " player\u200b  1\r\n"})
	s.do(1, ui.Command{Do: ui.Choose, Local: 2, Picks: []int{1}})
	s.wantRoster("0:Player 1[[0]] 1:Player 2[[0]] 2:Player 2 2[[0]] 3:player 1 (2)[[1]]")
	for want, cmd := range map[string]ui.Command{
		"no free seat":         {Do: ui.AddLocal, Local: 3},
		"32 characters":        {Do: ui.AddLocal, Local: 1, Text: strings.Repeat("x", 33)},
		"no such local player": {Do: ui.RemoveLocal},
	} {
		if err := s.clients[1].do(cmd); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v", cmd, err)
		}
	}
	s.do(1, ui.Command{Do: ui.RemoveLocal, Local: 1})
	s.wantRoster("0:Player 1[[0]] 1:Player 2[[0]] 2:player 1 (2)[[1]]")
	s.reload(s.clients[1])
	s.runFor(3 * time.Second)
	s.wantRoster("0:Player 1[[0]] 1:Player 2[[0]] 2:player 1 (2)[[1]]")
}

func TestEachLocalPlayerPlaysTheirOwnSeat(t *testing.T) {
	s := inLobbyWith(t, tallyGame(0), reference, 2, func(int, *rand.Rand) func(*tally, int) buttons {
		return func(_ *tally, seat int) buttons { return buttons{A: uint8(seat + 1)} }
	}).withCompanions(0, 2).begun()
	s.playOn()
	totals := stateOf[tally](s.clients[1]).Totals
	if totals[0] == 0 || totals[2] != 3*totals[0] || totals[3] != 4*totals[0] {
		t.Errorf("the seats have pressed %v", totals)
	}
	if a, b := sceneOf[tally](s.clients[0]), sceneOf[tally](s.clients[1]); a.Local != netcode.SeatsOf(0, 2, 3) || a.Seat != 0 || b.Local != netcode.SeatsOf(1) {
		t.Errorf("the local seats are %b and %b", a.Local, b.Local)
	}
	if peers := s.clients[1].Status().Peers; len(peers) != 1 {
		t.Errorf("the other machine has the links %+v", peers)
	}
	s.do(0, ui.Command{Do: ui.Stop, Value: 1})
	s.do(1, ui.Command{Do: ui.Stop, Value: 1})
	s.within(2*time.Second, "one vote has counted for all three", s.allIn(ui.Results))
}

func TestOneMachineIsEnoughAndItsPlayersReloadTogether(t *testing.T) {
	s := inLobby(t, engine.Game(), reference, 1).withCompanions(0, 1)
	s.do(0, ui.Command{Do: ui.AddLocal, Local: 1, Text: "Bo"})
	s.do(0, ui.Command{Do: ui.Choose, Local: 1, Picks: []int{1}})
	s.runFor(time.Second)
	want := roster(s.clients[0])
	s.reload(s.clients[0])
	s.wantRoster(want)

	s.begun().runFor(2 * time.Second)
	c := s.reload(s.clients[0])
	if s.playOn(); sceneOf[engine.State](c).Local != netcode.SeatsOf(0, 1) || c.Status().Frame < 300 {
		t.Errorf("it came back as %+v", c.Status())
	}
}

func TestManyPlayersAtOneMachineHaveOneVote(t *testing.T) {
	s := inLobby(t, tallyGame(0), reference, 3).withCompanions(0, 3).begun()
	s.isolate([]int{0}, s.others(0), 6*time.Second)
	s.runFor(5 * time.Second)
	if sofa, rest := s.clients[0].Status(), s.clients[1].Status(); sofa.Phase != ui.Paused || rest.Phase != ui.Playing || rest.Players != 2 {
		t.Fatalf("the four are %s, and the two %s with %d players", sofa.Phase, rest.Phase, rest.Players)
	}
	s.everyone(10*time.Second, "all are back", func(c *client) bool { return c.Status().Players == 6 })
	s.playOn()
	if a := stateOf[tally](s.clients[1]).Absences; a[0] == 0 || a != [netcode.MaxPlayers]int32{a[0], 0, 0, a[0], a[0], a[0]} {
		t.Errorf("the seats have missed %v frames", a)
	}
}

// traffic returns the bytes a second that the first of two machines sends the other.
func traffic[I any](t *testing.T, network Network, read reader[uint64, I], companions int) float64 {
	const seconds = 30
	s := inLobbyWith(t, sumGame[I](), network, 2, read).withCompanions(0, companions).begun()
	before := s.path(0, 1).bytes
	s.runFor(seconds * time.Second)
	if stalls := s.clients[1].Stats().Stalls; network.RTT == reference.RTT && stalls > 0 {
		t.Errorf("%d companions cost %d stalls", companions, stalls)
	}
	return float64(s.path(0, 1).bytes-before) / seconds
}

func TestTwoLocalPlayersCostLittleMoreTrafficThanOne(t *testing.T) {
	for _, network := range []Network{reference, {RTT: reference.RTT, Loss: 0.05}, {RTT: 250 * time.Millisecond}} {
		for name, bytes := range map[string]func(companions int) float64{
			"buttons": func(n int) float64 { return traffic(t, network, mash[uint64, buttons], n) },
			"a mouse": func(n int) float64 { return traffic(t, network, analog[uint64, mouse], n) },
		} {
			one, two := bytes(0), bytes(1)
			if t.Logf("%s at %v, loss %g: %.0f and %.0f B/s, %.2f times", name, network.RTT, network.Loss, one, two, two/one); two >= 1.3*one {
				t.Fail()
			}
		}
	}
}

// A packet has every frame that is not acknowledged, so a round trip's worth must fit in one.
func TestInputThatOutgrowsTheLinesSlowsTheMatchAndKeepsEveryone(t *testing.T) {
	t.Parallel()
	type widest = [netcode.MaxInputBytes]byte
	for _, row := range []struct {
		line                 Network
		machines, companions int
		fits                 bool
	}{
		{Network{RTT: 150 * time.Millisecond}, 4, 1, true},
		{Network{RTT: 237 * time.Millisecond}, 4, 1, false},
		{Network{RTT: 300 * time.Millisecond}, 4, 1, false},
		{Network{RTT: 200 * time.Millisecond, Loss: 0.06}, 7, 0, false},
		{Network{RTT: 200 * time.Millisecond, Loss: 0.06, Bandwidth: 125_000}, 7, 0, false},
		{Network{RTT: 190 * time.Millisecond, Loss: 0.06, Bandwidth: 125_000}, 7, 0, false},
		{Network{RTT: 240 * time.Millisecond, Loss: 0.09, Burst: 2, Bandwidth: 125_000}, 8, 0, false},
		{Network{RTT: 100 * time.Millisecond, Bandwidth: 62_000}, 8, 0, false},
	} {
		s := inLobbyWith(t, sumGame[widest](), row.line, row.machines, noise[uint64, widest]).withCompanions(3, row.companions).begun()
		c, first, told := s.clients[0], s.clients[0].Term().Stamp, false
		for range 30 {
			s.runFor(time.Second)
			told = told || strings.Contains(c.View().Warning, "more than the connections can carry")
		}
		status := c.Status()
		speed := float64(status.Frame) / (32 * 60)
		t.Logf("%+v: speed %.2f", row, speed)
		if c.Term().Stamp != first {
			t.Errorf("%+v: not all stayed: %v", row, c.View().Notices)
		}
		if row.fits && status.Stalls > 0 || speed < 0.9 && !told || speed < 0.2 {
			t.Errorf("%+v: speed %.2f, %d stalls, told why: %t", row, speed, status.Stalls, told)
		}
	}
}
