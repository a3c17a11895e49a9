package netsim

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

func progressOf(want string) func(*client) bool {
	return func(c *client) bool { return string(c.progress.Load()) == want && c.progress.Status().Other == 0 }
}

func TestProgressReachesStartAndLastsFromMatchToMatch(t *testing.T) {
	g := councilGame(900)
	withProgress(&g)
	s := inLobby(t, g, slowUplink, 2)
	large := bytes.Repeat([]byte("x"), netcode.MaxProgressBytes-1)
	s.clients[0].progress.Replace("earlier", 0, []byte("old "))
	s.clients[1].progress.Replace("earlier", 0, large)
	s.begun()
	s.everyone(2*time.Second, "Start has had it", func(c *client) bool {
		state := stateOf[council](c)
		return state != nil && state.Brought == [8]int{4, len(large)}
	})
	if s.clients[0].do(ui.Command{Do: ui.Swap, Value: 1}) == nil || stalls(s.clients...) > 0 {
		t.Errorf("seats can be swapped, or the wait cost %d stalls", stalls(s.clients...))
	}
	s.send(0, 1, 1)
	s.send(1, 1, 1)
	s.send(1, 2, 1) // This one would pass the limit.
	s.within(time.Second, "it is stored", func() bool { return progressOf("old m")(s.clients[0]) && progressOf(string(large)+"m")(s.clients[1]) })

	t.Log("what lands while its player reloads is stored by the next life")
	s.send(0, 2, 1)
	s.runFor(100 * time.Millisecond)
	s.reload(s.clients[0])
	s.within(10*time.Second, "it is stored", func() bool { return progressOf("old mm")(s.clients[0]) })
	s.within(30*time.Second, "results", s.allIn(ui.Results))
	s.check(s.verify(s.clients[1]))
	s.begun()
	s.everyone(2*time.Second, "the rematch has it", func(c *client) bool { return stateOf[council](c) != nil && stateOf[council](c).Brought[0] == 6 })
}

func TestNewcomerArrivesWithTheirProgress(t *testing.T) {
	g := councilGame(0)
	withProgress(&g)
	withDropIn(&g)
	s := inMatch(t, g, slowUplink, 2)
	before, newcomer := stalls(s.clients...), s.join(guest{})
	newcomer.progress.Replace("earlier", 0, bytes.Repeat([]byte("x"), 50_000))
	s.within(10*time.Second, "it arrives", func() bool { return stateOf[council](s.clients[0]).Here.Has(2) })
	if s.playOn(); stateOf[council](newcomer).Brought[2] != 50_000 || stalls(s.clients[:2]...) > before {
		t.Errorf("the rules got %v, and the others stalled %d times", stateOf[council](newcomer).Brought, stalls(s.clients[:2]...)-before)
	}
}

func TestSavedMatchGoesOnWithEveryoneInTheirSeat(t *testing.T) {
	g := councilGame(0)
	withProgress(&g)
	first := inLobby(t, g, reference, 3)
	first.do(0, ui.Command{Do: ui.Computers, Value: 1})
	first.runFor(time.Second)
	first.begun().send(2, 1, 1)
	first.runFor(time.Second)
	saved, err := first.clients[2].Save()
	first.check(err)
	was := *sceneOf[council](first.clients[2]).Confirmed

	// The saver comes first, under another's name. Machine 1 has the name of seat 1.
	s := inLobby(t, g, reference, 0)
	s.check(s.gather(guest{saved: saved}, guest{}))
	s.runFor(time.Second)
	if v := s.clients[1].View(); v.Saved == nil || v.Saved.Frame != was.Next || v.Waiting != "Waiting for another player." || len(v.Members) != 3 {
		t.Fatalf("the lobby is %+v", v)
	}
	if err := s.clients[1].do(ui.Command{Do: ui.Set}); err == nil {
		t.Error("a setting can be changed")
	}
	s.do(0, ui.Command{Do: ui.Computers, Value: 2})
	s.runFor(time.Second)
	s.begun().playOn()
	scene := sceneOf[council](s.clients[1])
	if s.clients[0].Status().Seat != 2 || scene.Seat != 1 || scene.State.Motions[2] != 1 || scene.Frame != scene.State.Next || scene.State.Moves[0] == 0 || scene.Frame < was.Next+180 {
		t.Errorf("it goes on as %+v, with %+v", scene, scene.State)
	}
	for machine := range 2 {
		s.do(machine, ui.Command{Do: ui.Stop, Value: 1})
	}
	s.within(5*time.Second, "results", s.allIn(ui.Results))
	s.runFor(time.Second)
	if v := s.clients[0].View(); !v.Outcome.Continued || !s.server.verdicts[0].Versions[0].Continued || v.Saved != nil {
		t.Errorf("it ends with %+v and %+v", v, s.server.verdicts)
	}
}

func TestLobbyForgetsASaveWhoseHolderHasGone(t *testing.T) {
	g := councilGame(0)
	saved, err := playAndSave(g, 1, 3)
	s := inLobby(t, g, reference, 0)
	s.check(err)
	s.check(s.gather(guest{saved: saved}, guest{}, guest{}))
	s.do(1, ui.Command{Do: ui.TakeSeat, Value: 2})
	s.do(2, ui.Command{Do: ui.TakeSeat, Value: 0})
	s.within(time.Second, "they have changed seats", func() bool { return s.clients[1].Status().Seat == 2 && s.clients[2].Status().Seat == 0 })
	s.clients[0].Leave(s.clients[0].now())
	s.everyone(5*time.Second, "it is gone", func(c *client) bool {
		return c.View().Saved == nil && strings.Contains(lastNotice(c), "no longer here")
	})
	s.begun().playOn()
}
