package rollback

import (
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

func TestRightPredictionsNeedNoRollback(t *testing.T) {
	p := newPair(t, 200*time.Millisecond, nil)
	p.press = func(int, int) byte { return 0 }
	p.run(3 * time.Second)
	if p.checkOffline(150); p.sessions[0].Stats().Rollbacks != 0 {
		t.Errorf("%d rollbacks", p.sessions[0].Stats().Rollbacks)
	}
}

func TestPacketsHeldForAboutAWindow(t *testing.T) {
	for _, held := range []Frame{DefaultWindow - 1, DefaultWindow, DefaultWindow + 1} {
		p := newPair(t, 0, nil)
		p.run(time.Second)
		s, trip := p.sessions[0], p.trip
		p.trip = func(from int) time.Duration { return time.Duration(from) * time.Hour }
		for ticks := s.Stats().Ticks + int(s.Inputs.Known()+held-s.Frame()); s.Stats().Ticks < ticks; {
			p.run(time.Millisecond)
		}
		if got, want := s.Stats().Stalls, max(int(held-DefaultWindow), 0); got != want || s.Frame()-s.Confirmed() > DefaultWindow {
			t.Errorf("held for %d frames: %d stalls, want %d", held, got, want)
		}
		for i := range p.flight {
			p.flight[i].at = p.now
		}
		p.trip = trip
		p.run(time.Second)
		p.checkOffline(120)
	}
}

func TestChangeLeavesInTheTickItIsRead(t *testing.T) {
	p := newPair(t, 0, nil) // Its input changes every seventh frame.
	for p.run(time.Second); p.now < 3*time.Second; {
		reads := p.reads[0]
		p.run(time.Millisecond)
		if changed := p.reads[0] > reads && p.press(0, reads) != p.press(0, reads-1); changed {
			if p.run(time.Millisecond); p.sessions[1].Inputs.read[0] != p.sessions[0].Inputs.read[0] {
				t.Fatalf("input %d has not arrived", reads)
			}
		}
	}
}

// The largest input, changing in every frame, piles up while no packet gets through.
func TestBacklogIsSplitIntoSmallPackets(t *testing.T) {
	const inputBytes = 32
	var sessions [2]*Session
	for slot := range sessions {
		sessions[slot] = New(Config{Machine: &Machine{Slots: 2, InputBytes: inputBytes, TickRate: 60, Start: new(ledger), New: func() State { return new(ledger) }}})
		sessions[slot].Local.FixDelay(MaxDelay)
		sessions[slot].Begin(Term{Epoch: 1, Local: slot, Players: 3})
	}
	largest, noise := 0, rand.NewChaCha8([32]byte{})
	for n := range 240 {
		now := time.Duration(n) * tick
		for slot, s := range sessions {
			read := func(buf []byte, _ int) []byte {
				var input [inputBytes]byte
				_, _ = noise.Read(input[:])
				return append(buf, input[:]...)
			}
			s.Advance(now, read, func(to int, packet []byte) bool {
				if largest = max(largest, len(packet)); slot == 0 && n/60 == 1 {
					return true
				}
				if err := sessions[to].Peers.Receive(now, slot, packet); err != nil {
					t.Fatal(err)
				}
				return true
			})
		}
	}
	if confirmed := sessions[1].Confirmed(); largest < 900 || largest > wire.MaxInputPacket || confirmed < 180 {
		t.Errorf("the largest packet had %d bytes, and %d frames are confirmed", largest, confirmed)
	}
}

func TestLateStartEvensOutGently(t *testing.T) {
	p := newPair(t, 100*time.Millisecond, nil)
	p.started[1] = 10 * tick
	var last [2]time.Duration
	var frames [2]Frame
	for p.now < 3*time.Second {
		p.run(time.Millisecond)
		for i, s := range p.sessions {
			if s.Frame() == frames[i] {
				continue
			}
			if gap := p.now - last[i]; frames[i] > 0 && (s.Frame() > frames[i]+1 || gap > tick*5/4 || gap < tick*3/4) {
				t.Fatalf("session %d took %v to go from frame %d to %d", i, gap, frames[i], s.Frame())
			}
			last[i], frames[i] = p.now, s.Frame()
		}
	}
	if lead := p.sessions[0].Peers.position(p.now) - p.sessions[1].Peers.position(p.now); math.Abs(lead) > 0.5 {
		t.Errorf("one is still %.2f frames ahead", lead)
	}
}

func TestGoingQuietCostsNoRollbackDepth(t *testing.T) {
	for _, loss := range []float64{0, 0.05} {
		depth := func(quiet Frame) float64 {
			p, rng := newPair(t, 0, nil), rand.New(rand.NewPCG(1, 1))
			p.mash(1)
			p.trip = func(int) time.Duration {
				if rng.Float64() < loss {
					return -1
				}
				// The spread covers every phase of arrival against the tick.
				return 50*time.Millisecond - tick/2 + time.Duration(rng.Int64N(int64(tick)))
			}
			p.sessions[0].quietTicks, p.sessions[1].quietTicks = quiet, quiet
			p.run(2 * time.Minute)
			a, b := p.sessions[0].Stats(), p.sessions[1].Stats()
			return float64(a.RollbackFrames+b.RollbackFrames) / float64(a.Rollbacks+b.Rollbacks)
		}
		ours, everyTick := depth(quietTicks), depth(1)
		if t.Logf("loss %v: %.3f frames, and %.3f when sending every tick", loss, ours, everyTick); math.Abs(ours-everyTick) > 0.1 {
			t.Error("they differ by more than 0.1")
		}
	}
}

func TestChangingTheDelayKeepsEveryPress(t *testing.T) {
	p, rng := newPair(t, 100*time.Millisecond, nil), rand.New(rand.NewPCG(1, 2))
	p.press = func(_, n int) byte { // taps of one frame, each different
		if n%3 == 0 {
			return byte(n/3%255 + 1)
		}
		return 0
	}
	for range 100 {
		p.sessions[0].Local.FixDelay(rng.IntN(MaxDelay))
		p.run(100 * time.Millisecond)
	}
	taps := slices.DeleteFunc(inputsOf(p.sessions[1], 0), func(b byte) bool { return b == 0 })
	for i, tap := range taps {
		if tap != p.press(0, 3*i) {
			t.Fatalf("tap %d is %d", i, tap)
		}
	}
	p.sessions[0].Local.FixDelay(7)
	p.run(time.Second)
	if s := p.sessions[0]; len(taps) < 150 || s.Inputs.read[0]-s.Frame() != 7 {
		t.Errorf("%d taps, and a delay of %d", len(taps), s.Inputs.read[0]-s.Frame())
	}
}

func TestEventsComeOnce(t *testing.T) {
	const always, onPress, moved = 1, 2, 3
	simulated := 0
	p := newPair(t, 300*time.Millisecond, func(l *ledger, step *Step) {
		theirs := l.inputs[len(l.inputs)-1]
		if step.Frame == 100 {
			simulated++
			step.Events = append(step.Events, Event{Kind: always, X: int32(theirs)}, Event{Kind: always})
		}
		if step.Frame == 110 && theirs == 108 {
			step.Events = append(step.Events, Event{Kind: onPress})
		}
		if right := theirs == byte(step.Frame-2); step.Frame == 120 && !right || step.Frame == 122 && right {
			step.Events = append(step.Events, Event{Kind: moved})
		}
	})
	p.press = func(_, n int) byte { return byte(n) }
	got := map[int]int{}
	for range 300 {
		p.run(10 * time.Millisecond)
		p.sessions[0].TakeEvents(func(e Event) { got[e.Kind]++ })
	}
	if got[always] != 2 || got[onPress] != 1 || got[moved] != 1 || simulated < 6 {
		t.Errorf("delivered %v, with frame 100 simulated %d times", got, simulated)
	}
	p.sessions[1].TakeEvents(func(e Event) { t.Errorf("%+v was kept for a second", e) })
}

func TestPeerCannotRewriteOrRunAhead(t *testing.T) {
	p := newPair(t, 0, nil)
	p.run(time.Second)
	s, cell := p.sessions[0], []byte{byte(Present), 99, 0}
	for name, test := range map[string]struct {
		slot   int
		packet wire.Input
		want   error
	}{
		"old input again":  {1, wire.Input{Epoch: 1, Cells: wire.AppendRun(nil, s.Inputs.read[1], cell)}, nil},
		"another term":     {1, wire.Input{Epoch: 2, First: s.Inputs.read[1], Cells: wire.AppendRun(nil, 1, cell)}, ErrStale},
		"this peer's slot": {0, wire.Input{Epoch: 1, First: s.Inputs.read[0], Cells: wire.AppendRun(nil, 1, cell)}, ErrStale},
		"a gap":            {1, wire.Input{Epoch: 1, First: s.Inputs.read[1] + 1, Cells: wire.AppendRun(nil, 1, cell)}, wire.ErrMalformed},
		"past the ring":    {1, wire.Input{Epoch: 1, First: s.Inputs.read[1], Cells: wire.AppendRun(nil, ringFrames, cell)}, wire.ErrMalformed},
		"an early ack":     {1, wire.Input{Epoch: 1, Ack: s.Inputs.read[0] + 1}, wire.ErrMalformed},
		"an absent cell":   {1, wire.Input{Epoch: 1, First: s.Inputs.read[1], Cells: wire.AppendRun(nil, 1, make([]byte, 3))}, wire.ErrMalformed},
		"half a run":       {1, wire.Input{Epoch: 1, First: s.Inputs.read[1], Cells: append(wire.AppendRun(nil, 1, cell), 1, 1)}, wire.ErrMalformed},
	} {
		if err := s.Peers.Receive(p.now, test.slot, test.packet.Append(nil)); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", name, err, test.want)
		}
	}
	p.run(time.Second)
	p.checkOffline(100)
}

// What a player has reported in a ballot must stay all that it has confirmed.
func TestHeldSessionPredictsButConfirmsNothing(t *testing.T) {
	p := newPair(t, 100*time.Millisecond, nil)
	p.run(time.Second)
	s := p.sessions[0]
	s.Inputs.Hold()
	known, frame := s.Inputs.Known(), s.Frame()
	if p.run(100 * time.Millisecond); s.Inputs.Known() != known || s.Confirmed() > known || s.Frame() <= frame {
		t.Errorf("held at %d frames, it knows %d, has confirmed %d, and went from frame %d to %d", known, s.Inputs.Known(), s.Confirmed(), frame, s.Frame())
	}
}

func TestForwardedRowsCannotRewriteInputAlreadyHeld(t *testing.T) {
	p := newPair(t, 200*time.Millisecond, nil)
	p.run(time.Second)
	s := p.sessions[0]
	s.Inputs.Hold()
	known, forged := s.Inputs.Known(), slices.Repeat([]byte{byte(Present), 99, 0}, 2)
	if err := s.Supply(s.Inputs.shape.AppendRows(nil, known, known+2, func(Frame) []byte { return forged }), true); err != nil {
		t.Fatal(err)
	}
	if s.Supply(s.Inputs.shape.AppendRows(nil, known, known+100, func(Frame) []byte { return forged }), true) == nil {
		t.Error("it took rows for frames that it has not played")
	}
	s.CatchUp(0)
	if own, theirs := inputsOf(s, 0)[known], inputsOf(s, 1)[known]; own == 99 || theirs != 99 {
		t.Errorf("the frame has %d of its own and %d forwarded", own, theirs)
	}
}

func TestWorldThatPanicsLaterIsRefused(t *testing.T) {
	p := newPair(t, 0, func(l *ledger, step *Step) {
		if l.inputs[0] == 13 && step.Frame%CheckpointFrames == 0 {
			panic("unlucky")
		}
	})
	p.run(time.Second)
	s := p.sessions[0]
	for want, spoil := range map[string]func([]byte) []byte{
		"the state makes the game panic: unlucky":                func(b []byte) []byte { b[refereeBytes] = 13; return b },
		"the state does not decode: half a frame":                func(b []byte) []byte { return b[:len(b)-1] },
		"the state does not decode: malformed or truncated data": func(b []byte) []byte { b[0] = 200; return b },
		"the state is larger than the limit of 4 MiB":            func(b []byte) []byte { return append(b, make([]byte, MaxStateBytes)...) },
	} {
		saved := s.Save()
		saved.Data = spoil(saved.Data)
		if _, err := s.Load(saved); err == nil || err.Error() != want {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	p.run(time.Second)
	p.checkOffline(100)
}

func TestDamagedBaseIsNotTrusted(t *testing.T) {
	p := newPair(t, 0, nil)
	p.run(time.Second)
	p.sessions[0].Sums.Base().Data[refereeBytes]++
	if _, err := p.sessions[0].Resimulate(); err == nil {
		t.Error("it simulated again from a damaged state")
	}
}

func TestDamageThatComesAndGoesLeavesNoChecksum(t *testing.T) {
	p := newPair(t, 0, nil)
	p.run(3 * time.Second)
	player := p.sessions[0]
	s := New(Config{Machine: player.machine})
	s.Begin(Term{Local: Follower, Players: 1})
	follow := func(end Frame) {
		if err := s.Supply(player.Inputs.AppendRows(nil, s.Inputs.Known(), end), false); err != nil {
			t.Fatal(err)
		}
		s.CatchUp(0)
	}
	for _, end := range []Frame{50, 70} { // The second undoes the first.
		follow(end)
		s.Damage(0)
	}
	for _, end := range []Frame{120, 130} {
		s.Sums.Witness(0, end, uint32(player.Sums.SumAt(end)))
		follow(end)
	}
	want := map[Frame]uint64{0: player.Sums.SumAt(0), 120: player.Sums.SumAt(120)}
	if got := maps.Collect(s.Sums.Milestones()); !maps.Equal(got, want) {
		t.Errorf("it shows %x, want %x", got, want)
	}
}

func FuzzPeerBytes(f *testing.F) {
	seed := newPair(f, 100*time.Millisecond, nil)
	seed.run(300 * time.Millisecond)
	f.Add(seed.flight[0].data)
	f.Add(seed.sessions[0].Save().Data)
	f.Add(seed.sessions[0].Inputs.AppendRows(nil, 0, 10))
	f.Fuzz(func(t *testing.T, data []byte) {
		p := newPair(t, 100*time.Millisecond, nil)
		p.run(250 * time.Millisecond)
		s := p.sessions[0]
		confirmed := inputsOf(s, 1)
		_ = s.Peers.Receive(p.now, 1, data)
		s.Inputs.Hold()
		_ = s.Supply(data, true)
		s.CatchUp(0)
		if !slices.Equal(inputsOf(s, 1)[:len(confirmed)], confirmed) {
			t.Error("confirmed input has changed")
		}
		before := s.Sums.ConfirmedSum()
		if _, err := s.Load(Saved{Frame: s.Confirmed(), Data: data}); err != nil && s.Sums.ConfirmedSum() != before {
			t.Errorf("the state changed although %v", err)
		}
	})
}
