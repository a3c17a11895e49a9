package netsim

import (
	"flag"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/bridge"
	"github.com/hindsight-netplay/hindsight/netcode/internal/replay"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

var record = flag.String("record", "", "write the replay of TestReplayOfAnEventfulMatch to this file")

func TestReplayOfAnEventfulMatch(t *testing.T) {
	s := inMatch(t, tallyGame(1500), reference, 3)
	s.clients[0].Corrupt(s.clients[0].now())
	s.do(0, ui.Command{Do: ui.Swap, Value: 1})
	s.do(1, ui.Command{Do: ui.Swap, Value: 0})
	s.runFor(2 * time.Second)
	s.isolate([]int{0}, s.others(0), 4*time.Second)
	s.runFor(7 * time.Second)
	s.do(0, ui.Command{Do: ui.Resync})
	s.awaitResume(2*time.Second, 1)
	s.reload(s.clients[2])
	s.within(30*time.Second, "the match ends", s.allIn(ui.Results))
	for _, c := range s.clients {
		replay, err := netcode.OpenReplay(tallyGame(1500), c.Replay())
		s.check(err)
		s.check(replay.Verify())
		if late := c.machine == 2; replay.Checksum() != c.View().Outcome.Checksum || replay.Names()[0] != "Player 2" || (replay.First() > 0) != late {
			t.Errorf("machine %d: frames %d to %d end in %s with %q", c.machine, replay.First(), replay.End(), replay.Checksum(), replay.Names())
		}
	}
	if *record != "" {
		s.check(os.WriteFile(*record, s.clients[0].Replay(), 0o600))
	}
}

// version1 was recorded by TestReplayOfAnEventfulMatch. It must open for good, so it
// is never recorded again.
func version1(tb testing.TB) []byte {
	tb.Helper()
	data, err := os.ReadFile("testdata/version1.replay")
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func openVersion1(t *testing.T, data []byte) *netcode.Replay[tally] {
	t.Helper()
	replay, err := netcode.OpenReplay(tallyGame(1500), data)
	if err == nil {
		err = replay.Verify()
	}
	if err != nil {
		t.Fatal(err)
	}
	return replay
}

func TestVersion1ReplayOpensWhole(t *testing.T) {
	replay := openVersion1(t, version1(t))
	if result, over := replay.Result(); !over || result.Winners.Count() != 1 || replay.Truncated() || replay.Checksum() != "e38fc5a96876fd81" {
		t.Errorf("it ends in %s, with %+v", replay.Checksum(), result)
	}
}

func TestSeekingGivesTheSameStatesAsPlaying(t *testing.T) {
	replay, played := openVersion1(t, version1(t)), map[netcode.Tick]string{}
	for frame := range replay.End() + 1 {
		if err := replay.Seek(frame); err != nil {
			t.Fatal(err)
		}
		played[replay.Frame()] = replay.Checksum()
	}
	for frame := replay.End() + 40; frame > -40; frame -= 37 {
		if err := replay.Seek(frame); err != nil || replay.Checksum() != played[replay.Frame()] || replay.Frame() < min(frame, replay.End()) {
			t.Errorf("seeking to %d came to frame %d: %v", frame, replay.Frame(), err)
		}
	}
}

func TestTruncatedReplayPlaysUpToTheCut(t *testing.T) {
	data := version1(t)
	var frames netcode.Tick
	for n := range data {
		if _, err := netcode.OpenReplay(tallyGame(1500), data[:n]); err != nil && frames == 0 && n < 600 {
			continue // Its header is cut.
		}
		replay := openVersion1(t, data[:n])
		if !replay.Truncated() || replay.Frame() < frames {
			t.Fatalf("%d bytes play %d frames, and truncated is %t", n, replay.Frame(), replay.Truncated())
		}
		frames = replay.Frame()
	}
	if frames < 1500 {
		t.Errorf("all but the last byte play only %d frames", frames)
	}
}

func TestEveryDamagedByteIsAnError(t *testing.T) {
	data := version1(t)
	for i := range data {
		data[i] ^= 1 << (i % 8)
		if _, err := netcode.OpenReplay(tallyGame(1500), data); err == nil {
			t.Errorf("damage to byte %d went unnoticed", i)
		}
		data[i] ^= 1 << (i % 8)
	}
}

func TestReplayOfSomethingElseSaysSo(t *testing.T) {
	other, altered := tallyGame(1500), tallyGame(1500)
	other.ID = "race/2"
	altered.Step = func(s *tally, f *netcode.Frame[buttons]) { stepTally(s, f); s.Hash++ }
	for want, test := range map[string]struct {
		game netcode.Game[tally, buttons]
		data []byte
	}{
		`of the game "tally/1", and this is "race/2"`: {other, version1(t)},
		"its rules have changed":                      {altered, version1(t)},
		"not a Hindsight replay":                      {other, []byte("GIF89a")},
		"format version 4":                            {other, []byte("HSRP\x04")},
	} {
		replay, err := netcode.OpenReplay(test.game, test.data)
		if err == nil {
			err = replay.Verify()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestStartThatChangesItsSetupSpoilsNoReplay(t *testing.T) {
	g := tallyGame(200)
	g.Start = func(setup netcode.Setup) tally {
		setup.Settings[0]++
		return tally{Hash: uint64(setup.Settings[0]), Length: 200}
	}
	s := inMatch(t, g, reference, 2)
	s.within(5*time.Second, "the match ends", s.allIn(ui.Results))
	s.check(s.verify(s.clients[0]))
}

func TestResultThatNoFramesLeadToIsNotVerified(t *testing.T) {
	s := inMatch(t, tallyGame(200), reference, 2)
	s.within(5*time.Second, "the match ends", s.allIn(ui.Results))
	file, err := replay.Parse(s.clients[0].Replay())
	s.check(err)
	rules, err := bridge.Compile(tallyGame(200))
	s.check(err)
	machine, err := rules.(*bridge.Rules[buttons, netcode.Setup, netcode.Piece]).Machine(tallyGame(200).Lobby.DefaultSetup(2, 0), nil)
	s.check(err)
	world := machine.NewWorld()
	world.Over, world.OverAt, world.Winners = rollback.ByRules, 200, 2

	forger := replay.NewRecorder(file.Header)
	session := rollback.New(rollback.Config{Machine: machine, Journal: forger})
	s.check(session.Enter(rollback.Saved{Frame: 200, Data: world.Append(nil)}))
	forged, err := netcode.OpenReplay(tallyGame(200), forger.File(session, nil))
	s.check(err)
	if result, _ := forged.Result(); result.Winners != 2 {
		t.Fatalf("the forgery has the result %+v", result)
	}
	if err := forged.Verify(); err == nil || !strings.Contains(err.Error(), "lacks the frames that led to it") {
		t.Errorf("got %v", err)
	}
}

// Like the other fixtures, this is never recorded again.
func TestVersion3ReplayOfAForfeitOpensWhole(t *testing.T) {
	data, err := os.ReadFile("testdata/version3.replay")
	if err != nil {
		t.Fatal(err)
	}
	replay, err := netcode.OpenReplay(tallyGame(0), data)
	if err == nil {
		err = replay.Verify()
	}
	if err != nil {
		t.Fatal(err)
	}
	if result, over := replay.Result(); !over || !replay.Forfeit() || result.Winners != netcode.SeatsOf(0) {
		t.Errorf("the result is %+v", result)
	}
}

func TestVerifyListsEachLoadAndFindsAForgedOne(t *testing.T) {
	g := tallyGame(300)
	s := inMatch(t, g, reference, 2)
	s.do(0, ui.Command{Do: ui.Resync})
	s.awaitResume(2*time.Second, 1)
	s.within(10*time.Second, "the match ends", s.allIn(ui.Results))
	honest, err := netcode.OpenReplay(g, s.clients[0].Replay())
	s.check(err)
	s.check(honest.Verify())
	if loads := honest.Loads(); len(loads) != 1 || loads[0].From != loads[0].Frame || loads[0].Differs {
		t.Errorf("the loads are %+v", loads)
	}

	// A forger plays with no input, and swaps the state in the last frame but one.
	rules, err := bridge.Compile(g)
	s.check(err)
	machine, err := rules.(*bridge.Rules[buttons, netcode.Setup, netcode.Piece]).Machine(honest.Setup(), nil)
	s.check(err)
	file, err := replay.Parse(s.clients[0].Replay())
	s.check(err)
	forger := replay.NewRecorder(file.Header)
	session := rollback.New(rollback.Config{Machine: machine, Journal: forger})
	session.Begin(rollback.Term{Players: 1})
	playTo := func(frame rollback.Frame) {
		for session.Limit(frame); session.Confirmed() < frame; s.now += time.Second / 60 {
			session.Advance(s.now, func(buf []byte, _ int) []byte { return append(buf, 0, 0) }, nil)
		}
	}
	playTo(299)
	world := machine.NewWorld()
	world.State.Value().(*tally).Totals[0] = 1000
	_, err = session.Load(rollback.Saved{Frame: 299, Data: world.Append(nil)})
	s.check(err)
	playTo(300)
	forged, err := netcode.OpenReplay(g, forger.File(session, nil))
	s.check(err)
	if err := forged.Verify(); err == nil || !strings.Contains(err.Error(), "loads a state at frame 299") {
		t.Errorf("got %v", err)
	}
	if result, _ := forged.Result(); result.Scores[0] != 1000 {
		t.Errorf("the forgery has the result %+v", result)
	}
}
