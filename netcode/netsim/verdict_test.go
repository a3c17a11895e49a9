package netsim

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/docket"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// These test that honest matches have their one result. escape_test.go has the losers who try to avoid it.

// secondWins is a short game. The first player is the admin.
func secondWins() netcode.Game[tally, buttons] {
	g := tallyGame(400)
	endingWith(netcode.Result{Winners: netcode.SeatsOf(1)})(&g)
	return g
}

func wonBySecond(t *testing.T, players int) *scene {
	t.Helper()
	return inMatch(t, secondWins(), reference, players)
}

func (s *scene) verdict(limit time.Duration) docket.Verdict {
	s.t.Helper()
	s.within(limit, "the server has a result", func() bool { return len(s.server.verdicts) > 0 })
	return s.server.verdicts[0]
}

// fates returns those of the entrants, in the order of their machines.
func fates(v docket.Verdict) (all []proto.Fate) {
	for _, e := range v.Entrants {
		all = append(all, v.FateOfEntrant(e))
	}
	return all
}

// wantFates waits for the result, and checks that every screen that has one has the same.
func (s *scene) wantFates(limit time.Duration, want ...proto.Fate) docket.Verdict {
	s.t.Helper()
	v := s.verdict(limit)
	if !slices.Equal(fates(v), want) {
		s.t.Fatalf("the fates are %v, and not %v: %+v", fates(v), want, v)
	}
	if v.Agreed {
		s.everyone(15*time.Second, "the screens have it", func(c *client) bool { return c.View().Outcome != nil && says(v.Versions[0].Result, c.View().Outcome) })
	}
	return v
}

// wantResults checks that the server ends up with so many, all agreed and played to the end.
func (s *scene) wantResults(count int) {
	s.t.Helper()
	s.closeDown()
	if len(s.server.verdicts) != count {
		s.t.Errorf("there are %d results of %d matches", len(s.server.verdicts), count)
	}
	for _, v := range s.server.verdicts {
		if !slices.Equal(fates(v), []proto.Fate{proto.Lost, proto.Won}) || v.Versions[0].Frames != 400 {
			s.t.Errorf("got %+v", v)
		}
	}
}

func TestServerHasTheResultThatEveryoneSaw(t *testing.T) {
	s := wonBySecond(t, 3)
	s.join(guest{spectate: true})
	s.within(10*time.Second, "the match ends", s.allIn(ui.Results))
	if v := s.wantFates(time.Second, proto.Lost, proto.Won, proto.Lost); len(v.Versions[0].By) != 3 {
		t.Errorf("the server has %+v", v)
	}
	s.everyone(time.Second, "nothing is kept", func(c *client) bool { return len(c.store) == 0 && c.View().ResultsUnsent == 0 })
}

func TestMatchesPlayedWithoutTheServerEachHaveOneResult(t *testing.T) {
	const matches = 20
	s := wonBySecond(t, 2)
	s.server.crash(s.clients)
	for n := range matches {
		if n > 0 {
			s.do(0, ui.Command{Do: ui.Rematch})
			s.do(1, ui.Command{Do: ui.Rematch})
		}
		s.within(10*time.Second, "the match ends", s.allIn(ui.Results))
	}
	if kept := s.clients[0].View().ResultsUnsent; kept != matches {
		t.Errorf("the player is told of %d unreported matches", kept)
	}
	s.server.start()
	s.within(3*time.Second, "the server has them", func() bool { return len(s.server.verdicts) == matches })
	s.server.crash(s.clients)
	s.server.start()
	s.runFor(time.Minute)
	s.wantResults(matches)
}

func TestResultComesWithALaterVisitOfEitherPlayer(t *testing.T) {
	for visitor := range 2 {
		s := wonBySecond(t, 2)
		s.server.crash(s.clients)
		s.within(10*time.Second, "the match ends", s.allIn(ui.Results))
		for _, c := range s.clients {
			c.leave()
		}
		s.within(3*time.Second, "both have left", func() bool { return len(s.living()) == 0 })
		if s.clients[visitor].View().ResultsUnsent != 1 {
			t.Error("the player was not told")
		}
		s.server.start()
		s.skip(24 * time.Hour)
		s.visit(s.clients[visitor])
		s.wantFates(0, proto.Lost, proto.Won)
		s.wantResults(1)
	}
}

func TestOneWhoStaysReportsForOneWhoLeft(t *testing.T) {
	for leaver := range 2 {
		s := wonBySecond(t, 2)
		s.server.crash(s.clients)
		s.within(10*time.Second, "the match ends", s.allIn(ui.Results))
		s.clients[leaver].kill(true)
		s.server.start()
		s.wantFates(2*time.Second, proto.Lost, proto.Won)
		s.wantResults(1)
	}
}

func TestReloadAroundTheEndChangesNoResult(t *testing.T) {
	for _, reloaders := range [][]int{{0}, {1}, {0, 1}} {
		for frame := 370; frame < 430; frame += 3 {
			s := wonBySecond(t, 2)
			s.runFor(time.Second)
			s.after(time.Duration(frame-int(s.clients[0].Status().Frame))*time.Second/60, func() {
				for _, machine := range reloaders {
					s.reload(s.clients[machine])
				}
			})
			s.runFor(5 * time.Second)
			s.wantFates(5*time.Second, proto.Lost, proto.Won)
			s.wantResults(1)
		}
	}
}

func TestDamageInTheLastFramesChangesNoResult(t *testing.T) {
	for frame := int32(385); frame <= 400; frame += 3 {
		for _, leaves := range []bool{false, true} {
			s := inLobby(t, secondWins(), reference, 1)
			loser := s.reloadAs(0, guest{corruptAt: []int32{frame}})
			s.check(s.gather(guest{}))
			s.begun().act = func(c *client) {
				if _ = c.do(ui.Command{Do: ui.Resume}); leaves && loser.Over() {
					loser.kill(true)
				}
			}
			s.wantFates(20*time.Second, proto.Lost, proto.Won)
		}
	}
}

// reloadAs starts a new life in the lobby.
func (s *scene) reloadAs(machine int, as guest) *client {
	old := s.clients[machine]
	old.kill(true)
	c := s.launch(machine, old.token, old.store, as)
	s.within(10*time.Second, "it is back", s.allIn(ui.Lobby))
	return c
}

func TestVisitorsToADropInMatchSpoilNoResult(t *testing.T) {
	g := innGame(0, 3)
	withoutChoices(&g)
	s := inMatch(t, g, reference, 2)
	for n := range 140 {
		visitor := s.join(guest{})
		s.within(5*time.Second, "the visitor plays", func() bool { return visitor.Status().Seat >= 0 })
		visitor.leave()
		s.within(3*time.Second, "the visitor has left", func() bool { return visitor.dead })
		if n%50 == 0 {
			s.server.crash(s.clients)
			s.server.start()
		}
	}
	s.do(0, ui.Command{Do: ui.Stop, Value: 1})
	s.do(1, ui.Command{Do: ui.Stop, Value: 1})
	if v := s.verdict(5 * time.Second); !v.Agreed || !slices.Equal(v.Versions[0].By, []proto.ID{1, 2}) || slices.Contains(fates(v), proto.Lost) {
		t.Errorf("got %+v", v)
	}
}

func TestMatchThatEveryoneWalksAwayFromIsAbandoned(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 2)
	s.clients[0].kill(true)
	s.clients[1].kill(true)
	s.skip(docket.BreakTime - time.Minute)
	if len(s.server.verdicts) > 0 {
		t.Fatal("it was not kept for them")
	}
	s.skip(2 * time.Minute)
	if v := s.wantFates(0, proto.Stopped, proto.Stopped); !v.Versions[0].Abandoned {
		t.Errorf("got %+v", v)
	}
}

func TestLastResultAndItsReplayAreOfOneMatch(t *testing.T) {
	s := wonBySecond(t, 3)
	s.within(10*time.Second, "the match ends", s.allIn(ui.Results))
	watcher := s.clients[2]
	s.isolate([]int{2}, s.others(2), 25*time.Second)
	s.within(15*time.Second, "two are left", func() bool { return len(s.clients[0].Term().Seats) == 2 })
	s.do(0, ui.Command{Do: ui.Rematch})
	s.do(1, ui.Command{Do: ui.Rematch})
	s.within(30*time.Second, "it is back, and has missed a match", func() bool { return watcher.View().Outcome.Match > 1 })
	if watcher.View().HasReplay || watcher.Replay() != nil {
		t.Error("it offers the replay of the match before")
	}
}

func TestEndingStandsThoughTheServersCopyLacksThoseWhoReachedIt(t *testing.T) {
	for _, refereed := range []bool{false, true} {
		g := openInn(600, 3)
		s := inLobby(t, g, reference, 1)
		if refereed {
			s.server.referee = refereeOf(g)
			s.reloadAs(0, guest{})
		}
		s.begun()
		visitors := []*client{s.dropIn(guest{}), s.dropIn(guest{})}
		s.runFor(time.Second)
		s.server.crash(s.clients)
		s.clients[0].kill(true)
		s.within(5*time.Second, "a visitor is the admin", func() bool { return visitors[0].Status().Admin })
		s.do(1, ui.Command{Do: ui.Stop, Value: 1})
		s.do(2, ui.Command{Do: ui.Stop, Value: 1})
		s.within(5*time.Second, "the match ends", s.allIn(ui.Results))
		seen := visitors[0].View().Outcome

		for _, c := range visitors {
			s.reload(c)
		}
		host := s.reload(s.clients[0])
		s.server.start()
		s.within(5*time.Second, "the host goes on from the copy", func() bool { return host.Term().InMatch() && host.Seated() })
		if host.Term().HasSeatFor(visitors[0].peer.ID) {
			t.Fatal("the copy is too new for this test")
		}
		s.join(guest{})
		s.within(5*time.Second, "the host is told", func() bool { return host.View().Outcome != nil })
		if v := s.verdict(0); !v.Agreed || !says(v.Versions[0].Result, seen) || !says(v.Versions[0].Result, host.View().Outcome) {
			t.Errorf("the visitors saw %+v, the host %+v, and the server has %+v", seen, host.View().Outcome, v)
		}
	}
}
