package netsim

import (
	"encoding/binary"
	"encoding/json"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// bulky is a tally with a state of any size, which does not compress.
type bulky struct {
	Tally tally
	Noise []byte
}

// quirks makes a game misbehave, in ways that may differ from machine to machine.
type quirks struct {
	running int
	// step and decode, if set, run after the game's own.
	step   func(machine int, s *bulky, frame netcode.Tick)
	decode func(s *bulky) error
}

func bulkyGame(size int, q *quirks) netcode.Game[bulky, buttons] {
	return netcode.Game[bulky, buttons]{
		ID: "bulky/1",
		Start: func(netcode.Setup) bulky {
			s := bulky{Noise: make([]byte, size-binary.Size(tally{}))}
			_, _ = rand.NewChaCha8([32]byte{}).Read(s.Noise)
			return s
		},
		Step: func(s *bulky, f *netcode.Frame[buttons]) {
			if stepTally(&s.Tally, f); q.step != nil {
				q.step(q.running, s, f.Number)
			}
		},
		Encode: func(buf []byte, s *bulky) []byte {
			buf, _ = binary.Append(buf, binary.LittleEndian, &s.Tally)
			return append(buf, s.Noise...)
		},
		Decode: func(data []byte, s *bulky) error {
			n, err := binary.Decode(data, binary.LittleEndian, &s.Tally)
			if s.Noise = append(s.Noise[:0], data[n:]...); err == nil && q.decode != nil {
				err = q.decode(s)
			}
			return err
		},
	}
}

// spied sets quirks.running whenever its member runs.
type spied struct {
	member
	enter func()
}

func (m spied) Tick(now time.Duration) time.Duration { m.enter(); return m.member.Tick(now) }
func (m spied) FromServer(now time.Duration, msg proto.Live) {
	m.enter()
	m.member.FromServer(now, msg)
}
func (m spied) FromPeer(now time.Duration, from proto.Peer, data []byte) {
	m.enter()
	m.member.FromPeer(now, from, data)
}

func quirkyMatch(t *testing.T, players, size int) (*scene, *quirks) {
	t.Helper()
	q := new(quirks)
	s := inMatch(t, bulkyGame(size, q), reference, players)
	for _, c := range s.clients {
		c.member = spied{c.member, func() { q.running = c.machine }}
	}
	check := s.verify
	s.verify = func(c *client) error { q.running = -1; return check(c) }
	return s, q
}

// stray makes one machine's game go wrong in a frame, however often it simulates that.
func (s *scene) stray(q *quirks, machine int) netcode.Tick {
	frame := s.clients[machine].Status().Frame + 1
	q.step = func(running int, state *bulky, f netcode.Tick) {
		if running == machine && f == frame {
			state.Noise[5]++
		}
	}
	return frame
}

type desyncReport struct {
	Desyncs []struct {
		Player, RepairedBy string
		FirstFrame         netcode.Tick
		Fields             []struct{ Field string }
	}
	Replay []byte
}

func TestQuietRepair(t *testing.T) {
	for _, test := range []struct {
		name             string
		players, machine int
		transfer         bool
	}{
		{"a guest simulates again", 2, 1, false},
		{"the admin simulates again", 2, 0, false},
		{"a guest loads the admin's state", 2, 1, true},
		{"the admin loads the majority's state", 3, 0, true},
	} {
		for _, size := range []int{1 << 10, 100 << 10} {
			t.Run(test.name, func(t *testing.T) {
				s, q := quirkyMatch(t, test.players, size)
				victim, field, how := s.clients[test.machine], "bulky.Tally.Hash", "simulating again"
				first, stalls := victim.Status().Confirmed+1, victim.Stats().Stalls
				if test.transfer {
					first, field, how = s.stray(q, test.machine)+1, "bulky.Noise[5]", "loading the majority's state"
				} else {
					victim.Corrupt(victim.now())
				}
				s.within(time.Second, "it is back in step", func() bool { return victim.DesyncReport() != nil })
				if freeze := s.longestFreeze(victim, 2*time.Second); freeze > 0 || victim.Stats().Stalls > stalls {
					t.Errorf("the match froze for %v", freeze)
				}
				s.playOn()
				for _, c := range s.clients {
					var report desyncReport
					s.check(json.Unmarshal(c.DesyncReport(), &report))
					found := report.Desyncs[0]
					if size > 32<<10 {
						first = (first + 9) / 10 * 10
					}
					if status := c.Status(); status.Desyncs != 1 || status.Resyncs != 0 || len(report.Desyncs) != 1 || len(report.Replay) == 0 ||
						found.FirstFrame != first || found.Fields[0].Field != field || found.RepairedBy != how {
						t.Errorf("machine %d has %d desyncs, %d resyncs and %+v, want frame %d", c.machine, status.Desyncs, status.Resyncs, report.Desyncs, first)
					}
				}
			})
		}
	}
}

func TestEveryFrameMispredictedRaisesNoAlarm(t *testing.T) {
	w, err := newWorld(tallyGame(0), 1, Network{RTT: 300 * time.Millisecond}, func(_ int, rng *rand.Rand) func(*tally, int) buttons {
		return func(*tally, int) buttons { return buttons{uint8(rng.Uint32()), uint8(rng.Uint32())} }
	})
	s := &scene{w, t, func(c *client) error { return verify(tallyGame(0), c) }}
	s.check(err)
	s.check(w.gather(guest{}, guest{}))
	s.check(w.start())
	s.runFor(20 * time.Second)
	s.playOn()
	if status := s.clients[0].Status(); status.Desyncs != 0 || status.RollbackFrames < 3*int(status.Frame) {
		t.Errorf("%d desyncs, with %d frames simulated again in %d", status.Desyncs, status.RollbackFrames, status.Frame)
	}
}

func TestPanicOnEveryPeerEndsTheMatch(t *testing.T) {
	s, q := quirkyMatch(t, 2, 1<<10)
	q.step = func(_ int, _ *bulky, f netcode.Tick) {
		if f == 300 {
			panic("division by zero")
		}
	}
	s.within(10*time.Second, "the match ends", s.allIn(ui.Lobby))
	if c := s.clients[1]; noticed(c, "the game crashed in frame 300 (division by zero)") != 1 {
		t.Errorf("the lobby says %v", c.View().Notices)
	}
}

func TestLargestStateRejoinsAndResyncs(t *testing.T) {
	game := bulkyGame(netcode.MaxStateBytes, new(quirks))
	game.TickRate = 10
	s := inMatch(t, game, reference, 3)
	stalls := s.clients[1].Stats().Stalls
	watcher := s.join(guest{spectate: true})
	s.within(15*time.Second, "the state arrives", s.allIn(ui.Playing))
	if s.clients[1].Stats().Stalls != stalls || watcher.Status().Confirmed == 0 {
		t.Error("the state held up the inputs")
	}
	watcher.kill(true)
	s.do(0, ui.Command{Do: ui.Resync})
	s.everyone(10*time.Second, "the resync is done", func(c *client) bool { return c.Phase() == ui.Paused && c.View().Pause.CanResume })
}

func TestStateThatOutgrowsTheLimitStopsTheMatch(t *testing.T) {
	s, q := quirkyMatch(t, 2, 1<<10)
	q.step = func(_ int, state *bulky, f netcode.Tick) {
		if f == 200 {
			state.Noise = make([]byte, netcode.MaxStateBytes)
		}
	}
	s.within(10*time.Second, "the match ends", s.allIn(ui.Lobby))
	if c := s.clients[1]; noticed(c, "the limit is 4 MiB") != 1 {
		t.Errorf("the lobby says %v", c.View().Notices)
	}
}
