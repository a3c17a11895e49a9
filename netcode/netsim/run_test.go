package netsim

import (
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/netcode"
)

func TestRunReportsAGameThatPanics(t *testing.T) {
	game := tallyGame(0)
	game.Step = func(s *tally, f *netcode.Frame[buttons]) {
		if stepTally(s, f); f.Number == 160 {
			panic("out of fuel")
		}
	}
	if _, err := Run(game, Config{Players: 2, Frames: 600}); err == nil || !strings.Contains(err.Error(), "out of fuel") {
		t.Errorf("got %v", err)
	}
}
