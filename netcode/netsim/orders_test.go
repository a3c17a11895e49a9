package netsim

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

func resting[S, I any](int, *rand.Rand) func(*S, int) I {
	return func(*S, int) (none I) { return none }
}

// send has a machine's first player send its nth motion.
func (s *scene) send(machine, n, size int) netcode.Delivery {
	s.t.Helper()
	c := s.clients[machine]
	d, err := c.Send(c.now(), 0, motionOf(uint32(c.peer.Life), n, size))
	s.check(err)
	return d
}

func motionsOf(seat, count int) func(*client) bool {
	return func(c *client) bool {
		scene := sceneOf[council](c)
		return scene.Confirmed != nil && scene.Confirmed.Motions[seat] == count
	}
}

func TestSmallCommandLandsInTheFrameOfTheNextInput(t *testing.T) {
	g, pressed := councilGame(0), false
	var inputAt, commandAt []netcode.Tick
	step := g.Step
	g.Step = func(c *council, f *netcode.Frame[buttons]) {
		if step(c, f); f.Inputs[0].B == 1 {
			inputAt = append(inputAt, f.Number)
		}
		if len(f.Commands) > 0 {
			commandAt = append(commandAt, f.Number)
		}
	}
	s := inLobbyWith(t, g, reference, 2, func(machine int, _ *rand.Rand) func(*council, int) buttons {
		return func(*council, int) (in buttons) {
			if machine == 0 && pressed {
				in.B = 1
			}
			return in
		}
	}).begun()
	inputAt, commandAt, pressed = nil, nil, true
	began, d := s.now, s.send(0, 1, 200)
	for !motionsOf(0, 1)(s.clients[1]) && s.now < began+time.Second {
		s.advance(time.Millisecond)
	}
	// Both step it once: nobody has guessed it, and nothing after it is simulated again.
	if took := s.now - began; took > reference.RTT/2+4*time.Second/60 || len(commandAt) != 2 || commandAt[0] != commandAt[1] || commandAt[0] != slices.Min(inputAt) {
		t.Errorf("it took %v, and was stepped in the frames %v; the input in %v", took, commandAt, inputAt)
	}
	s.within(500*time.Millisecond, "the sender learns of it", d.Landed)
}

func TestLargeCommandsStallNobody(t *testing.T) {
	for _, line := range []Network{slowUplink, {RTT: reference.RTT, Jitter: 20 * time.Millisecond, Loss: 0.05}} {
		s := inMatch(t, councilGame(0), line, 3)
		for range 4 { // Two follow the admin, and two the server.
			s.join(guest{spectate: true})
		}
		s.playOn()
		before, began := stalls(s.clients...), s.now
		sent := []netcode.Delivery{s.send(0, 1, netcode.MaxCommandBytes-100), s.send(0, 2, 1), s.send(1, 1, netcode.MaxCommandBytes-100)}
		s.within(20*time.Second, "they land", func() bool { return sent[0].Landed() && sent[1].Landed() && sent[2].Landed() })
		t.Logf("on %+v it took %v", line, s.now-began)
		s.everyone(30*time.Second, "all have them", func(c *client) bool { return motionsOf(0, 2)(c) && motionsOf(1, 1)(c) })
		if s.playOn(); stalls(s.clients...) > before {
			t.Errorf("on %+v the players stalled %d times", line, stalls(s.clients...)-before)
		}
	}
}

func TestCommandsPastALimitAreRefused(t *testing.T) {
	s := inLobby(t, councilGame(600), reference, 2)
	c := s.clients[0]
	refusal := func(command any) string { _, err := c.Send(c.now(), 0, command); return fmt.Sprint(err) }
	if got := refusal(move{}); got != rollback.ErrNoSeat.Error() {
		t.Errorf("in the lobby: %s", got)
	}
	s.begun()
	for want, command := range map[string]any{"add one to Game.Commands": &move{}, "over 64 KiB": motionOf(1, 1, netcode.MaxCommandBytes)} {
		if got := refusal(command); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for n := range 128 {
		s.send(0, n+1, 1)
	}
	if got := refusal(move{}); !strings.Contains(got, "128 KiB in 4s") {
		t.Errorf("one more gives %s", got)
	}
	s.everyone(4*time.Second, "all have landed", motionsOf(0, 128))
	s.within(10*time.Second, "the end is near", func() bool { return c.Status().Frame >= 590 })
	late := s.send(1, 1, netcode.MaxCommandBytes-100)
	if s.within(5*time.Second, "results", s.allIn(ui.Results)); late.Landed() || !errors.Is(late.Err(), rollback.ErrEnded) {
		t.Errorf("one that came too late has landed (%t), with %v", late.Landed(), late.Err())
	}
}

func TestCommandLandsOnceThoughItsSenderIsCutOff(t *testing.T) {
	for _, arrives := range []time.Duration{0, 30 * time.Millisecond, 100 * time.Millisecond} {
		s := inMatch(t, councilGame(0), reference, 3)
		first := s.send(0, 1, 1)
		s.advance(arrives)
		s.isolate([]int{0}, append(s.others(0), Server), 4*time.Second)
		s.runFor(3 * time.Second)
		second := s.send(0, 2, 5000)
		s.within(15*time.Second, "both land", func() bool { return first.Landed() && second.Landed() })
		s.playOn()
		s.everyone(0, "each came once", motionsOf(0, 2))
	}
}

func TestAnnouncementOfAFrameThatIsUndoneNeverComes(t *testing.T) {
	s := inMatch(t, councilGame(0), reference, 3)
	heard := map[int][]netcode.Event{}
	s.act = func(c *client) { heard[c.machine] = append(heard[c.machine], sceneOf[council](c).Announced...) }
	s.send(1, 1, 1)
	s.runFor(time.Second)
	// Machine 0 still hears the others, and so confirms frames with its own motion that they never get.
	for _, other := range append(s.others(0), Server) {
		s.cut(0, other, time.Hour)
	}
	s.send(0, 1, 1)
	s.within(time.Second, "it has confirmed its own", func() bool { return motionsOf(0, 1)(s.clients[0]) })
	s.runFor(5 * time.Second)
	for machine := range 3 {
		if want := []netcode.Event{{Seat: 1, Value: 1}}; !slices.Equal(heard[machine], want) {
			t.Errorf("machine %d has heard %v", machine, heard[machine])
		}
	}
}

func TestBoardGameIsQuietWhileNobodyMoves(t *testing.T) {
	for _, rate := range []int{10, 20, 30, 60} {
		g := councilGame(0)
		g.TickRate = rate
		s := inLobbyWith(t, g, reference, 2, resting[council, buttons]).begun()
		before := s.linkBytes()
		s.runFor(20 * time.Second)
		if perLink := (s.linkBytes() - before) / 2 / 20; perLink >= 1000 || stalls(s.clients...) > 0 {
			t.Errorf("at %d Hz a link carries %d B/s, with %d stalls", rate, perLink, stalls(s.clients...))
		} else {
			t.Logf("%d Hz: %d B/s", rate, perLink)
		}
	}
}

func TestOneMachineThinksAndAnotherTakesOver(t *testing.T) {
	g, thoughts := councilGame(0), 0
	g.Think = func(c *council, seat int) any { thoughts++; return move{c.Moves[seat]} }
	step := g.Step
	g.Step = func(c *council, f *netcode.Frame[buttons]) {
		for _, command := range f.Commands {
			if m, ok := command.Value.(move); ok && m.After != c.Moves[command.Seat] {
				panic("a move was thought out for an older state")
			}
		}
		step(c, f)
	}
	s := inLobby(t, g, reference, 3)
	s.thinkTime = 3 * time.Second
	s.do(0, ui.Command{Do: ui.Computers, Value: 1})
	s.runFor(time.Second)
	s.begun()
	moves := func() int { return stateOf[council](s.clients[2]).Moves[3] }
	s.within(10*time.Second, "three moves", func() bool { return moves() == 3 })
	if thoughts != 3 || stalls(s.clients...) > 0 {
		t.Errorf("they took %d thoughts, and %d stalls", thoughts, stalls(s.clients...))
	}
	s.clients[0].kill(false)
	s.within(9*time.Second, "two more", func() bool { return moves() == 5 })
	s.reload(s.clients[0])
	s.within(15*time.Second, "three more", func() bool { return moves() == 8 })
	s.playOn()
}

func TestFailingThinkIsToldOfOnce(t *testing.T) {
	g := councilGame(0)
	g.Think = func(*council, int) any { panic("no idea") }
	s := inLobby(t, g, reference, 1)
	s.do(0, ui.Command{Do: ui.Computers, Value: 1})
	if s.begun().runFor(20 * time.Second); noticed(s.clients[0], "Think panicked: no idea") != 1 {
		t.Errorf("the notices are %v", s.clients[0].View().Notices)
	}
}
