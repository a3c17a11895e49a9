package netsim

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

func (s *scene) strangers() (first, second *client) {
	s.check(s.gather(guest{stranger: true}, guest{stranger: true}))
	return s.clients[0], s.clients[1]
}

func TestNobodyIsHeldByAnIdleStranger(t *testing.T) {
	for idler := range 2 {
		s := inLobby(t, tallyGame(0), reference, 0)
		s.strangers()
		idle, waiter := s.clients[idler], s.clients[1-idler]
		s.runFor(5 * time.Minute)
		s.do(waiter.machine, ui.Command{Do: ui.Ready})
		s.runFor(50 * time.Second)
		if text := idle.View().Waiting; !strings.Contains(text, "you leave the room") {
			t.Errorf("the warning is %q", text)
		}
		s.do(idler, ui.Command{Do: ui.Say, Text: "One moment"})
		if s.runFor(50 * time.Second); idle.Phase() != ui.Lobby {
			t.Fatal("one who has just spoken is taken for idle")
		}
		s.within(13*time.Second, "the other is free", func() bool { return len(waiter.View().Members) == 1 && waiter.Status().Admin })
		if s.runFor(time.Second); idle.View().Problem == nil || idle.View().Problem.Code != "idle" {
			t.Errorf("the idle one is told %+v", idle.View().Problem)
		}
	}
}

func TestStrangerWhoWasElsewhereAlreadyGoesSoon(t *testing.T) {
	s := inLobby(t, tallyGame(0), reference, 0)
	_, waiter := s.strangers()
	s.do(0, ui.Command{Do: ui.Idle, Value: 1})
	s.do(1, ui.Command{Do: ui.Ready})
	s.within(13*time.Second, "the other is free", func() bool { return len(waiter.View().Members) == 1 })
}

func TestFriendMayTakeTheirTime(t *testing.T) {
	s := inLobby(t, tallyGame(0), reference, 2)
	s.do(0, ui.Command{Do: ui.Idle, Value: 1})
	s.do(1, ui.Command{Do: ui.Ready})
	if s.runFor(5 * time.Minute); s.clients[0].Phase() != ui.Lobby {
		t.Errorf("got %+v", s.clients[0].View().Problem)
	}
}

func TestLinesAreNewsOnlyOnceAndAreSaidToWait(t *testing.T) {
	s := inLobby(t, tallyGame(0), reference, 2)
	s.do(0, ui.Command{Do: ui.Say, Text: "Before"})
	s.runFor(time.Second)
	back := s.reload(s.clients[1])
	s.runFor(3 * time.Second)
	s.do(0, ui.Command{Do: ui.Say, Text: "After"})
	if s.runFor(time.Second); len(back.View().Chat) != 2 || !back.View().Chat[0].Old || back.View().Chat[1].Old {
		t.Errorf("after a reload the chat is %+v", back.View().Chat)
	}
	s.isolate([]int{1}, s.others(1), 3*time.Second)
	s.do(1, ui.Command{Do: ui.Say, Text: "Anyone?"})
	s.within(2*time.Second, "it is told that the line waits", func() bool { return back.View().ChatUnsent == 1 })
	s.within(20*time.Second, "it has gone", func() bool { return back.View().ChatUnsent == 0 && len(back.View().Chat) == 3 })
}

func TestEveryoneIsToldWhoCanGetIn(t *testing.T) {
	s := inLobby(t, tallyGame(0), reference, 2)
	s.do(0, ui.Command{Do: ui.Lock, Value: 1})
	s.everyone(time.Second, "they are told", func(c *client) bool { return noticed(c, "The room is locked: nobody new can get in.") == 1 })
}

func TestStoppedMatchHasItsScoresAndIsVerified(t *testing.T) {
	g := tallyGame(0)
	g.Score = func(s *tally, seat int) int32 { return s.Totals[seat] }
	s := inLobby(t, g, reference, 0)
	s.server.referee = refereeOf(g)
	s.check(s.gather(guest{}, guest{}))
	s.begun().do(0, stop)
	s.do(1, stop)
	v := s.verdict(10 * time.Second)
	if r := v.Versions[0]; !v.Verified || !r.Stopped || slices.ContainsFunc(r.Players, func(p proto.Standing) bool { return p.Score == 0 }) {
		t.Errorf("got %+v", v)
	}
}
