package netsim

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// openInn seats a newcomer at once, as it has no choices.
func openInn(length netcode.Tick, seats int) netcode.Game[inn, buttons] {
	g := innGame(length, seats)
	withoutChoices(&g)
	return g
}

func (s *scene) dropIn(as guest) *client {
	s.t.Helper()
	c := s.join(as)
	s.within(3*time.Second, "the newcomer plays", func() bool { return c.Status().Seat >= 0 })
	return c
}

// wantBook checks what Step has been told, and that everyone has it from the same frames.
func (s *scene) wantBook(want ...string) {
	s.t.Helper()
	s.playOn()
	book := slices.Clone(stateOf[inn](s.living()[0]).Book)
	var got []string
	for _, e := range book {
		got = append(got, e.What)
	}
	if !slices.Equal(got, want) || !s.all(func(c *client) bool { return slices.Equal(stateOf[inn](c).Book, book) }) {
		s.t.Errorf("Step was told %q, want %q on every peer", got, want)
	}
}

func TestStepTellsANewcomerFromOneWhoIsBack(t *testing.T) {
	s := inMatch(t, openInn(0, 2), reference, 1)
	second := s.dropIn(guest{})
	second.kill(true)
	s.runFor(3 * time.Second)
	second = s.reload(second)
	s.wantBook("1: Player 2 []", "1: left", "1: back")

	s.clients[0].leave()
	s.runFor(2 * time.Second)
	s.dropIn(guest{})
	s.wantBook("1: Player 2 []", "1: left", "1: back", "0: left", "0: Player 3 []")
	if scene := sceneOf[inn](second); fmt.Sprint(scene.Names) != "[Player 3 Player 2]" || scene.Seat != 1 || noticed(second, "Player 3 joined.") != 1 {
		t.Errorf("seat %d sees %q, after %v", scene.Seat, scene.Names, second.View().Notices)
	}
}

func TestNewcomerPlaysWithinASecondAndStallsNobody(t *testing.T) {
	for players := 1; players < netcode.MaxPlayers; players++ {
		s := inMatch(t, openInn(0, netcode.MaxPlayers), reference, players)
		stalls := func() (sum int) {
			for _, c := range s.clients[:players] {
				sum += c.Stats().Stalls
			}
			return sum
		}
		before, c := stalls(), s.join(guest{})
		s.within(3*time.Second, "it has the state", func() bool { return c.Replay() != nil })
		had := s.now
		s.within(time.Second-pollEvery, "it plays", func() bool { return c.Phase() == ui.Playing && sceneOf[inn](c).Seat == players })
		t.Logf("with %d playing, it took %v", players, s.now-had)
		if s.playOn(); stalls() != before {
			t.Errorf("%d players stalled %d times", players, stalls()-before)
		}
	}
}

func TestNewcomerMakesTheirChoicesFirst(t *testing.T) {
	s := inMatch(t, innGame(900, 3), reference, 1)
	c := s.join(guest{companions: 1})
	s.within(3*time.Second, "it is asked", func() bool { return c.View().Choosing && c.Phase() == ui.Playing })
	if s.runFor(time.Second); c.Status().Seat >= 0 || c.do(ui.Command{Do: ui.Choose, Picks: []int{1, 1}}) == nil {
		t.Fatal("it was seated unasked, or may pass the budget")
	}
	s.do(1, ui.Command{Do: ui.Choose, Picks: []int{1, 0}})
	s.do(1, ui.Command{Do: ui.Choose, Local: 1, Picks: []int{0, 0}})
	s.do(1, ui.Command{Do: ui.Ready})
	s.wantBook("1: Player 2 [[1 0]]", "2: Player 2 2 [[0 0]]")

	s.within(20*time.Second, "the result", s.allIn(ui.Results))
	s.runFor(time.Second)
	v, wins := s.clients[0].View(), 0
	for seat, m := range v.Members {
		if p := v.Outcome.Players[seat]; p.Member != m.ID || p.Local != m.Local || p.Name != m.Name || p.Won != (m.Wins == 1) {
			t.Errorf("%+v has the result %+v", m, p)
		}
		wins += m.Wins
	}
	if len(v.Members) != 3 || wins != 1 || fmt.Sprint(v.Members[1].Choices, v.Members[2].Choices) != "[[1 0]] [[0 0]]" {
		t.Errorf("the lobby has %+v", v.Members)
	}
}

func TestComputerYieldsItsSeatLastAndTakesItBack(t *testing.T) {
	s := inLobby(t, openInn(0, 3), reference, 1)
	s.do(0, ui.Command{Do: ui.Computers, Value: 1})
	s.begun()
	s.dropIn(guest{})
	third := s.dropIn(guest{})
	s.wantBook("2: Player 2 []", "1: left", "1: Player 3 []")
	third.leave()
	s.runFor(2 * time.Second)
	s.wantBook("2: Player 2 []", "1: left", "1: Player 3 []", "1: left", "1: Computer 1 []")

	s.do(0, stop)
	s.do(1, stop)
	s.within(2*time.Second, "the match stops", s.allIn(ui.Results))
	if v := s.clients[0].View(); len(v.Members) != 3 || !v.Members[2].Computer {
		t.Errorf("the lobby has %+v", v.Members)
	}
}

func TestOneOfTwoGetsTheLastSeatAndTheOtherGetsItOnceItLapses(t *testing.T) {
	s := inMatch(t, openInn(0, 2), reference, 1)
	first, second := s.join(guest{}), s.join(guest{})
	s.runFor(3 * time.Second)
	if first.Status().Seat < 0 {
		first, second = second, first
	}
	s.wantBook(fmt.Sprintf("1: Player %d []", first.machine+1))
	first.kill(true)
	if s.runFor(25 * time.Second); second.Status().Seat >= 0 || !second.View().WantsToPlay {
		t.Fatal("the seat was not held")
	}
	s.within(8*time.Second, "the other has it", func() bool { return second.Status().Seat == 1 })
	late := s.reload(first)
	if s.playOn(); late.Status().Seat >= 0 {
		t.Error("it has taken the seat back")
	}
}

func TestNewcomerWaitsOutAResync(t *testing.T) {
	s := inMatch(t, openInn(0, 3), reference, 2)
	c := s.join(guest{})
	s.within(3*time.Second, "it has the state", func() bool { return c.Replay() != nil })
	s.do(0, ui.Command{Do: ui.Resync})
	s.within(5*time.Second, "it has a seat in the pause", func() bool { return c.View().Pause != nil && c.View().Pause.CanResume })
	s.do(2, ui.Command{Do: ui.Resume})
	s.wantBook("2: Player 3 []")
}

func TestServersSnapshotHasThoseWhoDroppedIn(t *testing.T) {
	s := inMatch(t, openInn(0, 3), reference, 1)
	c := s.dropIn(guest{companions: 1})
	s.runFor(1500 * time.Millisecond)
	s.clients[0].kill(true)
	c = s.reload(c)
	s.within(5*time.Second, "it goes on alone", func() bool { return c.Phase() == ui.Playing && c.Status().Admin })
	s.wantBook("1: Player 2 []", "2: Player 2 2 []", "0: left")
}

func TestReaderNeverSeesAStateThatLacksItsPlayer(t *testing.T) {
	s := inLobbyWith(t, openInn(0, 3), reference, 1, func(int, *rand.Rand) func(*inn, int) buttons {
		return func(state *inn, seat int) buttons {
			if !state.Present.Has(seat) {
				t.Errorf("seat %d is read before it has arrived", seat)
			}
			return buttons{}
		}
	}).begun()
	s.do(0, ui.Command{Do: ui.PauseMatch})
	s.dropIn(guest{})
	s.do(0, ui.Command{Do: ui.Resume})
	s.wantBook("1: Player 2 []")
}

// visited returns the replay of a match in which a seat changes hands.
func visited(t *testing.T) []byte {
	s := inMatch(t, openInn(1500, 2), reference, 1)
	second := s.dropIn(guest{})
	s.runFor(10 * time.Second)
	second.leave()
	s.runFor(2 * time.Second)
	s.dropIn(guest{})
	s.within(20*time.Second, "the result", s.allIn(ui.Results))
	return s.clients[0].Replay()
}

func TestReplayShowsWhoSatWhereWhen(t *testing.T) { showsWhoSatWhereWhen(t, visited(t)) }

// The fixture is from visited. It must open for good, so it is never recorded again.
func TestVersion2ReplayOpensWhole(t *testing.T) {
	data, err := os.ReadFile("testdata/version2.replay")
	if err != nil || data[4] != 2 {
		t.Fatal(err)
	}
	showsWhoSatWhereWhen(t, data)
}

func showsWhoSatWhereWhen(t *testing.T, data []byte) {
	replay, err := netcode.OpenReplay(openInn(1500, 2), data)
	if err != nil || replay.Verify() != nil {
		t.Fatal(err, replay.Verify())
	}
	book := slices.Clone(replay.State().Book)
	want := []netcode.Sitting{
		{Name: "Player 1", End: 1500},
		{Seat: 1, Name: "Player 2", First: book[0].Frame, End: book[1].Frame},
		{Seat: 1, Name: "Player 3", First: book[2].Frame, End: 1500},
	}
	for _, at := range []struct {
		frame netcode.Tick
		name  string
	}{{book[1].Frame, "Player 2"}, {book[0].Frame, ""}, {book[2].Frame + 1, "Player 3"}} {
		if err := replay.Seek(at.frame); err != nil || replay.Names()[1] != at.name || !slices.Equal(replay.Sittings(), want) {
			t.Errorf("at frame %d the names are %q, with the sittings %+v (%v)", at.frame, replay.Names(), replay.Sittings(), err)
		}
	}
}

func TestReplayOfADropInMatchNeedsAGameWithDropIn(t *testing.T) {
	g := openInn(0, 2)
	g.DropIn = false
	plain, dropIn := inMatch(t, g, reference, 2).clients[0].Replay(), visited(t)
	if _, err := netcode.OpenReplay(g, dropIn); err == nil || !strings.Contains(err.Error(), "DropIn") {
		t.Errorf("a game without drop-in says %v", err)
	}
	if replay, err := netcode.OpenReplay(openInn(0, 2), plain); err != nil || replay.Verify() != nil {
		t.Errorf("a game that has gained drop-in can't play its old replay: %v", err)
	}
}

func TestSyncTestBringsNewcomers(t *testing.T) {
	if err := netcode.SyncTest(innGame(0, 4)); err != nil {
		t.Fatal(err)
	}
	for name, happens := range map[string]func(netcode.Arrival) bool{
		"a newcomer":          func(a netcode.Arrival) bool { return !a.Back && !a.Computer && a.Choices[0][0] == 1 },
		"a return":            func(a netcode.Arrival) bool { return a.Back },
		"a computer's return": func(a netcode.Arrival) bool { return a.Computer },
	} {
		g, global := innGame(0, 4), uint64(0)
		g.Step = func(s *inn, f *netcode.Frame[buttons]) {
			if stepInn(s, f); slices.ContainsFunc(f.Arrivals, happens) {
				global++
				s.Tally.Hash += global
			}
		}
		if err := netcode.SyncTest(g); err == nil || !strings.Contains(err.Error(), "Hash") {
			t.Errorf("a fault at %s gives %v", name, err)
		}
	}
}

func TestAdminCanKickAVisitorOutOfAMatch(t *testing.T) {
	s := inMatch(t, openInn(0, 3), reference, 2)
	visitor := s.dropIn(guest{})
	s.do(0, ui.Command{Do: ui.Kick, Value: int(visitor.peer.ID)})
	if s.runFor(time.Second); visitor.refusal == nil || s.clients[1].Status().Players != 2 {
		t.Errorf("it was told %v, and %d play", visitor.refusal, s.clients[1].Status().Players)
	}
}
