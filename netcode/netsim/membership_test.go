package netsim

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

func TestVanishingFreezesTheRestForUnderTwoSeconds(t *testing.T) {
	for _, test := range []struct {
		name       string
		players    int
		victims    []int
		hangUp     bool
		serverDown bool
	}{
		{name: "a guest", players: 3, victims: []int{2}},
		{name: "the admin", players: 3, victims: []int{0}},
		{name: "the admin, with no server", players: 3, victims: []int{0}, serverDown: true},
		{name: "half, by the server's grant", players: 4, victims: []int{0, 3}},
		{name: "most, seen to go", players: 5, victims: []int{0, 1, 2}, hangUp: true},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := inMatch(t, tallyGame(0), reference, test.players)
			if test.serverDown {
				s.server.crash(s.lives)
			}
			for _, machine := range test.victims {
				s.clients[machine].kill(test.hangUp)
			}
			heir := s.living()[0]
			if freeze := s.longestFreeze(s.living()[1], 5*time.Second); freeze > 2*time.Second {
				t.Errorf("the match froze for %v", freeze)
			}
			s.playOn()
			if status := heir.Status(); !status.Admin || status.Players != len(s.living()) || noticed(heir, "left") != len(test.victims) {
				t.Errorf("the lowest seat has %+v and %v", status, heir.View().Notices)
			}
		})
	}
}

func TestInterruptedShowsWithinASecond(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 3)
	s.clients[2].kill(false)
	s.everyone(time.Second, "the player shows as interrupted", func(c *client) bool { return c.View().Members[2].Interrupted })
}

func TestSecondLossDuringTheBallot(t *testing.T) {
	for after := 1300 * time.Millisecond; after < 1700*time.Millisecond; after += 25 * time.Millisecond {
		s := inMatch(t, tallyGame(0), reference, 5)
		s.clients[4].kill(false)
		s.after(after, func() { s.clients[0].kill(false) })
		s.runFor(5 * time.Second)
		s.playOn()
	}
}

// The leaver's last inputs reach only one survivor, who confirms frames with them. The
// other, whether admin or guest, gets them forwarded and keeps its seat.
func TestSurvivorsKeepTheMostThatAnyConfirmed(t *testing.T) {
	for _, fromTheStart := range []bool{false, true} {
		for deprived := range 2 {
			s := inLobby(t, tallyGame(0), reference, 3)
			if fromTheStart {
				for machine := range 3 {
					s.do(machine, ui.Command{Do: ui.Ready})
				}
				for s.clients[2].Phase() != ui.Playing {
					s.advance(time.Millisecond)
				}
			} else {
				s.check(s.start())
				s.runFor(time.Second)
			}
			s.cut(2, deprived, time.Hour)
			s.runFor(200 * time.Millisecond)
			s.clients[2].kill(false)
			s.runFor(500 * time.Millisecond)
			ahead, behind := s.clients[1-deprived].Status().Confirmed, s.clients[deprived].Status().Confirmed
			s.runFor(2 * time.Second)
			s.playOn()
			absences := stateOf[tally](s.clients[0]).Absences
			if left := s.clients[0].Status().Frame - netcode.Tick(absences[2]); ahead <= behind || left < ahead {
				t.Errorf("machine %d had confirmed %d frames and the other %d, and the leaver is absent from %d", deprived, behind, ahead, left)
			}
			if other := s.clients[1-deprived]; noticed(other, "left") != 1 {
				t.Errorf("machine %d was told %v", other.machine, other.View().Notices)
			}
		}
	}
}

func TestGracefulLeaveNeedsNoServerAndNoFreeze(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 4)
	s.server.crash(s.lives)
	for _, c := range s.clients[:2] {
		c.Leave(c.now())
	}
	if freeze := s.longestFreeze(s.clients[3], 3*time.Second); freeze > 500*time.Millisecond {
		t.Errorf("the match froze for %v", freeze)
	}
	s.playOn()
}

func TestLastPlayerWaitsWithACountdown(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 2)
	s.clients[0].kill(true)
	s.runFor(10 * time.Second)
	last := s.clients[1]
	if pause := last.View().Pause; pause == nil || pause.Seconds < 50 || pause.Seconds > 52 || pause.CanResume {
		t.Fatalf("the pause is %+v", pause)
	}
	s.within(time.Minute, "the wait ends", s.allIn(ui.Results))
	if verdict := last.View().Verdict; verdict != "You win by forfeit" {
		t.Errorf("the verdict is %q", verdict)
	}
}

func TestRejoinGetsTheSameSeat(t *testing.T) {
	for _, players := range []int{2, 4} {
		for _, machine := range []int{0, 1} {
			for _, away := range []time.Duration{0, 5 * time.Second} {
				s := inMatch(t, tallyGame(0), reference, players)
				s.clients[machine].kill(away == 0)
				s.runFor(away)
				c := s.reload(s.clients[machine])
				s.within(3*time.Second, "it plays again", func() bool { return c.Phase() == ui.Playing && c.Status().Seat == machine })
				s.playOn()
			}
		}
	}
}

func TestEveryoneReloadsAtOnce(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 3)
	s.runFor(20 * time.Second)
	frame := s.clients[0].Status().Confirmed
	for _, c := range s.living() {
		s.reload(c)
	}
	s.everyone(4*time.Second, "all play again", func(c *client) bool { return c.Phase() == ui.Playing && c.Status().Seat == c.machine })
	if lost := frame - s.clients[0].Status().Confirmed; lost > 4*60 {
		t.Errorf("the match went back by %d frames", lost)
	}
	s.playOn()
}

func TestServerRestartCostsNoFrame(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 3)
	before := s.clients[1].Status()
	s.server.crash(s.lives)
	s.runFor(10 * time.Second)
	s.server.start()
	late := s.join(guest{})
	s.runFor(10 * time.Second)
	if after := s.clients[1].Status(); after.Stalls != before.Stalls || after.Frame-before.Frame < 1195 || late.Phase() != ui.Playing {
		t.Errorf("%d stalls and %d frames in 20 s, and the invite leads to %s", after.Stalls-before.Stalls, after.Frame-before.Frame, late.Phase())
	}
}

func TestPartitionYieldsOneResult(t *testing.T) {
	for _, test := range []struct {
		players        int
		side, finishes []int
	}{
		{3, []int{0, Server}, []int{1, 2}},
		{4, []int{2, 3, Server}, []int{2, 3}},
		{5, []int{0, 1, Server}, []int{2, 3, 4}},
		{4, []int{0, 1}, []int{2, 3}},
	} {
		s := inMatch(t, tallyGame(600), reference, test.players)
		s.isolate(test.side, s.others(test.side...), 30*time.Second)
		s.runFor(29 * time.Second)
		for _, c := range s.clients {
			if want := map[bool]ui.Phase{true: ui.Results, false: ui.Paused}[slices.Contains(test.finishes, c.machine)]; c.Phase() != want {
				t.Fatal(s.stuck("with a partition, a side is not where it should be"))
			}
		}
		result := *s.clients[test.finishes[0]].View().Outcome
		s.everyone(15*time.Second, "the room is whole again", func(c *client) bool {
			outcome := c.View().Outcome
			return c.Status().Players == test.players && outcome != nil && outcome.Checksum == result.Checksum
		})
	}
}

// The server takes a match that it has not heard of for a minute for dead.
func TestMatchOutlastsALongLossOfTheServer(t *testing.T) {
	for _, players := range []int{2, 3} {
		s := inMatch(t, tallyGame(0), reference, players)
		s.isolate([]int{0, 1}, []int{2, Server}, 70*time.Second)
		if players == 2 {
			s.join(guest{})
		}
		s.runFor(80 * time.Second)
		if s.playOn(); s.clients[2].Status().Frame < 80*60 {
			t.Errorf("%d players: the third is on frame %d of another match", players, s.clients[2].Status().Frame)
		}
	}
}

func TestLastPlayerGivesUpEvenWithoutTheServer(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 2)
	s.server.crash(s.lives)
	s.clients[0].kill(false)
	s.within(65*time.Second, "the match is given up", s.allIn(ui.Lobby))
}

func TestThirdPlayerForwardsBetweenLinkAndRelay(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 3)
	s.isolate([]int{2}, []int{0, 1}, time.Hour)
	s.runFor(8 * time.Second)
	s.isolate([]int{1}, []int{Server}, time.Hour)
	s.runFor(20 * time.Second)
	if s.playOn(); s.clients[0].Status().Players != 3 {
		t.Error("someone was dropped")
	}
}

func TestResultsShowTheSeatThatWasPlayed(t *testing.T) {
	s := inMatch(t, tallyGame(400), reference, 2)
	s.do(0, ui.Command{Do: ui.Swap, Value: 1})
	s.do(1, ui.Command{Do: ui.Swap, Value: 0})
	s.join(guest{})
	s.within(20*time.Second, "the match ends", s.allIn(ui.Results))
	s.runFor(2 * time.Second)
	for machine, want := range []int{1, 0, -1} {
		if got := sceneOf[tally](s.clients[machine]).Seat; got != want {
			t.Errorf("machine %d draws seat %d as its own, want %d", machine, got, want)
		}
	}
}

func TestSpectatorInheritsAnAbandonedRoom(t *testing.T) {
	game := tallyGame(400)
	game.MaxPlayers = 2
	s := inMatch(t, game, reference, 2)
	s.join(guest{})
	s.within(20*time.Second, "the match ends", s.allIn(ui.Results))
	s.clients[0].kill(true)
	s.clients[1].kill(true)
	s.within(10*time.Second, "it has a lobby", s.allIn(ui.Lobby))
}

func TestSpectators(t *testing.T) {
	s := inMatch(t, tallyGame(1500), reference, 2)
	stalls := s.clients[0].Stats().Stalls + s.clients[1].Stats().Stalls
	late := s.join(guest{})
	for range 31 {
		s.join(guest{spectate: true})
	}
	s.everyone(3*time.Second, "all watch", func(c *client) bool { return c.Phase() == ui.Playing && (c.machine < 2) == (c.Status().Seat >= 0) })
	s.playOn()
	s.within(30*time.Second, "all see the result", s.allIn(ui.Results))
	if got := s.clients[0].Stats().Stalls + s.clients[1].Stats().Stalls; got != stalls {
		t.Errorf("the players stalled %d times", got-stalls)
	}
	s.do(5, ui.Command{Do: ui.Sit})
	s.runFor(2 * time.Second)
	if players := s.clients[0].Status().Players; late.Status().Seat < 0 || s.clients[5].Status().Seat < 0 || players != 4 {
		t.Errorf("the next lobby has %d players", players)
	}
}

func TestSpectatorKeepsItsReplayAcrossAChangeOfAdmin(t *testing.T) {
	for wait := time.Duration(0); wait < 2*time.Second; wait += 100 * time.Millisecond {
		s := inMatch(t, tallyGame(0), reference, 3)
		watcher := s.join(guest{spectate: true})
		s.runFor(3*time.Second + wait)
		s.clients[0].Leave(s.clients[0].now())
		s.runFor(3 * time.Second)
		s.playOn()
		replay, err := netcode.OpenReplay(tallyGame(0), watcher.Replay())
		if s.check(err); replay.First() > 180 {
			t.Errorf("the replay starts at frame %d", replay.First())
		}
	}
}

func TestFullLobbyMakesASpectator(t *testing.T) {
	game := tallyGame(0)
	game.MaxPlayers = 2
	s := inLobby(t, game, reference, 3)
	s.do(1, ui.Command{Do: ui.Set, Value: 2})
	s.sameLobby()
	if seat := s.clients[2].Status().Seat; seat != -1 {
		t.Fatalf("the third has seat %d", seat)
	}
	s.check(s.start())
	s.playOn()
}

func TestStuckSpectatorHarmsNobody(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 2)
	watcher := s.join(guest{spectate: true})
	s.playOn()
	stalls := s.clients[0].Stats().Stalls
	s.cut(watcher.machine, 0, time.Minute)
	s.cut(watcher.machine, Server, time.Minute)
	s.runFor(30 * time.Second)
	sent := s.path(0, watcher.machine).bytes
	s.runFor(30 * time.Second)
	if more := s.path(0, watcher.machine).bytes - sent; more > 10_000 || s.clients[0].Stats().Stalls != stalls {
		t.Errorf("the admin sent it %d more bytes, and stalled %d times", more, s.clients[0].Stats().Stalls-stalls)
	}
	s.runFor(5 * time.Second)
	s.playOn()
}

func TestPauseAndResumeByAnyPlayer(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 3)
	s.do(2, ui.Command{Do: ui.PauseMatch})
	s.within(time.Second, "all pause", s.allIn(ui.Paused))
	s.runFor(5 * time.Second)
	frame := s.clients[0].Status().Frame
	for _, c := range s.clients {
		if pause := c.View().Pause; c.Status().Frame != frame || *pause != (ui.Pause{Text: "Player 3 paused the match.", CanResume: true}) {
			t.Errorf("machine %d is on frame %d, not %d, with %+v", c.machine, c.Status().Frame, frame, pause)
		}
	}
	s.do(1, ui.Command{Do: ui.Resume})
	s.runFor(time.Second)
	if pause := s.clients[2].View().Pause; pause == nil || pause.Seconds != 3 || s.clients[2].Status().Frame != frame {
		t.Errorf("there is no countdown: %+v", pause)
	}
	s.playOn()
}

func TestStoppingNeedsEveryone(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 3)
	s.do(0, ui.Command{Do: ui.Stop, Value: 1})
	s.do(1, ui.Command{Do: ui.Stop, Value: 1})
	s.playOn()
	if !s.clients[2].View().Members[1].WantsStop {
		t.Error("the last player is not shown who wants to stop")
	}
	s.do(2, ui.Command{Do: ui.Stop, Value: 1})
	s.within(2*time.Second, "the match stops", s.allIn(ui.Results))
	for _, c := range s.clients {
		if !c.View().Outcome.Stopped || c.Status().Frame != s.clients[0].Status().Frame {
			t.Errorf("machine %d stopped on frame %d with %+v", c.machine, c.Status().Frame, c.View().Outcome)
		}
		replay, err := netcode.OpenReplay(tallyGame(0), c.Replay())
		s.check(err)
		before := replay.Stopped()
		if s.check(replay.Verify()); before || !replay.Stopped() {
			t.Errorf("the replay of machine %d does not end by a stop", c.machine)
		}
	}
}

func TestRequestsToStopAndSwapCanBeTakenBack(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 2)
	for _, cmd := range []ui.Command{{Do: ui.Stop, Value: 1}, {Do: ui.Swap, Value: 1}, {Do: ui.Stop}, {Do: ui.Swap, Value: -1}} {
		s.do(0, cmd)
		s.runFor(time.Second)
	}
	s.do(1, ui.Command{Do: ui.Stop, Value: 1})
	s.do(1, ui.Command{Do: ui.Swap, Value: 0})
	if s.playOn(); s.clients[0].Status().Seat != 0 {
		t.Error("the players swapped")
	}
}

func TestSwapOutlastsARejoin(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 3)
	s.do(0, ui.Command{Do: ui.Swap, Value: 2})
	s.runFor(time.Second)
	if s.clients[0].Status().Seat != 0 || s.clients[2].View().Members[0].WantsSeat != 2 {
		t.Fatal("a swap must be offered, and wait for the other player")
	}
	s.do(2, ui.Command{Do: ui.Swap, Value: 0})
	s.runFor(time.Second)
	s.reload(s.clients[2])
	s.runFor(3 * time.Second)
	s.playOn()
	for machine, seat := range []int{2, 1, 0} {
		if got := s.clients[machine].Status().Seat; got != seat {
			t.Errorf("machine %d has seat %d, want %d", machine, got, seat)
		}
	}
	if absences := stateOf[tally](s.clients[1]).Absences; absences[0] == 0 || absences[2] != 0 {
		t.Errorf("the reload must leave the new seat empty: %v", absences)
	}
}
