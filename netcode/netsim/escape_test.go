package netsim

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/docket"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/report"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

var stop = ui.Command{Do: ui.Stop, Value: 1}

func (s *scene) awaitWait(c *client) {
	s.t.Helper()
	s.within(3*time.Second, "it waits", func() bool { return c.Term().TooFew() })
}

func TestNoLoserGetsAway(t *testing.T) {
	closes := func(s *scene, loser, winner *client) {
		loser.kill(true)
		s.awaitWait(winner)
	}
	for name, test := range map[string]struct {
		within time.Duration
		story  func(s *scene, loser, winner *client)
	}{
		"leaves":         {time.Second, func(_ *scene, loser, _ *client) { loser.leave() }},
		"aborts":         {time.Second, func(s *scene, loser, _ *client) { s.do(loser.machine, ui.Command{Do: ui.Abort}) }},
		"closes the tab": {proto.ReturnTime + time.Second, closes},
		"pulls the cable": {2 * time.Minute, func(s *scene, loser, _ *client) {
			s.isolate([]int{loser.machine}, s.others(loser.machine), 70*time.Second)
			s.runFor(70 * time.Second)
		}},
		"closes the tab, and the winner stops waiting": {time.Second, func(s *scene, loser, winner *client) {
			closes(s, loser, winner)
			s.within(proto.ReloadTime+time.Second, "it may stop", func() bool { return winner.View().Pause.CanStop })
			s.do(winner.machine, stop)
		}},
		"closes the tab, and the winner leaves": {proto.ReloadTime + time.Second, func(s *scene, loser, winner *client) {
			closes(s, loser, winner)
			winner.leave()
		}},
		"closes the tab, and so does the winner": {proto.ReturnTime + time.Second, func(s *scene, loser, winner *client) {
			closes(s, loser, winner)
			s.runFor(time.Second)
			winner.kill(true)
		}},
		"closes the tab, and comes back once the winner has gone": {0, func(s *scene, loser, winner *client) {
			closes(s, loser, winner)
			s.runFor(time.Second)
			winner.kill(true)
			s.runFor(proto.ReturnTime)
			s.reload(loser)
			s.within(5*time.Second, "it is shown the result", s.allIn(ui.Results))
		}},
		"pauses and closes the tab, and so does the winner": {docket.BreakTime + time.Second, func(s *scene, loser, winner *client) {
			s.do(loser.machine, ui.Command{Do: ui.PauseMatch})
			s.runFor(time.Second)
			closes(s, loser, winner)
			s.runFor(time.Second)
			winner.kill(true)
		}},
		"closes the tab while the server is away": {docket.AnswerTime + 2*time.Second, func(s *scene, loser, _ *client) {
			s.server.crash(s.clients)
			loser.kill(true)
			s.runFor(70 * time.Second)
			s.server.start()
		}},
		"aborts while the server is away": {2 * time.Second, func(s *scene, loser, winner *client) {
			s.server.crash(s.clients)
			s.do(loser.machine, ui.Command{Do: ui.Abort})
			s.within(2*time.Second, "the winner is told", func() bool { return winner.Phase() == ui.Results })
			s.server.start()
		}},
		"damages their state over and over": {40 * time.Second, func(s *scene, loser, _ *client) {
			s.act = func(c *client) {
				if _ = c.do(ui.Command{Do: ui.Resume}); c == loser && c.Status().Confirmed%40 < 3 {
					c.Corrupt(c.now())
				}
			}
		}},
		"reloads over and over": {time.Second, func(s *scene, loser, winner *client) {
			for range 3 {
				closes(s, loser, winner)
				if winner.View().Pause.CanStop || winner.do(stop) == nil {
					s.t.Fatal("a reload can cost the match")
				}
				loser = s.reload(loser)
				s.playOn()
			}
			closes(s, loser, winner)
			s.do(winner.machine, stop)
		}},
	} {
		for n, variant := range []string{", as the admin", "", ", as the admin, with a referee", ", with a referee"} {
			t.Run(name+variant, func(t *testing.T) {
				g, loser, refereed := tallyGame(0), n%2, n >= 2
				s := inLobby(t, g, reference, 2)
				if refereed {
					s.server.referee = refereeOf(g)
				}
				test.story(s.begun(), s.clients[loser], s.clients[1-loser])
				want := [][]proto.Fate{{proto.Lost, proto.Won}, {proto.Won, proto.Lost}}[loser]
				if v := s.wantFates(test.within, want...); !v.Versions[0].Forfeit || v.Verified != refereed {
					t.Errorf("got %+v", v)
				}
				if winner := s.clients[1-loser]; !winner.dead && winner.Phase() == ui.Results {
					s.wantForfeitInReplay(g, winner)
				}
				if s.closeDown(); len(s.server.verdicts) != 1 {
					t.Errorf("there are %d results", len(s.server.verdicts))
				}
			})
		}
	}
}

func (s *scene) wantForfeitInReplay(g netcode.Game[tally, buttons], winner *client) {
	s.t.Helper()
	replay, err := netcode.OpenReplay(g, winner.Replay())
	s.check(err)
	s.check(replay.Verify())
	if result, _ := replay.Result(); !replay.Forfeit() || result.Winners != netcode.SeatsOf(winner.machine) {
		s.t.Errorf("the replay ends in %+v", result)
	}
}

func TestQuitterLosesAMatchThatGoesOnWithoutThem(t *testing.T) {
	for name, quits := range map[string]func(*client){
		"leaves": (*client).leave, "closes the tab": func(c *client) { c.kill(true) }, "aborts": func(c *client) { _ = c.do(ui.Command{Do: ui.Abort}) },
	} {
		t.Run(name, func(t *testing.T) {
			s := inMatch(t, tallyGame(0), reference, 3)
			quits(s.clients[0])
			s.runFor(proto.ReloadTime + 2*time.Second)
			s.playOn()
			s.do(1, stop)
			s.do(2, stop)
			s.wantFates(2*time.Second, proto.Lost, proto.Stopped, proto.Stopped)
		})
	}
}

func TestAdminCannotKickAnOpponent(t *testing.T) {
	s := wonBySecond(t, 2)
	if s.clients[0].do(ui.Command{Do: ui.Kick, Value: 2}) == nil {
		t.Error("the room let it")
	}
	s.clients[0].ToServer(proto.Live{Kick: 2}) // as a modified client would
	s.wantFates(10*time.Second, proto.Lost, proto.Won)
}

func TestPlayingOneselfDoesNotCount(t *testing.T) {
	s := inLobby(t, tallyGame(0), reference, 0)
	s.check(s.gather(guest{account: 7}, guest{account: 7}))
	s.begun().clients[1].leave()
	if v := s.wantFates(2*time.Second, proto.Practice, proto.Practice); v.FateOf(7) != proto.Practice {
		t.Errorf("it counts as %s", v.FateOf(7))
	}
}

func TestSecondTabSavesNobodyFromALoss(t *testing.T) {
	s := inLobby(t, secondWins(), reference, 0)
	s.check(s.gather(guest{account: 7}, guest{account: 7}, guest{account: 8}))
	if v := s.begun().verdict(10 * time.Second); v.FateOf(7) != proto.Lost || v.FateOf(8) != proto.Lost {
		t.Errorf("got %+v", v)
	}
}

func TestPausingAgainAndAgainHoldsNoMatchUp(t *testing.T) {
	for _, interrupt := range []ui.Action{ui.PauseMatch, ui.Resync} {
		s := inMatch(t, tallyGame(0), reference, 2)
		s.act = func(c *client) {
			if c.machine == 0 {
				_ = c.do(ui.Command{Do: interrupt})
			} else {
				_ = c.do(ui.Command{Do: ui.Resume})
			}
		}
		s.runFor(time.Minute)
		s.reload(s.clients[0])
		if s.runFor(time.Minute); s.clients[1].Status().Confirmed < 90*60 {
			t.Errorf("with one %s after another, two minutes had %d frames", interrupt, s.clients[1].Status().Confirmed)
		}
	}
}

func TestInputDelayHoldsNoMatchUp(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 2)
	for n := range 60 {
		s.do(0, ui.Command{Do: ui.Delay, Value: []int{0, rollback.MaxDelay}[n/(1+n/30*4)%2]})
		s.runFor(time.Second / 2)
	}
	if other := s.clients[1].Status(); other.Stalls > 0 || other.Confirmed < 31*60 {
		t.Errorf("the other player has %+v", other)
	}
}

func TestOldRequestsCannotBeTakenUpOnceTheMatchHasTurned(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 2)
	s.do(1, stop)
	s.do(1, ui.Command{Do: ui.Swap, Value: 0})
	s.runFor(31 * time.Second)
	s.do(0, stop)
	s.do(0, ui.Command{Do: ui.Swap, Value: 1})
	if s.playOn(); s.clients[0].Status().Seat != 0 {
		t.Error("they have swapped")
	}
}

func TestNobodyStopsAMatchOnOneWhoReloads(t *testing.T) {
	g := tallyGame(0)
	g.MinPlayers = 1
	s := inMatch(t, g, reference, 2)
	s.do(0, stop)
	s.runFor(time.Second)
	s.clients[1].kill(true)
	s.runFor(5 * time.Second)
	if s.clients[0].do(ui.Command{Do: ui.Abort}) == nil {
		t.Error("the one who is left can abort")
	}
	s.reload(s.clients[1])
	s.playOn()
}

// restate has a modified client sign another statement than its room has.
func (c *client) restate(filing *proto.Filing, change func(*proto.Statement, *proto.Result)) *proto.Filing {
	said, result := filing.Own.Read(), new(proto.Result)
	_ = json.Unmarshal(filing.Result, result)
	change(said, result)
	data, _ := json.Marshal(result)
	said.Sum = proto.ResultSum(data)
	return &proto.Filing{Number: filing.Number, Own: said.Sign(proto.KeyOf(c.token), filing.Own.Ticket), Result: data, Attends: filing.Attends}
}

func claimAWin(s *proto.Statement, r *proto.Result) {
	s.Stand, s.With, s.Number, s.Term.Number = proto.Finished, []proto.ID{1}, 1000, 1000
	r.Stopped, r.Abandoned, r.Forfeit, r.Players[0].Won, r.Players[1].Won = false, false, true, true, false
}

func TestWithholdingAReportChangesNothing(t *testing.T) {
	s := wonBySecond(t, 2)
	s.server.inspect = func(from proto.Peer, msg *proto.Live) {
		if from.ID == 1 && msg.Filing != nil {
			*msg = proto.Live{Seek: new(false)}
		}
	}
	s.wantFates(10*time.Second, proto.Lost, proto.Won)
}

func TestFalseReportWinsNothing(t *testing.T) {
	for name, length := range map[string]netcode.Tick{"in a short match": 400, "in a long one": 0} {
		t.Run(name, func(t *testing.T) {
			s := inLobby(t, tallyGame(length), reference, 2)
			s.server.inspect = func(from proto.Peer, msg *proto.Live) {
				if from.ID == 1 && msg.Filing != nil {
					msg.Filing = s.clients[0].restate(msg.Filing, claimAWin)
				}
			}
			if v := s.begun().wantFates(time.Minute, proto.Disputed, proto.Disputed); len(v.Versions) != 2 {
				t.Errorf("got %+v", v)
			}
		})
	}
}

func TestAdminWhoShutsAnOpponentOutWinsNothing(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 2)
	s.isolate([]int{0}, []int{1}, time.Hour)
	s.server.inspect = func(from proto.Peer, msg *proto.Live) {
		if msg.Relay != nil && msg.Relay.Peer != from.ID && s.clients[0].Phase() != ui.Results {
			*msg = proto.Live{Seek: new(false)}
		}
	}
	s.wantFates(2*time.Minute, proto.Disputed, proto.Disputed)
}

func TestSpectatorHasNoSay(t *testing.T) {
	s := wonBySecond(t, 2)
	spectator := s.join(guest{spectate: true})
	s.runFor(time.Second)
	var seen proto.Filing
	report.NewCourier(s.clients[0].store).Deliver(0, func(msg proto.Live) { seen = *msg.Filing })
	// It can neither speak for itself, nor with a player's ticket.
	own := s.server.Issue(s.server.now(), roomCode, docket.Entrant{ID: 3}, spectator.socket.join)
	for _, ticket := range [][]byte{seen.Own.Ticket, own} {
		seen.Own.Ticket = ticket
		spectator.ToServer(proto.Live{Filing: spectator.restate(&seen, func(s *proto.Statement, r *proto.Result) {
			claimAWin(s, r)
			s.With = []proto.ID{3}
		})})
	}
	if v := s.wantFates(10*time.Second, proto.Lost, proto.Won); slices.Contains(v.Versions[0].By, 3) {
		t.Errorf("got %+v", v)
	}
}

func TestForfeitHasTheChecksumOfTheInputsThoughTheWinnerIsDamaged(t *testing.T) {
	checksum := func(damaged bool) string {
		s := inMatch(t, tallyGame(0), reference, 3)
		winner := s.clients[0]
		s.clients[1].kill(false)
		s.clients[2].kill(false)
		if s.runFor(time.Second); damaged {
			winner.Corrupt(winner.now())
		}
		return s.verdict(20 * time.Minute).Versions[0].Checksum
	}
	if got, want := checksum(true), checksum(false); got != want {
		t.Errorf("the checksum is %s, and the inputs lead to %s", got, want)
	}
}
