package netsim

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/docket"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/evidence"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

const raceFrames = 1200

// race is won by whoever has pressed the most.
func race() netcode.Game[tally, buttons] {
	g := tallyGame(raceFrames)
	g.Step = func(s *tally, f *netcode.Frame[buttons]) {
		if stepTally(s, f); f.Number+1 == s.Length {
			f.End(netcode.Result{Winners: netcode.SeatsOf(slices.Index(s.Totals[:], slices.Max(s.Totals[:]))), Scores: s.Totals})
		}
	}
	return g
}

// trick changes the member on a machine. build makes one from a configuration.
type trick func(c *client, cfg room.Config[tally, buttons], build func(room.Config[tally, buttons]) member) member

// contest is a refereed race.
type contest struct {
	*scene
	// idle is set once the honest players have stopped pressing. exhibit is the last that the referee has heard.
	idle    bool
	exhibit []byte
}

// withCheat returns one that the member on a machine is losing.
func withCheat(t *testing.T, network Network, players, cheat int, modify trick) *contest {
	t.Helper()
	s := new(contest)
	s.scene = inLobbyWith(t, race(), network, 0, func(machine int, rng *rand.Rand) func(*tally, int) buttons {
		noise := mash[tally, buttons](machine, rng)
		return func(state *tally, seat int) buttons {
			if s.idle {
				return buttons{}
			}
			return buttons{A: uint8(10 + machine), B: noise(state, seat).B}
		}
	})
	s.server.referee = func(h *docket.Hearing) docket.Answer {
		s.exhibit = h.Exhibit
		return refereeOf(race())(h)
	}
	honest := s.newMember
	s.newMember = func(c *client, as guest) member {
		if c.machine != cheat {
			return honest(c, as)
		}
		cfg := room.Config[tally, buttons]{
			Game: race(), Life: c.peer.Life, Token: c.token, Store: c.store, Seed: 1, Network: c,
			Read: func(*tally, int, int) buttons { return buttons{A: 5} },
		}
		return modify(c, cfg, func(cfg room.Config[tally, buttons]) member {
			m, err := room.New(cfg)
			s.check(err)
			return m
		})
	}
	s.check(s.gather(make([]guest, players)...))
	s.runFor(time.Second)
	s.act = func(c *client) { _ = c.do(ui.Command{Do: ui.Resume}) }
	s.begun()
	return s
}

func unmodified(_ *client, cfg room.Config[tally, buttons], build func(room.Config[tally, buttons]) member) member {
	return build(cfg)
}

// wantBeaten checks that the cheat has lost, and that an honest player has won.
func (s *scene) wantBeaten(limit time.Duration, cheat int) docket.Verdict {
	s.t.Helper()
	v := s.verdict(limit)
	all := fates(v)
	if len(all) != len(s.clients) || all[cheat] != proto.Lost || !slices.Contains(all, proto.Won) || !v.Verified {
		s.t.Fatalf("the fates are %v: %+v", all, v)
	}
	if slices.ContainsFunc(v.Cheats, func(id proto.ID) bool { return id != s.clients[cheat].peer.ID }) {
		s.t.Errorf("it blames %v", v.Cheats)
	}
	return v
}

// eachCheat runs a story with the admin as the cheat, and with another, on a good line and a bad one.
func eachCheat(t *testing.T, story func(t *testing.T, network Network, cheat int)) {
	for cheat := range 2 {
		for _, network := range []Network{reference, {RTT: 200 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.1}} {
			t.Run(fmt.Sprintf("machine %d at %v", cheat, network.RTT), func(t *testing.T) { story(t, network, cheat) })
		}
	}
}

func TestHonestMatchIsVerified(t *testing.T) {
	eachCheat(t, func(t *testing.T, network Network, loser int) {
		if v := withCheat(t, network, 2, loser, unmodified).wantBeaten(time.Minute, loser); len(v.Cheats) > 0 || v.Versions[0].Forfeit {
			t.Errorf("got %+v", v)
		}
	})
}

func TestWinnerIsVerifiedThoughTheLoserHasGone(t *testing.T) {
	eachCheat(t, func(t *testing.T, network Network, loser int) {
		s := withCheat(t, network, 2, loser, unmodified)
		s.runFor(8 * time.Second)
		s.clients[loser].kill(true)
		s.wantBeaten(2*time.Minute, loser)
	})
}

// fileInstead has a cheat send the server another report and exhibit, once its match is over.
func (s *scene) fileInstead(cheat int, exhibit func(own []byte) []byte, change func(*proto.Statement, *proto.Result)) {
	c, filed := s.clients[cheat], false
	s.server.inspect = func(from proto.Peer, msg *proto.Live) {
		if from != c.peer || msg.Filing == nil || msg.Filing.Own.Read().Stand == proto.Playing {
			return
		}
		filing := msg.Filing
		if *msg = (proto.Live{Seek: new(false)}); filed || filing.Own.Read().Exhibit == nil {
			return
		}
		data := exhibit(c.storedExhibit())
		sum := sha256.Sum256(data)
		filed, filing = true, c.restate(filing, func(said *proto.Statement, r *proto.Result) {
			said.Stand, said.Number, said.Exhibit = proto.Finished, 1000, &proto.Exhibit{Sum: sum[:], Bytes: len(data)}
			change(said, r)
		})
		for at := 0; at < len(data); at += proto.PieceBytes {
			filing.Piece = &proto.Piece{Offset: at, Data: data[at:min(at+proto.PieceBytes, len(data))]}
			s.server.file(c.socket, filing)
		}
	}
}

func (c *client) storedExhibit() []byte {
	var folder struct{ Exhibit []byte }
	_ = json.Unmarshal(c.store.Load()[0], &folder) // Then there is no exhibit.
	return folder.Exhibit
}

func TestCheatWhoReportsFalselyLoses(t *testing.T) {
	for name, lie := range map[string]func(*proto.Result){
		"a win":  func(r *proto.Result) { r.Players[0].Won, r.Players[1].Won = r.Players[1].Won, r.Players[0].Won },
		"a stop": func(r *proto.Result) { r.Players[0].Won, r.Players[1].Won, r.Stopped = false, false, true },
		"a forfeit": func(r *proto.Result) {
			r.Players[0].Won, r.Players[1].Won, r.Forfeit = r.Players[1].Won, r.Players[0].Won, true
		},
	} {
		t.Run(name, func(t *testing.T) {
			eachCheat(t, func(t *testing.T, network Network, cheat int) {
				s := withCheat(t, network, 2, cheat, unmodified)
				s.fileInstead(cheat, slices.Clone, func(_ *proto.Statement, r *proto.Result) { lie(r) })
				s.wantBeaten(time.Minute, cheat)
			})
		})
	}
}

func TestCheatWhoForgesAnothersInputLosesAlthoughItLeadsToAWin(t *testing.T) {
	eachCheat(t, func(t *testing.T, network Network, cheat int) {
		// The forgery is a real recording of the same match, in which the opponent presses nothing.
		dream := withCheat(t, network, 2, cheat, unmodified)
		dream.idle = true
		won := dream.verdict(time.Minute).Versions[0].Result
		forged, err := evidence.ParseExhibit(dream.exhibit)
		if dream.check(err); !won.Players[cheat].Won {
			t.Fatalf("the forgery ends in %+v", won)
		}

		s := withCheat(t, network, 2, cheat, unmodified)
		s.fileInstead(cheat, func(own []byte) []byte {
			genuine, err := evidence.ParseExhibit(own)
			s.check(err)
			byOpponent := func(v evidence.Voucher) bool { return v.By == s.clients[1-cheat].peer.ID }
			forged.Vouchers = append(slices.DeleteFunc(forged.Vouchers, byOpponent), genuine.Vouchers...) // It lacks the opponent's key.
			return forged.Bytes()
		}, func(said *proto.Statement, r *proto.Result) {
			if *r = won; r.Seed != said.Seed {
				t.Fatal("the forgery is of another match")
			}
		})
		s.wantBeaten(time.Minute, cheat)
	})
}

// isDatagram tells a link's packets that carry input from its pings and reliable messages.
func isDatagram(packet []byte) bool { return packet[0]&0xF == 0 }

// censor is a network that sends only the packets that it allows.
type censor struct {
	*client
	allows func(to proto.Peer, datagram bool) bool
	files  func() bool
}

func (c censor) ToPeer(to proto.Peer, data []byte, reliable bool) {
	if c.allows(to, isDatagram(data)) {
		c.client.ToPeer(to, data, reliable)
	}
}

func (c censor) ToServer(msg proto.Live) {
	if msg.Relay != nil && c.allows(c.world.clients[msg.Relay.Peer-1].peer, isDatagram(msg.Relay.Data)) || msg.Relay == nil && c.files() {
		c.client.ToServer(msg)
	}
}

// twoFaced is a member with a twin, which hears all that it does.
type twoFaced struct {
	member
	twin member
}

func (m twoFaced) FromServer(now time.Duration, msg proto.Live) {
	m.twin.FromServer(now, msg)
	m.member.FromServer(now, msg)
}

func (m twoFaced) FromPeer(now time.Duration, from proto.Peer, data []byte) {
	m.twin.FromPeer(now, from, data)
	m.member.FromPeer(now, from, data)
}

func (m twoFaced) SetRoute(p proto.Peer, r ui.Route) {
	m.twin.SetRoute(p, r)
	m.member.SetRoute(p, r)
}

func (m twoFaced) Do(now time.Duration, cmd ui.Command) error {
	_ = m.twin.Do(now, cmd)
	return m.member.Do(now, cmd)
}

func (m twoFaced) Tick(now time.Duration) time.Duration {
	return min(m.twin.Tick(now), m.member.Tick(now))
}

// The twin's input differs from just before frame 360, for which both vouch.
func TestCheatWhoSendsEachPeerOtherInputLoses(t *testing.T) {
	eachCheat(t, func(t *testing.T, network Network, cheat int) {
		s := withCheat(t, network, 3, cheat, func(c *client, cfg room.Config[tally, buttons], build func(room.Config[tally, buttons]) member) member {
			byTwin := func(to proto.Peer, datagram bool) bool { return to.ID == 3 && datagram }
			twin := cfg
			twin.Store, twin.Network = nil, censor{c, byTwin, func() bool { return false }}
			twin.Read = func(s *tally, seat, _ int) buttons { return buttons{A: 5, B: uint8(min(1, s.Totals[seat]/(5*352)))} }
			cfg.Network = censor{c, func(to proto.Peer, datagram bool) bool { return !byTwin(to, datagram) }, func() bool { return true }}
			return twoFaced{build(cfg), build(twin)}
		})
		if v := s.wantBeaten(3*time.Minute, cheat); len(v.Cheats) != 1 {
			t.Errorf("nobody was caught: %+v", v)
		}
	})
}

func TestCheatWhoSubstitutesAStateLoses(t *testing.T) {
	eachCheat(t, func(t *testing.T, network Network, cheat int) {
		withCheat(t, network, 2, cheat, func(_ *client, cfg room.Config[tally, buttons], build func(room.Config[tally, buttons]) member) member {
			cfg.Game.Step = func(s *tally, f *netcode.Frame[buttons]) {
				if f.Number == raceFrames/2 {
					s.Totals[cheat] += 1_000_000
				}
				race().Step(s, f)
			}
			return build(cfg)
		}).wantBeaten(3*time.Minute, cheat)
	})
}

func TestCheatWhoStallsLoses(t *testing.T) {
	for name, patience := range map[string]time.Duration{"and the other stays": time.Hour, "until the other leaves": 25 * time.Second} {
		t.Run(name, func(t *testing.T) {
			eachCheat(t, func(t *testing.T, network Network, cheat int) {
				stalls := false
				s := withCheat(t, network, 2, cheat, func(c *client, cfg room.Config[tally, buttons], build func(room.Config[tally, buttons]) member) member {
					cfg.Network = censor{c, func(_ proto.Peer, datagram bool) bool { return !stalls || !datagram }, func() bool { return !stalls }}
					return build(cfg)
				})
				s.runFor(5 * time.Second)
				if stalls = true; !s.runUntil(patience, func() bool { return len(s.server.verdicts) > 0 }) {
					s.clients[1-cheat].leave()
				}
				s.wantBeaten(time.Minute, cheat)
			})
		})
	}
}

func TestVouchersAddLittleTraffic(t *testing.T) {
	for _, players := range []int{2, 4, 8} {
		var rates []float64
		for _, refereed := range []bool{false, true} {
			r, err := Run(tallyGame(3600), Config{Players: players, Frames: 4000, Seed: 1, Network: reference, Refereed: refereed})
			if rates = append(rates, r.WireBytesPerSecond); err != nil || refereed != (r.Hearing != nil) {
				t.Fatalf("with %d players: %v, and a hearing of %d bytes", players, err, len(r.Hearing))
			}
		}
		if t.Logf("%d players: %.0f bytes a second", players, rates); rates[1] <= rates[0] || rates[1] > 1.05*rates[0] {
			t.Error("that is not up to 5% more")
		}
	}
}

func FuzzReferee(f *testing.F) {
	r, err := Run(tallyGame(200), Config{Players: 2, Frames: 400, Seed: 1, Refereed: true})
	var h docket.Hearing
	if err = cmp.Or(err, json.Unmarshal(r.Hearing, &h)); err != nil {
		f.Fatal(err)
	}
	f.Add(h.Exhibit)
	f.Fuzz(func(t *testing.T, exhibit []byte) {
		h.Exhibit = exhibit
		if answer := refereeOf(tallyGame(200))(&h); answer.Doubt == "" && len(answer.Replay) == 0 {
			t.Error("it has neither a doubt nor a replay")
		}
	})
}
