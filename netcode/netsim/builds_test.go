package netsim

import (
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// twoBuilds returns a lobby whose first player has the older build, and a way to tell whose code runs.
func twoBuilds(t *testing.T, game func(older func() bool) netcode.Game[tally, buttons], builds ...proto.Build) *scene {
	var running *client
	g := game(func() bool { return running != nil && running.machine == 0 && running.build == builds[0] })
	w, err := newWorld(g, 1, reference, mash[tally, buttons])
	s := &scene{w, t, func(c *client) error { return verify(g, c) }}
	s.check(err)
	newMember := w.newMember
	w.newMember = func(c *client, as guest) member { return spied{newMember(c, as), func() { running = c }} }
	s.check(w.gather(guest{build: builds[0]}, guest{build: builds[1]}))
	return s
}

var oldBuild, newBuild = proto.NewBuild(2, time.Unix(999, 0)), proto.NewBuild(1, time.Unix(1000, 0))

func TestMatchThatStartsDifferentlyIsCalledOffBeforeItsFirstFrame(t *testing.T) {
	game := func(older func() bool) netcode.Game[tally, buttons] {
		g := tallyGame(0)
		g.Start = func(netcode.Setup) (s tally) {
			if older() {
				s.Hash++
			}
			return s
		}
		return g
	}
	for want, builds := range map[string][]proto.Build{"Player 1 has an older build": {oldBuild, newBuild}, "set it up differently": {"", ""}} {
		s := twoBuilds(t, game, builds...)
		s.do(0, ui.Command{Do: ui.Ready})
		s.do(1, ui.Command{Do: ui.Ready})
		s.everyone(5*time.Second, "all are told", func(c *client) bool { return c.Phase() == ui.Lobby && noticed(c, want) == 1 })
		if status := s.clients[1].Status(); status.Frame > 0 || status.Resyncs > 0 {
			t.Errorf("it has played: %+v", status)
		}
	}
}

func TestDesyncBetweenBuildsTellsTheOlderToReload(t *testing.T) {
	s := twoBuilds(t, func(older func() bool) netcode.Game[tally, buttons] {
		g := tallyGame(0)
		g.Step = func(s *tally, f *netcode.Frame[buttons]) {
			if stepTally(s, f); older() && f.Number > 200 {
				s.Hash++
			}
		}
		return g
	}, oldBuild, newBuild).begun()
	s.everyone(5*time.Second, "all are told", func(c *client) bool {
		p := c.View().Pause
		return p != nil && p.CanResume && strings.Contains(p.Text, "Player 1 must reload")
	})
	s.clients[0].build = newBuild
	back := s.reload(s.clients[0])
	s.within(5*time.Second, "it is back", back.Seated)
	if text := back.View().Pause.Text; strings.Contains(text, "reload") {
		t.Errorf("it is still told %q", text)
	}
	s.do(1, ui.Command{Do: ui.Resume})
	s.runFor(15 * time.Second)
	if status := s.clients[1].Status(); status.Phase != ui.Playing || status.Resyncs != 1 {
		t.Errorf("it stands at %+v", status)
	}
}
