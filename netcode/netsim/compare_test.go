package netsim

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

var compare = flag.Bool("compare", false, "make TestCompare run npm's rollback-netcode beside Hindsight")

const (
	compareSeeds = 5
	// defaultRedundancy is how many inputs the rival puts in a packet. It never sends one
	// again, so to lose that many packets in a row stops its match for good.
	defaultRedundancy = 3
)

// compareLines each have the redundancy that the rival's user should choose: the least
// at which under one match of a minute in a hundred would stop.
var compareLines = []struct {
	Network
	redundancy int
}{
	{Network{RTT: 100 * time.Millisecond}, 1},
	{Network{RTT: 100 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05}, 5},
	{Network{RTT: 250 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.1}, 6},
}

const compareLegend = `Two players, for a minute less its first two seconds; means of %d seeds.
B/s is for one link and direction, with %d bytes of overhead a message.
Stalled is the worst player's share of ticks. Stuck counts matches that stopped for good.
Ratios are rollback-netcode's figure over Hindsight's.
rollback-netcode has no input delay or time sync, and predicts up to 60 frames before it stalls.
Its "x3" is its default of three inputs a packet; the other row suits that to the line.

`

func TestCompare(t *testing.T) {
	if !*compare {
		t.Skip("`make compare` runs this")
	}
	fmt.Printf(compareLegend, compareSeeds, messageOverhead)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	printRow(table, "Line\tWorkload\tLibrary\tB/s\tStalled\tStuck\tMean rollback\tTraffic ratio\tStall ratio")
	compareOn(t, table, "buttons", mash[uint64, buttons])
	compareOn(t, table, "analog", analog[uint64, mouse])
	testenv.Check(t, table.Flush())
}

func compareOn[I any](t *testing.T, table io.Writer, name string, read reader[uint64, I]) {
	// Both libraries get the same inputs.
	inputs := func(seed uint64) [2]func(*uint64, int) I {
		return [2]func(*uint64, int) I{read(0, rand.New(rand.NewPCG(seed, 10))), read(1, rand.New(rand.NewPCG(seed, 11)))}
	}
	for _, line := range compareLines {
		label := fmt.Sprintf("%v, %v, %g%%\t%s", line.RTT, line.Jitter, 100*line.Loss, name)
		ours := overSeeds(func(seed uint64) figures { return runOurs(t, line.Network, seed, inputs(seed)) })
		printRow(table, "%s\tHindsight\t%v\t\t", label, ours)
		for _, redundancy := range []int{defaultRedundancy, line.redundancy} {
			theirs := overSeeds(func(seed uint64) figures { return runRival(t, line.Network, seed, redundancy, inputs(seed)) })
			printRow(table, "%s\trollback-netcode x%d\t%v\t%s\t%s", label, redundancy, theirs,
				ratio(theirs.bytesPerSecond, ours.bytesPerSecond), ratio(theirs.stalled, ours.stalled))
		}
	}
}

func runOurs[I any](t *testing.T, network Network, seed uint64, read [2]func(*uint64, int) I) figures {
	const frames, warmUpFrames = 3600, 120
	g := sumGame[I]()
	g.Computer = func(s *uint64, seat int) I { return read[seat](s, seat) } // With no computer's seat, it is only a reader.
	r, err := Run(g, Config{Players: 2, Frames: frames, Seed: seed, Network: network, Computer: true})
	if err != nil || !r.Agreed {
		t.Fatalf("on %+v with seed %d, agreed is %t: %v", network, seed, r.Agreed, err)
	}
	return figures{bytesPerSecond: r.WireBytesPerSecond, stalled: float64(r.Stalls) / float64(r.Stalls+frames-warmUpFrames), rollback: r.RollbackMean}
}

// figures are those of a match, or of several: then stuck is a sum, and the rest are means.
type figures struct {
	bytesPerSecond, stalled, rollback float64
	stuck                             int
}

func (f figures) String() string {
	return fmt.Sprintf("%.0f\t%.2f%%\t%d\t%.1f", f.bytesPerSecond, 100*f.stalled, f.stuck, f.rollback)
}

func overSeeds(play func(seed uint64) figures) (all figures) {
	for seed := range uint64(compareSeeds) {
		f := play(seed + 1)
		all.bytesPerSecond += f.bytesPerSecond / compareSeeds
		all.stalled += f.stalled / compareSeeds
		all.rollback += f.rollback / compareSeeds
		all.stuck += f.stuck
	}
	return all
}

func ratio(theirs, ours float64) string {
	switch {
	case ours > 0:
		return fmt.Sprintf("%.2f", theirs/ours)
	case theirs > 0:
		return "only theirs"
	}
	return "neither"
}

func printRow(table io.Writer, format string, args ...any) {
	_, _ = fmt.Fprintf(table, format+"\n", args...) // Nothing is written until Flush.
}
