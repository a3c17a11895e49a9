package main

import (
	"slices"
	"testing"

	"github.com/hindsight-netplay/hindsight/netcode"
)

func TestDeterministic(t *testing.T) {
	thinkingTime = 0
	if err := netcode.SyncTest(game, netcode.SyncOptions{Thoughts: 2 * maxTurns}); err != nil {
		t.Fatal(err)
	}
}

func TestOnlyAWinnerMayBringTheWitch(t *testing.T) {
	s := start(netcode.Setup{Players: []netcode.Player{{}, {Progress: []byte{1}}}})
	coven := squad{[squadSize]kind{witch, witch, witch}}
	step(&s, &netcode.Frame[noInput]{Present: netcode.SeatsOf(0, 1), Commands: []netcode.Command{{Seat: 0, Value: coven}, {Seat: 1, Value: coven}}})
	if s.Mustered != netcode.SeatsOf(1) {
		t.Errorf("the state is %+v", s)
	}
}

func TestComputerTakesTheLastEnemyAndItsWinIsKept(t *testing.T) {
	thinkingTime = 0
	s := state{Points: []int{0, 0}, Mustered: netcode.SeatsOf(0, 1), Units: []unit{{0, rider, square{0, 0}}, {1, guard, square{1, 2}}}}
	f := &netcode.Frame[noInput]{Present: s.Mustered, Commands: []netcode.Command{{Seat: 0, Value: think(&s, 0)}}}
	if step(&s, f); len(s.Units) != 1 || !slices.Equal(f.Progress(0), []byte{1}) || len(f.Progress(1)) > 0 {
		t.Errorf("the state is %+v, and the progress %v", s, f.Progress(0))
	}
}
