package netsim

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

func endingWith(result netcode.Result) func(*netcode.Game[tally, buttons]) {
	return func(g *netcode.Game[tally, buttons]) {
		g.Step = func(s *tally, f *netcode.Frame[buttons]) {
			if stepTally(s, f); f.Number+1 == s.Length {
				f.End(result)
			}
		}
	}
}

var redsWin = netcode.Result{Winners: netcode.SeatsOf(0, 2), Teams: [netcode.MaxPlayers]string{"Red", "Blue", "Red"}}

func TestEachKindOfResultReachesEveryScreenAndTheReplay(t *testing.T) {
	for _, test := range []struct {
		result netcode.Result
		// want is what the first two players read.
		want [2]string
	}{
		{netcode.Result{}, [2]string{"A draw", "A draw"}},
		{netcode.Result{Winners: netcode.SeatsOf(0)}, [2]string{"You win", "Player 1 wins"}},
		{netcode.Result{Winners: netcode.SeatsOf(0, 2)}, [2]string{"You win", "Player 1 and Player 3 win"}},
		{netcode.Result{Cooperative: true}, [2]string{"Defeat", "Defeat"}},
		{netcode.Result{Cooperative: true, Winners: netcode.SeatsOf(0, 1, 2)}, [2]string{"Victory", "Victory"}},
		{redsWin, [2]string{"Your team wins", "Victory for Red"}},
		{netcode.Result{Winners: netcode.SeatsOf(1, 2), Teams: redsWin.Teams}, [2]string{"Player 2 and Player 3 win", "You win"}},
		{netcode.Result{Cooperative: true, Headline: "Overrun in wave 7"}, [2]string{"Overrun in wave 7", "Overrun in wave 7"}},
	} {
		g := tallyGame(200)
		endingWith(test.result)(&g)
		s := inMatch(t, g, reference, 3)
		s.within(5*time.Second, "the match ends", s.allIn(ui.Results))
		if got := [2]string{s.clients[0].View().Verdict, s.clients[1].View().Verdict}; got != test.want {
			t.Errorf("%+v reads %q", test.result, got)
		}
		replay, err := netcode.OpenReplay(g, s.clients[1].Replay())
		s.check(err)
		s.check(replay.Verify())
		if got, over := replay.Result(); got != test.result || !over {
			t.Errorf("%+v comes back from the replay as %+v", test.result, got)
		}
	}
}

func TestLongestResultIsCutAndOutlivesAReloadOfEveryone(t *testing.T) {
	g, long := tallyGame(200), "<"+strings.Repeat("é<", 200)
	endingWith(netcode.Result{Headline: long, Teams: [netcode.MaxPlayers]string(slices.Repeat([]string{long}, 8))})(&g)
	s := inMatch(t, g, reference, 8)
	s.within(5*time.Second, "the match ends", s.allIn(ui.Results))
	s.runFor(time.Second)
	for _, c := range slices.Clone(s.clients) {
		s.reload(c)
	}
	s.everyone(10*time.Second, "they have the result", func(c *client) bool { return c.View().Outcome != nil })
	if outcome := s.clients[0].View().Outcome; outcome.Headline != long[:160] || outcome.Players[7].Team != long[:31] {
		t.Errorf("got %+v", outcome)
	}
}

var frozenVerdict = netcode.Result{Winners: redsWin.Winners, Teams: redsWin.Teams, Cooperative: true, Headline: "Red holds the bridge"}

// The fixture's last checksum covers these words. It must open for good, so it is never recorded again.
func TestReplayWithTeamsAndAHeadlineOpensWhole(t *testing.T) {
	g := tallyGame(240)
	endingWith(frozenVerdict)(&g)
	data, err := os.ReadFile("testdata/verdict.replay")
	if err != nil {
		t.Fatal(err)
	}
	replay, err := netcode.OpenReplay(g, data)
	if err == nil {
		err = replay.Verify()
	}
	if err != nil {
		t.Fatal(err)
	}
	if result, _ := replay.Result(); result != frozenVerdict {
		t.Errorf("the result is %+v", result)
	}
}
