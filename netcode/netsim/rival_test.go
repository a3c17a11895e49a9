package netsim

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

// rivalTick and rivalAnswer are the lines that .tools/compare/rival.js reads and writes.
type (
	rivalTick struct {
		Seat     int      `json:"seat"`
		Received [][]byte `json:"received"`
		Input    []byte   `json:"input"`
	}
	rivalAnswer struct {
		Frame, Rollback int
		Sent            []struct {
			Data     []byte
			Reliable bool
		}
		Problems []string
	}
)

// startRival starts Node, and returns a function that has it run a tick.
func startRival(t *testing.T, redundancy int) (run func(rivalTick) rivalAnswer, stop func()) {
	cmd := exec.CommandContext(t.Context(), testenv.Need(t, "node", "install Node.js"),
		"../../.tools/compare/rival.js", fmt.Sprintf(`{"inputRedundancy": %d}`, redundancy))
	cmd.Stderr = os.Stderr
	stdin, errIn := cmd.StdinPipe()
	stdout, errOut := cmd.StdoutPipe()
	testenv.Check(t, errors.Join(errIn, errOut, cmd.Start()))
	ticks, answers := json.NewEncoder(stdin), json.NewDecoder(stdout)
	run = func(tick rivalTick) (answer rivalAnswer) {
		testenv.Check(t, ticks.Encode(tick))
		testenv.Check(t, answers.Decode(&answer))
		if len(answer.Problems) > 0 {
			t.Fatalf("the rival's player %d reports %q", tick.Seat, answer.Problems)
		}
		return answer
	}
	return run, func() { testenv.Check(t, errors.Join(stdin.Close(), cmd.Wait())) }
}

// rivalPlayer is what one of the rival's players has done, and has yet to hear.
type rivalPlayer struct {
	next                             rivalTick
	frame, stalls, stalledFor        int
	ticks, rollbacks, rollbackFrames int
}

// runRival plays a minute between two players of rollback-netcode, in virtual time.
func runRival[I any](t *testing.T, network Network, seed uint64, redundancy int, read [2]func(*uint64, int) I) figures {
	run, stop := startRival(t, redundancy)
	defer stop()
	// The library never makes up for inputs that overtake its signal to start, so it is
	// spared jitter and loss until it has.
	w, err := newWorld(sumGame[I](), seed, Network{RTT: network.RTT}, mash[uint64, I])
	testenv.Check(t, err)
	w.after(warmUp/2, func() { w.Network = network })

	var players [2]rivalPlayer
	for seat := range players {
		p, other, link := &players[seat], &players[1-seat], newAssociation(w.fabric, seat, 1-seat)
		p.next.Seat = seat
		var tick func()
		tick = func() {
			// A stalled frame keeps its input. The library would send another for it, and desync.
			if p.stalledFor == 0 {
				p.next.Input, _ = binary.Append(nil, binary.LittleEndian, read[seat](nil, seat)) // Inputs are plain.
			}
			answer := run(p.next)
			p.count(answer, w.now > warmUp)
			for _, m := range answer.Sent {
				link.send(len(m.Data), m.Reliable, func() { other.next.Received = append(other.next.Received, m.Data) })
			}
			w.after(time.Second/60, tick)
		}
		w.after(time.Duration(rand.New(rand.NewPCG(seed, uint64(seat))).Int64N(int64(time.Second/60))), tick)
	}
	w.advance(warmUp)
	if players[0].frame == 0 || players[1].frame == 0 {
		t.Fatal("the rival's match did not start")
	}
	before, measured := w.linkBytes(), time.Minute-warmUp
	w.advance(measured)

	a, b := players[0], players[1]
	f := figures{
		bytesPerSecond: float64(w.linkBytes()-before) / 2 / measured.Seconds(),
		stalled:        float64(max(a.stalls, b.stalls)) / float64(a.ticks),
		rollback:       float64(a.rollbackFrames+b.rollbackFrames) / float64(max(a.rollbacks+b.rollbacks, 1)),
	}
	if min(a.stalledFor, b.stalledFor) > 5*60 {
		f.stuck = 1
	}
	return f
}

func (p *rivalPlayer) count(answer rivalAnswer, measured bool) {
	if p.stalledFor++; answer.Frame > p.frame {
		p.stalledFor = 0
	}
	p.frame, p.next.Received = answer.Frame, nil
	if measured {
		p.ticks++
		p.stalls += min(p.stalledFor, 1)
		p.rollbacks += min(answer.Rollback, 1)
		p.rollbackFrames += answer.Rollback
	}
}
