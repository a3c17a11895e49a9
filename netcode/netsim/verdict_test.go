package netsim

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/hub"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// wonBySecond starts a short match that the second player will win. The first is the admin.
func wonBySecond(t *testing.T, players int) *scene {
	t.Helper()
	g := tallyGame(400)
	endingWith(netcode.Result{Winners: netcode.SeatsOf(1)})(&g)
	return inMatch(t, g, reference, players)
}

func (s *scene) verdict(limit time.Duration) hub.Verdict {
	s.t.Helper()
	s.within(limit, "the server has a result", func() bool { return len(s.server.verdicts) > 0 })
	return s.server.verdicts[0]
}

func winners(v hub.Version) (names []string) {
	for _, p := range v.Players {
		if p.Won {
			names = append(names, p.Name)
		}
	}
	return names
}

func TestServerHasTheResultThatEveryoneSaw(t *testing.T) {
	s := wonBySecond(t, 3)
	s.join(guest{spectate: true})
	s.within(10*time.Second, "the match ends", s.allIn(ui.Results))
	v, shown := s.verdict(time.Second), s.clients[0].View().Outcome
	if got := v.Versions[0]; !v.Agreed || len(got.By) != 3 || got.Checksum != shown.Checksum || !slices.Equal(winners(got), []string{"Player 2"}) {
		t.Errorf("the server has %+v; the players saw %+v", v, shown)
	}
}

func TestResultOutlivesTheServersAbsence(t *testing.T) {
	s := wonBySecond(t, 2)
	s.runFor(time.Second)
	s.server.crash(s.clients)
	s.within(10*time.Second, "the match ends", s.allIn(ui.Results))
	s.server.start()
	if v := s.verdict(5 * time.Second); !v.Agreed {
		t.Errorf("got %+v", v)
	}
	s.server.crash(s.clients) // They all say it once more.
	s.server.start()
	if s.runFor(time.Minute); len(s.server.verdicts) != 1 {
		t.Errorf("there are %d results", len(s.server.verdicts))
	}
}

func TestLoserCanDisputeButNotWin(t *testing.T) {
	claimWin := func(r *proto.Result) {
		r.Players = slices.Clone(r.Players)
		r.Players[0].Won, r.Players[1].Won = true, false
	}
	for name, test := range map[string]struct {
		alter    func(*proto.Result)
		versions int
	}{"withholds": {nil, 1}, "alters": {claimWin, 2}} {
		t.Run(name, func(t *testing.T) {
			s := wonBySecond(t, 2)
			s.server.inspect = func(from proto.Peer, msg *proto.Live) {
				switch {
				case from != s.clients[0].peer || msg.Result == nil:
				case test.alter == nil:
					*msg = proto.Live{Seek: new(false)}
				default:
					msg.Result = new(*msg.Result)
					test.alter(msg.Result)
				}
			}
			if v := s.verdict(15*time.Second + hub.ResultTime); v.Agreed || len(v.Versions) != test.versions {
				t.Errorf("got %+v", v)
			}
		})
	}
}

func TestAdminWinsNothingByKicking(t *testing.T) {
	s := wonBySecond(t, 2)
	s.check(s.clients[0].do(ui.Command{Do: ui.Kick, Value: int(s.clients[1].peer.ID)}))
	if v := s.verdict(time.Minute); v.Agreed || !v.Versions[0].Forfeit {
		t.Errorf("got %+v", v)
	}
}

func TestQuitterLosesByForfeit(t *testing.T) {
	s := wonBySecond(t, 2)
	s.clients[1].leave()
	if v := s.verdict(5 * time.Second); !v.Agreed || !v.Versions[0].Forfeit || !slices.Equal(winners(v.Versions[0]), []string{"Player 1"}) {
		t.Errorf("got %+v", v)
	}
}
