package netsim

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode"
)

// A council takes motions, and panics at one that comes twice, out of order or changed.
type council struct {
	// Sum comes first, to be what damage strikes.
	Sum     [32]uint32
	Next    netcode.Tick
	Here    netcode.Seats
	Heard   map[uint32]int
	Motions [netcode.MaxPlayers]int
	Moves   [netcode.MaxPlayers]int
	// Brought has the length of the progress that Start or an arrival was given.
	Brought [netcode.MaxPlayers]int
}

type (
	motion struct {
		Life   uint32
		Number int
		Text   []byte
	}
	// A move is a computer's, which has had so many before.
	move struct{ After int }
)

func motionOf(life uint32, n, size int) motion {
	text := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(life), byte(n)}).Read(text)
	return motion{life, n, text}
}

func anyMotion(rng *rand.Rand, life uint32, n int) any {
	return motionOf(life, n, rng.IntN([...]int{4, 4, 4, 4, 200, 200, 2000, netcode.MaxCommandBytes - 100}[rng.IntN(7+rng.IntN(4)/3)]))
}

func councilGame(frames netcode.Tick) netcode.Game[council, buttons] {
	return netcode.Game[council, buttons]{
		ID: "council/1", MaxPlayers: 4, Commands: []any{motion{}, move{}}, Saves: true,
		Start: func(setup netcode.Setup) council {
			c := council{Heard: map[uint32]int{}}
			for seat, p := range setup.Players {
				c.Brought[seat], c.Here = len(p.Progress), c.Here|netcode.SeatsOf(seat)
			}
			return c
		},
		Step: func(c *council, f *netcode.Frame[buttons]) {
			if c.step(f); f.Number+1 == frames {
				f.End(netcode.Result{Winners: netcode.SeatsOf(int(c.Sum[0]) % 2)})
			}
		},
		ToMove: func(c *council, seat int) bool { return c.Moves[seat] <= int(c.Next)/30 },
		Think:  func(c *council, seat int) any { return move{c.Moves[seat]} },
	}
}

func (c *council) step(f *netcode.Frame[buttons]) {
	arrived := netcode.Seats(0)
	for _, a := range f.Arrivals {
		c.Brought[a.Seat], arrived = len(a.Progress), arrived|netcode.SeatsOf(a.Seat)
	}
	if f.Number != c.Next || f.Departures&^c.Here != 0 || arrived&(c.Here&^f.Departures) != 0 {
		panic(fmt.Sprintf("frame %d has %+v, and follows %+v", f.Number, f, c))
	}
	c.Next, c.Here = c.Next+1, c.Here&^f.Departures|arrived
	for _, in := range f.Inputs {
		c.Sum[0] = 31*c.Sum[0] + uint32(in.A)
	}
	for _, command := range f.Commands {
		switch v := command.Value.(type) {
		case move:
			c.Moves[command.Seat]++
		case motion:
			if v.Number <= c.Heard[v.Life] || !bytes.Equal(v.Text, motionOf(v.Life, v.Number, len(v.Text)).Text) {
				panic(fmt.Sprintf("motion %d of %d follows motion %d", v.Number, v.Life, c.Heard[v.Life]))
			}
			c.Heard[v.Life], c.Motions[command.Seat] = v.Number, c.Motions[command.Seat]+1
			f.Announce(netcode.Event{Seat: command.Seat, Value: int32(v.Number)})
			_ = f.SetProgress(command.Seat, slices.Concat(f.Progress(command.Seat), []byte{'m'}))
		}
	}
}

func withProgress(g *netcode.Game[council, buttons]) { g.Progress.Version = 1 }
func withDropIn(g *netcode.Game[council, buttons])   { g.DropIn = true }

func councilChaos(frames netcode.Tick, changes ...func(*netcode.Game[council, buttons])) func(uint64) error {
	g := councilGame(frames)
	for _, change := range changes {
		change(&g)
	}
	return func(seed uint64) error { return chaos(g, seed, anyMotion) }
}
