package main

import (
	"bytes"
	"os"
	"testing"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/wasm/play"
)

func TestDeterministic(t *testing.T) {
	if err := netcode.SyncTest(game); err != nil {
		t.Fatal(err)
	}
}

func TestChasingTheCoinWins(t *testing.T) {
	var session *netcode.Session[state, play.Pad]
	alone := game
	alone.MinPlayers = 1
	session, err := netcode.NewSession(alone, netcode.SessionConfig[play.Pad]{
		Setup: game.Lobby.DefaultSetup(1, 1),
		Send:  func(int, []byte) {},
		Read: func() play.Pad {
			s := session.State()
			return play.Pad{Left: s.CoinX < s.X[0], Right: s.CoinX > s.X[0], Up: s.CoinY < s.Y[0], Down: s.CoinY > s.Y[0]}
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	for now := session.Advance(0); now.Minutes() < 1; {
		now = session.Advance(now)
	}
	if result, over := session.Result(); !over || !result.Winners.Has(0) || result.Scores[0] != 5 {
		t.Errorf("after a minute the result is %+v, and over is %v", result, over)
	}
}

func TestFitsInFiftyLines(t *testing.T) {
	source, err := os.ReadFile("main.go")
	if lines := bytes.Count(source, []byte("\n")); err != nil || lines > 50 {
		t.Errorf("main.go has %d lines: %v", lines, err)
	}
}
