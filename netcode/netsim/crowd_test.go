package netsim

import (
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

var megabit = Network{RTT: reference.RTT, Bandwidth: 1_000_000 / 8}

func (s *scene) addCrowd(size int, as guest) (crowd []*client) {
	for range size {
		crowd = append(crowd, s.join(as))
	}
	return crowd
}

// allWatch waits until everyone shows the match, at most a second late.
func (s *scene) allWatch(limit time.Duration) {
	s.t.Helper()
	began := s.now
	s.everyone(limit, "all watch", func(c *client) bool {
		return c.Phase() == ui.Playing && c.Status().Frame+60 > s.clients[0].Status().Frame
	})
	s.t.Logf("all watch after %v", s.now-began)
}

// uplinkBytes returns what a machine has sent.
func (s *scene) uplinkBytes(machine int) (bytes int) {
	for _, other := range s.others(machine) {
		bytes += s.path(machine, other).bytes
	}
	return bytes
}

func TestCrowdCostsThePlayersNoSpeed(t *testing.T) {
	t.Parallel()
	for _, as := range []guest{{spectate: true}, {}} {
		s := inLobbyWith(t, sumGame[mouse](), megabit, 8, analog[uint64, mouse]).begun()
		admin := s.clients[0]
		first, frame, began := admin.Term().Stamp, admin.Status().Frame, s.now
		s.addCrowd(32, as)
		s.allWatch(5 * time.Second)
		s.runFor(20 * time.Second)
		speed := float64(admin.Status().Frame-frame) / (60 * (s.now - began).Seconds())
		if t.Logf("speed %.3f", speed); speed < 0.98 || admin.Term().Stamp != first {
			t.Errorf("the speed is %.2f, and the admin is told %v", speed, admin.View().Notices)
		}
		if freeze := s.longestFreeze(s.clients[39], 5*time.Second); freeze > 60*time.Millisecond {
			t.Errorf("the last to come stands still for %v", freeze)
		}
		s.playOn()
	}
}

func TestCrowdCostsTheAdminAFixedShare(t *testing.T) {
	t.Parallel()
	cost := func(size int) int {
		s := inMatch(t, bulkyGame(100<<10, new(quirks)), megabit, 2)
		before, began := s.uplinkBytes(0), s.now
		s.addCrowd(size, guest{spectate: true})
		s.allWatch(time.Minute)
		s.runFor(began + 15*time.Second - s.now)
		return s.uplinkBytes(0) - before
	}
	few, many := cost(3), cost(32)
	if t.Logf("3 cost %d bytes, and 32 cost %d", few, many); many > few*11/10 {
		t.Fail()
	}
}

func TestCrowdFollowsTheWholeLifeOfARoom(t *testing.T) {
	t.Parallel()
	s := inLobby(t, tallyGame(900), reference, 3)
	last := s.addCrowd(5, guest{spectate: true})[4]
	s.do(1, ui.Command{Do: ui.Set, Value: 2})
	s.do(1, ui.Command{Do: ui.Say, Text: "hello"})
	s.runFor(time.Second)
	s.do(1, ui.Command{Do: ui.Ready})
	s.check(last.do(ui.Command{Do: ui.Say, Text: "good luck"}))
	s.runFor(time.Second)
	if sameFurniture(t, last.View(), s.clients[0].View()); len(last.View().Chat) != 2 || !last.View().Members[1].Ready || len(last.Links()) > 0 {
		t.Errorf("it has links to %v, and sees %+v", last.Links(), last.View())
	}
	s.begun()
	s.do(1, ui.Command{Do: ui.PauseMatch})
	s.everyone(2*time.Second, "all stand on one frame", func(c *client) bool {
		return c.Phase() == ui.Paused && c.Status().Frame == s.clients[0].Status().Frame
	})
	s.do(1, ui.Command{Do: ui.Resume})
	s.reload(s.clients[0])
	s.server.crash(s.lives)
	s.server.start()
	last.Corrupt(last.now())
	s.runFor(12 * time.Second)
	s.do(1, ui.Command{Do: ui.Resume})
	s.runFor(4 * time.Second)
	s.playOn()
	s.within(20*time.Second, "all see the result", s.allIn(ui.Results))
	if got, want := last.Status().Confirmed, s.clients[0].View().Outcome.Frames; got < want {
		t.Errorf("it has seen %d of %d frames", got, want)
	}
}

func TestSeatsGoToThoseInACrowdWhoWantOne(t *testing.T) {
	s := inLobby(t, tallyGame(0), reference, 2)
	s.addCrowd(10, guest{spectate: true})
	applicants := s.addCrowd(7, guest{})
	s.within(5*time.Second, "the lobby is full", func() bool { return applicants[5].Seated() })
	s.clients[1].leave()
	s.within(5*time.Second, "the next has the seat", applicants[6].Seated)
}

func TestFriendGetsInWhileTheAdminHasLostTheServer(t *testing.T) {
	for _, playing := range []bool{false, true} {
		s := inLobby(t, tallyGame(0), reference, 2)
		if playing {
			s.begun()
		}
		s.cut(0, Server, time.Hour)
		s.cut(Server, 0, time.Hour)
		s.runFor(20 * time.Second)
		if !s.clients[0].Status().Admin {
			t.Error("the admin has stepped down, although nobody waits")
		}
		friend := s.join(guest{})
		s.within(5*time.Second, "the friend is in", func() bool { return friend.Phase() == s.clients[0].Phase() })
		stamp := friend.Term().Stamp
		if s.runFor(time.Minute); friend.Term().Number > stamp.Number+1 || !s.clients[0].Seated() {
			t.Errorf("the room has gone from %v to %+v", stamp, friend.Term())
		}
	}
}

func TestWatcherSaysAgainWhatTheServerAndThePlayersHaveLost(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 2)
	last := s.addCrowd(3, guest{spectate: true})[2]
	s.allWatch(5 * time.Second)
	s.check(last.do(ui.Command{Do: ui.Say, Text: "hello"}))
	s.runFor(time.Second)
	s.server.crash(s.lives)
	for _, c := range s.living() {
		if c != last {
			s.reload(c)
		}
	}
	s.server.start()
	s.everyone(15*time.Second, "the line is back", func(c *client) bool { return len(c.View().Chat) == 1 })
}

func TestWatcherDoesNotGoBackWithAServerThatRestarts(t *testing.T) {
	s := inMatch(t, tallyGame(1800), Network{RTT: 200 * time.Millisecond}, 2)
	crowd := s.addCrowd(4, guest{spectate: true})
	s.runFor(25 * time.Second)
	old := s.server.record
	s.within(15*time.Second, "the match ends", s.allIn(ui.Results))
	s.check(s.start())
	s.allWatch(5 * time.Second)
	round := s.clients[0].Term().Round
	s.act = func(c *client) {
		if c.Term().Round < round {
			t.Fatalf("machine %d is back in round %d", c.machine, c.Term().Round)
		}
	}
	s.server.crash(s.lives)
	s.line(0).lag, s.line(1).lag = 300*time.Millisecond, 300*time.Millisecond
	s.server.record = old
	s.server.start()
	s.runFor(5 * time.Second)
	s.within(time.Second, "they watch on", func() bool { return crowd[3].Status().Frame+120 > s.clients[0].Status().Frame })
}
