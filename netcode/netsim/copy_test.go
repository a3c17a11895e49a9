package netsim

import (
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// These test who may take a match back to the server's copy, and what comes of it.

func TestWhoHasReachedTheEndDoesNotPlayOnFromTheCopy(t *testing.T) {
	g := openInn(300, 2)
	s := inLobby(t, g, Network{RTT: 240 * time.Millisecond}, 2)
	s.server.referee = refereeOf(g)
	admin, other := s.reloadAs(0, guest{}), s.reloadAs(1, guest{})
	s.begun()
	s.within(5*time.Second, "the end is near", func() bool { return admin.Stats().Confirmed > 280 })
	admin.socket.up.closed = true
	s.within(2*time.Second, "the admin finishes", func() bool { return admin.Phase() == ui.Results })
	seen := admin.View().Outcome
	if other.Phase() == ui.Results {
		t.Fatal("the other has heard of it too soon for this test")
	}
	s.reload(admin)
	other = s.reload(other)
	s.runFor(150 * time.Millisecond) // The admin joins, and is cut off before it can deliver its result.
	s.isolate([]int{0}, []int{1, Server}, 10*time.Second)
	s.within(3*time.Minute, "the other has a result", func() bool { return other.View().Outcome != nil })
	if v := s.verdict(time.Minute); !says(v.Versions[0].Result, seen) || !says(v.Versions[0].Result, other.View().Outcome) {
		t.Errorf("the admin saw %+v, the other %+v, and the server has %+v", seen, other.View().Outcome, v)
	}
}

func TestWhoGoesOnFromTheCopyWinsNothingBeforeTheServerAnswers(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 2)
	s.runFor(2 * time.Second)
	s.clients[1].kill(true)
	c := s.reload(s.clients[0])
	s.within(5*time.Second, "it goes on from the copy", c.Seated)
	s.server.crash(s.clients)
	for _, cmd := range []ui.Command{{Do: ui.PauseMatch}, {Do: ui.Resume}} {
		s.do(0, cmd)
		s.runFor(6 * time.Second)
	}
	s.do(0, ui.Command{Do: ui.Stop, Value: 1})
	if s.runFor(5 * time.Second); c.View().Outcome != nil {
		t.Fatalf("it has %+v, which the server would not wait for", c.View().Outcome)
	}
	s.server.start()
	s.wantFates(2*time.Minute, proto.Won, proto.Lost)
}

// restartWithTheFirstAlone starts the server, and reloads the first machine. The server sees the others
// come back and close their tabs, before they have delivered anything.
func (s *scene) restartWithTheFirstAlone() *client {
	s.clients[0].kill(true)
	s.server.start()
	for _, old := range s.clients[1:] {
		old.kill(true)
		c := s.launch(old.machine, old.token, store{}, guest{})
		s.runFor(s.RTT * 3 / 4)
		c.kill(true)
	}
	return s.reload(s.clients[0])
}

func TestWhoKnowsOfTheEndDoesNotPlayOnFromTheCopy(t *testing.T) {
	for name, learn := range map[string]func(*scene){
		"it has sat out":  func(s *scene) { s.clients[0].stutter(time.Second/2, 15*time.Second) },
		"it has conceded": func(s *scene) { s.do(0, ui.Command{Do: ui.Abort}) },
		"it is in the rematch": func(s *scene) {
			s.within(10*time.Second, "the match ends", s.allIn(ui.Results))
			s.check(s.start())
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := wonBySecond(t, 3)
			s.runFor(time.Second)
			s.server.crash(s.clients)
			learn(s)
			s.runFor(time.Second)
			s.within(20*time.Second, "the first match is over for it", func() bool {
				c := s.clients[0]
				return c.Term().Round > 1 || c.Term().HasForfeited(c.peer.ID)
			})
			c := s.restartWithTheFirstAlone()
			if s.within(2*time.Minute, "it has a seat", c.Seated); c.Term().InMatch() {
				t.Error("it plays the match again")
			}
		})
	}
}

func TestWhoPlaysOnFromTheCopyLearnsOfAResultThatComesLater(t *testing.T) {
	s := inMatch(t, openInn(3000, 3), reference, 3)
	s.runFor(25 * time.Second)
	s.server.crash(s.clients)
	s.clients[0].kill(true)
	s.within(5*time.Second, "another is the admin", func() bool { return s.clients[1].Status().Admin })
	s.within(time.Minute, "the match ends", s.allIn(ui.Results))
	second := s.clients[1]
	c := s.restartWithTheFirstAlone()
	s.within(2*time.Minute, "it goes on from the copy", func() bool { return c.Phase() == ui.Playing })
	s.runFor(11 * time.Second)
	s.visit(second)
	v := s.verdict(time.Minute)
	s.within(10*time.Second, "it is told", func() bool { return c.View().Outcome != nil })
	if !says(v.Versions[0].Result, c.View().Outcome) {
		t.Errorf("it has %+v, and the server %+v", c.View().Outcome, v)
	}
}

func TestWhoWasLeftBehindGoesOnFromTheCopy(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 3)
	s.isolate([]int{0}, s.others(0), 8*time.Second)
	s.runFor(7 * time.Second)
	reached := s.clients[1].Stats().Confirmed
	s.clients[1].kill(true)
	s.clients[2].kill(true)
	c := s.clients[0]
	s.within(30*time.Second, "it has the match", func() bool { return c.Seated() && c.Term().Present().Count() == 1 })
	if lost := reached - c.Stats().Confirmed; lost > 120 {
		t.Errorf("%d frames are lost", lost)
	}
}

func TestWhatWaitsForADeadPlayerDoesNotAgeTheCopy(t *testing.T) {
	s := inMatch(t, bulkyGame(1<<20, new(quirks)), slowUplink, 3)
	s.runFor(time.Second)
	s.server.crash(s.clients)
	s.do(0, ui.Command{Do: ui.Resync})
	s.runFor(8 * time.Second) // The admin is sending the snapshot itself.
	s.clients[2].kill(true)
	s.within(time.Minute, "the resync is over", func() bool {
		return s.clients[0].do(ui.Command{Do: ui.Resume}) == nil && s.clients[0].Phase() == ui.Playing
	})
	s.runFor(30 * time.Second)
	s.server.start()
	s.runFor(time.Minute)
	frame := s.clients[0].Status().Confirmed
	s.reload(s.clients[1])
	c := s.reload(s.clients[0])
	s.within(time.Minute, "it has the match", c.Seated)
	if lost := frame - c.Status().Confirmed; lost > 120 {
		t.Errorf("the match went back by %d frames", lost)
	}
}
