package netsim

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// runWorkload plays a minute of buttons, or of analog input.
func runWorkload(t *testing.T, players int, line Network, analog bool) Report {
	t.Helper()
	cfg := Config{Players: players, Frames: 3600, Seed: 1, Network: line, Analog: analog}
	if !analog {
		return mustRun(t, cfg)
	}
	report, err := Run(sumGame[mouse](), cfg)
	if err != nil || !report.Agreed {
		t.Fatalf("%+v: agreed %t, error %v", cfg, report.Agreed, err)
	}
	return report
}

func TestWireCost(t *testing.T) {
	for analog, most := range map[bool]float64{false: 3844, true: 5000} {
		for _, loss := range []float64{0, 0.05} {
			r := runWorkload(t, 2, Network{RTT: reference.RTT, Loss: loss}, analog)
			if r.WireBytesPerSecond > most || r.WireBytesPerSecond < 1000 {
				t.Errorf("analog %t, loss %v: a link carries %.0f B/s, want at most %.0f", analog, loss, r.WireBytesPerSecond, most)
			}
		}
	}
}

func TestStalls(t *testing.T) {
	t.Parallel()
	for _, analog := range []bool{false, true} {
		for players := 2; players <= 8; players++ {
			if r := runWorkload(t, players, badLine, analog); r.Stalls > 0 || r.InputDelay > 2 {
				t.Errorf("analog %t, %d players at 100 ms: %d stalls at a delay of %d, want none at 2", analog, players, r.Stalls, r.InputDelay)
			}
			if r := runWorkload(t, players, worseLine, analog); r.Stalls >= 3600/100 || r.InputDelay > 4 {
				t.Errorf("analog %t, %d players at 250 ms: %d stalls at a delay of %d, want under 1%% at 4", analog, players, r.Stalls, r.InputDelay)
			}
		}
	}
}

// At full pace, seven links and their acknowledgements need more than the uplink has.
func TestEightMiceShareASlowUplink(t *testing.T) {
	s := inLobbyWith(t, sumGame[mouse](), Network{RTT: reference.RTT, Bandwidth: 350_000 / 8}, 8, analog[uint64, mouse]).begun()
	s.runFor(3 * time.Second)
	before := stalls(s.clients...)
	s.runFor(20 * time.Second)
	if status := s.clients[0].Status(); stalls(s.clients...) > before || status.Players != 8 || status.Peers[0].RTTMs > 200 {
		t.Errorf("%d stalls, and then %+v", stalls(s.clients...)-before, status)
	}
}

type aim struct {
	X, Y int16
	Fire bool
}

func TestButtonBesideAMouseLeavesInTheTickItIsRead(t *testing.T) {
	var s *scene
	var pressedAt []time.Duration
	s = inLobbyWith(t, sumGame[aim](), reference, 2, func(machine int, rng *rand.Rand) func(*uint64, int) aim {
		move, n := analog[uint64, mouse](machine, rng), 0
		return func(state *uint64, seat int) aim {
			at := move(state, seat)
			if n++; machine == 0 && n%17 <= 1 { // a tap of one frame
				pressedAt = append(pressedAt, s.now)
			}
			return aim{at.X, at.Y, n%17 == 0}
		}
	})
	s.begun()
	pressedAt = nil
	sentAt, sent := map[time.Duration]bool{}, s.path(0, 1).bytes
	for end := s.now + 10*time.Second; s.now < end; sent = s.path(0, 1).bytes {
		s.advance(s.events[0].at - s.now)
		sentAt[s.now] = sentAt[s.now] || s.path(0, 1).bytes > sent
	}
	for _, at := range pressedAt {
		if !sentAt[at] {
			t.Errorf("nothing left at %v", at)
		}
	}
	if len(pressedAt) < 60 {
		t.Errorf("the button changed %d times", len(pressedAt))
	}
}

func TestInputDelayFollowsTheNetwork(t *testing.T) {
	// What is shown is checked against when the inputs, which count the ticks, are played.
	type counts struct{ Frames, Newest int16 }
	game := netcode.Game[counts, int16]{
		ID: "counts/1", Start: func(netcode.Setup) (s counts) { return s },
		Step: func(s *counts, f *netcode.Frame[int16]) { s.Frames, s.Newest = s.Frames+1, f.Inputs[0] },
	}
	s := inLobbyWith(t, game, Network{}, 2, func(int, *rand.Rand) func(*counts, int) int16 {
		return func(s *counts, _ int) int16 { return s.Frames }
	}).begun()
	steady := inMatch(t, tallyGame(0), Network{}, 2)
	for _, step := range []struct {
		rtt   time.Duration
		delay int
	}{{0, 0}, {130 * time.Millisecond, 2}, {270 * time.Millisecond, 4}, {70 * time.Millisecond, 1}} {
		s.RTT, steady.RTT = step.rtt, step.rtt
		s.runFor(15 * time.Second)
		steady.runFor(8 * time.Second)
		state := stateOf[counts](s.clients[0])
		shown, played := s.clients[0].Status().InputDelay, int(state.Frames-1-state.Newest)
		if got := steady.clients[0].Status().InputDelay; got != step.delay || shown != step.delay || played != shown {
			t.Errorf("at %v the delay is %d with buttons, and with analog input %d, shown as %d; want %d", step.rtt, got, played, shown, step.delay)
		}
	}
	s.playOn()
	steady.playOn()
}

func TestEveryTickRateTakesTheSameLine(t *testing.T) {
	for _, hz := range []int{30, 120, 144, 240} {
		game := sumGame[mouse]()
		game.TickRate = hz
		for _, cfg := range []Config{{Network: badLine, Analog: true}, {Network: worseLine}} {
			cfg.Players, cfg.Frames = 3, 30*hz
			if r, err := Run(game, cfg); err != nil || !r.Agreed || r.Stalls > 0 {
				t.Errorf("at %d Hz, %+v: %d stalls, agreed %t, error %v", hz, cfg, r.Stalls, r.Agreed, err)
			}
		}
	}
}

func TestPredictSavesRollbacksAndChangesNothing(t *testing.T) {
	type stick struct {
		X       int16
		Pressed bool
	}
	rollbacks := func(predict func(a, b stick) stick) int {
		game := sumGame[stick]()
		game.Predict = predict
		s := inLobbyWith(t, game, reference, 2, func(int, *rand.Rand) func(*uint64, int) stick {
			var in stick
			return func(*uint64, int) stick {
				in.X += 3
				in.Pressed = in.X%180 == 0
				return in
			}
		}).begun()
		s.do(0, ui.Command{Do: ui.Delay, Value: 0})
		s.runFor(10 * time.Second)
		s.playOn()
		return s.clients[1].Status().Rollbacks
	}
	repeating, panicking := rollbacks(nil), rollbacks(func(_, _ stick) stick { panic("no idea") })
	// Only the press itself, once a second, can't be foreseen.
	if guessing := rollbacks(func(a, b stick) stick { return stick{X: 2*b.X - a.X} }); guessing > 25 || repeating < 400 || panicking != repeating {
		t.Errorf("%d rollbacks with Predict, %d without, and %d if it panics", guessing, repeating, panicking)
	}
}
