package netsim

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// pressed is what the player on a machine presses the nth time that they are asked.
func pressed(seed uint64, machine, n int) buttons {
	if n < 0 {
		return buttons{}
	}
	x := rand.NewPCG(seed, uint64(machine<<20+n/(3+machine))).Uint64()
	return buttons{uint8(x), uint8(x >> 8)}
}

// The offline run calls the game's own functions, and nothing of the library. On the worst
// of these networks a link can be out for so long that one of its ends sits out the rest of
// the match, as too slow. That must stay rare.
func TestMatchesEndAsAnOfflineRunDoes(t *testing.T) {
	const frames, maxWithAbsence = 120, 2
	var withAbsence atomic.Int32
	eachSeed(t, 1, 1000, func(seed uint64) error {
		rng, game := rand.New(rand.NewPCG(seed, 0)), tallyGame(frames)
		game.Lobby = netcode.Lobby{}
		var start tally
		begin := game.Start
		game.Start = func(s netcode.Setup) tally { start = begin(s); return start }
		w, err := newWorld(game, seed, randomNetwork(rng), func(machine int, _ *rand.Rand) func(*tally, int) buttons {
			n := -1
			return func(*tally, int) buttons { n++; return pressed(seed, machine, n) }
		})
		if err != nil {
			return err
		}
		delays := make([]int, 2+seed%7)
		if err := w.gather(make([]guest, len(delays))...); err != nil {
			return err
		}
		for i, c := range w.clients {
			delays[i] = rng.IntN(5)
			if err := c.do(ui.Command{Do: ui.Delay, Value: delays[i]}); err != nil {
				return err
			}
		}
		if err := w.start(); err != nil {
			return err
		}
		if !w.runUntil(time.Minute, w.allIn(ui.Results)) {
			return w.stuck("the match had not ended")
		}
		want, absences := start, stateOf[tally](w.clients[0]).Absences
		if absences != start.Absences && withAbsence.Add(1) > maxWithAbsence {
			return fmt.Errorf("yet another match left a player out, for these frames: %v", absences)
		}
		for f := range netcode.Tick(frames) {
			frame := netcode.Frame[buttons]{Number: f, Inputs: make([]buttons, len(delays))}
			for machine, delay := range delays {
				if int(f) < frames-int(absences[machine]) {
					frame.Present |= 1 << machine
					frame.Inputs[machine] = pressed(seed, machine, int(f)-delay)
				}
			}
			stepTally(&want, &frame)
		}
		for _, c := range w.clients {
			if absences[c.machine] > 0 { // It follows at a distance, and is told the result.
				if got, first := c.View().Outcome, w.clients[0].View().Outcome; got == nil || !reflect.DeepEqual(got, first) {
					return fmt.Errorf("machine %d shows the outcome %+v, and the admin %+v", c.machine, got, first)
				}
				continue
			}
			if got := *stateOf[tally](c); got != want {
				return fmt.Errorf("machine %d ended in %+v, and the offline run in %+v", c.machine, got, want)
			}
			if got, first := c.Status().Frame, w.clients[0].Status().Frame; got != first {
				return fmt.Errorf("machine %d stopped on frame %d, and the admin on %d", c.machine, got, first)
			}
		}
		return nil
	})
}

func mustRun(t *testing.T, cfg Config) Report {
	t.Helper()
	report, err := Run(tallyGame(0), cfg)
	if err != nil || !report.Agreed {
		t.Fatalf("%+v: agreed %t, error %v", cfg, report.Agreed, err)
	}
	return report
}

func TestSameSeedSameReport(t *testing.T) {
	cfg := Config{Players: 4, Frames: 600, Seed: 7, Computer: true, Network: randomNetwork(rand.New(rand.NewPCG(7, 7)))}
	first, second := mustRun(t, cfg), mustRun(t, cfg)
	cfg.Seed++
	if !reflect.DeepEqual(first, second) || reflect.DeepEqual(first, mustRun(t, cfg)) {
		t.Error("the seed, and only the seed, must decide the report")
	}
}

func TestRunNoticesAGameThatIsNotDeterministic(t *testing.T) {
	game, calls := tallyGame(0), uint64(0)
	game.Step = func(s *tally, _ *netcode.Frame[buttons]) { calls++; s.Hash += calls }
	if report, _ := Run(game, Config{Players: 2, Frames: 100, Network: reference}); report.Agreed {
		t.Error("the players agreed")
	}
}

func TestRunGivesUpOnAStateOverTheLimitAtOnce(t *testing.T) {
	g, starts := tallyGame(0), 0
	g.Encode = func(buf []byte, _ *tally) []byte {
		starts++
		return append(buf, make([]byte, netcode.MaxStateBytes+1)...)
	}
	g.Decode = func([]byte, *tally) error { return nil }
	if _, err := Run(g, Config{Players: 2, Frames: 1}); err == nil || !strings.Contains(err.Error(), "4 MiB") || strings.Contains(err.Error(), "\n") || starts > 4 {
		t.Errorf("after %d tries: %v", starts, err)
	}
}

func TestRunRefusesBadConfigs(t *testing.T) {
	for _, cfg := range []Config{
		{Players: 1, Frames: 1}, {Players: 9, Frames: 1}, {Players: 2},
		{Players: 2, Frames: 1, Network: Network{Loss: 5}}, {Players: 2, Frames: 1, Network: Network{Loss: math.NaN()}},
		{Players: 2, Frames: 1, Network: Network{RTT: -1}}, {Players: 2, Frames: 1, Outages: []Outage{{To: 2}}},
	} {
		if _, err := Run(tallyGame(0), cfg); err == nil {
			t.Errorf("%+v was taken", cfg)
		}
	}
}

func TestPlayResumesAfterABlackout(t *testing.T) {
	for _, length := range []time.Duration{300 * time.Millisecond, time.Second, 2 * time.Second, 20 * time.Second} {
		for _, players := range []int{2, 3} {
			s := inMatch(t, tallyGame(0), reference, players)
			s.isolate([]int{1}, s.others(1), length)
			s.runFor(length)
			s.everyone(4*time.Second, "all are back", func(c *client) bool { return c.Phase() == ui.Playing && c.Status().Players == players })
			s.playOn()
		}
	}
}

// A pair that can't reach each other goes through the server, or else a third player.
func TestBrokenPairDropsNobody(t *testing.T) {
	for _, serverDown := range []bool{false, true} {
		for _, oneWay := range []bool{false, true} {
			s := inMatch(t, tallyGame(0), reference, 3)
			if serverDown {
				s.server.crash(s.lives)
			}
			if s.cut(1, 2, time.Hour); !oneWay {
				s.cut(2, 1, time.Hour)
			}
			s.runFor(10 * time.Second)
			s.playOn()
			if absences := stateOf[tally](s.clients[0]).Absences; absences != [netcode.MaxPlayers]int32{} {
				t.Errorf("server down %t, one way %t: frames missed by seat: %v", serverDown, oneWay, absences)
			}
			if peers := s.clients[1].Status().Peers; peers[0].Route != ui.Direct || peers[1].Route != ui.Relay {
				t.Errorf("server down %t, one way %t: the routes are %+v", serverDown, oneWay, peers)
			}
		}
	}
}

// depths returns how many frames each player predicts on average, over some time.
func (s *scene) depths(d time.Duration) (least, most float64) {
	before := make([][2]int, len(s.clients))
	for i, c := range s.clients {
		before[i] = [2]int{c.Stats().Predicted, c.Stats().Ticks}
	}
	s.runFor(d)
	least = math.Inf(1)
	for i, c := range s.clients {
		depth := float64(c.Stats().Predicted-before[i][0]) / float64(c.Stats().Ticks-before[i][1])
		least, most = min(least, depth), max(most, depth)
	}
	return least, most
}

func TestTimeSyncEvensOutDriftingClocks(t *testing.T) {
	for _, drift := range []float64{0.01, 0.03} {
		for _, players := range []int{2, 4} {
			s := inMatch(t, tallyGame(0), Network{RTT: reference.RTT, Jitter: 10 * time.Millisecond, Drift: drift}, players)
			stalls := s.clients[1].Stats().Stalls
			if least, most := s.depths(30 * time.Second); most-least > 1 || s.clients[1].Stats().Stalls > stalls {
				t.Errorf("%d players, drift %v: depths from %.2f to %.2f, %d stalls", players, drift, least, most, s.clients[1].Stats().Stalls-stalls)
			}
		}
	}
}

func TestUnequalDelaysPredictEquallyDeep(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 2)
	s.do(0, ui.Command{Do: ui.Delay, Value: 0})
	s.do(1, ui.Command{Do: ui.Delay, Value: 4})
	s.runFor(3 * time.Second)
	if least, most := s.depths(10 * time.Second); most-least > 1 {
		t.Errorf("depths from %.2f to %.2f", least, most)
	}
}

func TestGameSpeedIsTheTickRate(t *testing.T) {
	s := inMatch(t, tallyGame(0), Network{RTT: reference.RTT, Jitter: 20 * time.Millisecond, Loss: 0.05}, 4)
	before := s.clients[0].Status().Frame
	s.runFor(time.Minute)
	if frames := s.clients[0].Status().Frame - before; frames < 3582 || frames > 3618 {
		t.Errorf("a minute had %d frames, want 3,600 within half a percent", frames)
	}
}

func TestFiftyRematchesIgnoreLatePackets(t *testing.T) {
	s := inLobby(t, tallyGame(30), Network{RTT: 200 * time.Millisecond, Jitter: 90 * time.Millisecond, Duplicate: 0.3, Reorder: 0.2}, 3)
	for _, p := range s.paths {
		p.echoUntil = time.Hour // A copy of every packet comes seconds late, in a later match.
	}
	for match := range 50 {
		s.check(s.start())
		s.within(10*time.Second, "the match ends", s.allIn(ui.Results))
		wins := 0
		for _, m := range s.clients[1].View().Members {
			wins += m.Wins
		}
		for _, c := range s.clients {
			s.check(s.verify(c))
			if c.Status().Desyncs > 0 || wins != match+1 {
				t.Fatalf("match %d: %d desyncs, %d wins in the score", match, c.Status().Desyncs, wins)
			}
		}
	}
}

// At 240 Hz the window is at its largest. With the input delay, a player can then confirm more
// than that beyond another.
func TestAMatchEndsWithOnePlayerFarAhead(t *testing.T) {
	g := tallyGame(1200)
	g.TickRate = 240
	for lag := 100 * time.Millisecond; lag <= 500*time.Millisecond; lag += 20 * time.Millisecond {
		s := inMatch(t, g, reference, 2)
		s.line(0).lag = lag
		s.within(time.Minute, fmt.Sprint("there is a result with ", lag, " of lag"), s.allIn(ui.Results))
		if noticed(s.clients[0], "was closed")+noticed(s.clients[1], "was closed") > 0 {
			t.Errorf("with %v of lag, a link was closed", lag)
		}
	}
}
