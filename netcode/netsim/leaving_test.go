package netsim

import (
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

func (c *client) leave() { c.Leave(c.now()) }

func TestNobodyWaitsForOneWhoIsGoneForGood(t *testing.T) {
	for name, test := range map[string]struct {
		stays  int
		notice string
		act    func(*scene)
	}{
		"the guest leaves":            {0, "Player 2 left.", func(s *scene) { s.clients[1].leave() }},
		"the admin leaves":            {1, "Player 1 left.", func(s *scene) { s.clients[0].leave() }},
		"an operator kicks the guest": {0, "Player 2 was removed.", func(s *scene) { s.server.room.Kick(2, &proto.Error{Code: proto.Kicked}) }},
		"the guest leaves in a pause": {0, "Player 2 left.", func(s *scene) {
			s.do(1, ui.Command{Do: ui.PauseMatch})
			s.runFor(time.Second)
			s.clients[1].leave()
		}},
		"an operator kicks the guest while away": {0, "Player 2 left.", func(s *scene) {
			s.clients[1].kill(true)
			s.runFor(5 * time.Second)
			s.server.room.Kick(2, &proto.Error{Code: proto.Kicked})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := inMatch(t, tallyGame(0), reference, 2)
			test.act(s)
			c := s.clients[test.stays]
			s.within(time.Second, "there is a result", func() bool { return c.Phase() == ui.Results })
			v := c.View()
			if !v.Outcome.Forfeit || !v.Outcome.Players[test.stays].Won || v.Members[0].Wins != 1 || noticed(c, test.notice) != 1 {
				t.Errorf("the outcome is %+v, after %v", v.Outcome, v.Notices)
			}
			s.check(s.verify(c))
		})
	}
}

func TestLeavingAroundTheLastFrameCostsNoResult(t *testing.T) {
	const length = 300
	for leaver := range 2 {
		for frame := length - 12; frame < length+12; frame += 2 {
			s := inMatch(t, tallyGame(length), reference, 2)
			c, other := s.clients[leaver], s.clients[1-leaver]
			s.after(time.Duration(frame-int(c.Status().Frame))*time.Second/60, c.leave)
			s.within(6*time.Second, "there is a result", func() bool { return other.Phase() == ui.Results })
			if o := other.View().Outcome; o.Forfeit != (o.Frames < length) || o.Forfeit && !o.Players[1-leaver].Won {
				t.Errorf("machine %d left at frame %d, and the outcome is %+v", leaver, frame, o)
			}
			s.check(s.verify(other))
		}
	}
}

func TestAMatchThatNeedsOnePersonPlaysOn(t *testing.T) {
	for leaver := range 2 {
		for computers := range 2 {
			game := tallyGame(0)
			game.MinPlayers = 1 + computers
			s := inLobby(t, game, reference, 2)
			s.do(0, ui.Command{Do: ui.Computers, Value: computers})
			s.begun().clients[leaver].leave()
			if freeze := s.longestFreeze(s.clients[1-leaver], 3*time.Second); freeze > 500*time.Millisecond {
				t.Errorf("with %d computers the match froze for %v", computers, freeze)
			}
			s.playOn()
		}
	}
}

func TestADecidedMatchIsPlayedOutForItsWinner(t *testing.T) {
	game := tallyGame(0)
	game.Step = func(s *tally, f *netcode.Frame[buttons]) {
		if stepTally(s, f); f.Number == 300 {
			f.End(netcode.Result{Winners: netcode.SeatsOf(0)})
		}
	}
	for goer := range 2 {
		for name, goes := range map[string]func(*client){"leaves": (*client).leave, "closes the tab": func(c *client) { c.kill(true) }} {
			s := inMatch(t, game, reference, 2)
			s.runFor(time.Second)
			goes(s.clients[goer])
			c := s.clients[1-goer]
			s.within(5*time.Second, "there is a result", func() bool { return c.Phase() == ui.Results })
			if o := c.View().Outcome; o.Forfeit || !o.Players[0].Won || o.Players[1].Won {
				t.Errorf("machine %d %s, and the outcome is %+v", goer, name, o)
			}
		}
	}
}
