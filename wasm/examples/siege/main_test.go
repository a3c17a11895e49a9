package main

import (
	"bytes"
	"cmp"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/netsim"
	"github.com/hindsight-netplay/hindsight/netcode/referee"
)

func TestDeterministic(t *testing.T) {
	if err := netcode.SyncTest(game); err != nil {
		t.Fatal(err)
	}
}

// night plays a whole match with no network.
func night(difficulty, players int, seed uint64, choose func(*world, int) input) (result netcode.Result) {
	setup := game.Lobby.DefaultSetup(players, seed)
	setup.Settings[0] = difficulty
	g := game
	g.Computer = choose
	for seat := 1; seat < players; seat++ {
		setup.Players[seat].Computer = true
	}
	var session *netcode.Session[world, input]
	session, err := netcode.NewSession(g, netcode.SessionConfig[input]{
		Setup: setup, Read: func() input { return choose(session.State(), 0) }, Send: func(int, []byte) {},
	})
	if err != nil {
		return netcode.Result{Headline: err.Error()}
	}
	over := false
	for now := session.Advance(0); !over && now.Minutes() < 15; now = session.Advance(now) {
		result, over = session.Result()
	}
	return result
}

func TestIdleKeepersLoseTogether(t *testing.T) {
	r := night(0, 2, 1, func(*world, int) input { return input{} })
	if !r.Cooperative || r.Winners != 0 || !strings.HasSuffix(r.Headline, "wave 1") {
		t.Errorf("the result is %+v", r)
	}
}

func TestComputersCanSeeAMildNightThrough(t *testing.T) {
	if r := night(0, 2, 1, computer); r.Winners != netcode.SeatsOf(0, 1) || r.Scores[1] == 0 {
		t.Errorf("the result is %+v", r)
	}
}

func TestFourPlayersAgreeOnABadLine(t *testing.T) {
	report, err := netsim.Run(game, netsim.Config{
		Players: 4, Frames: 30 * second, Computer: true, Seed: 1, Network: netsim.Network{RTT: 150 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05},
	})
	if err != nil || !report.Agreed {
		t.Errorf("%+v, %v", report.Agreed, err)
	}
}

// BenchmarkReferee verifies a whole match between two computers.
func BenchmarkReferee(b *testing.B) {
	r, err := netsim.Run(game, netsim.Config{Players: 2, Frames: 1 << 20, Seed: 1, Computer: true, Refereed: true})
	for b.Loop() {
		if err = cmp.Or(err, referee.Answer(game, bytes.NewReader(r.Hearing), io.Discard)); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "matches/s")
	b.ReportMetric(float64(r.Frames), "frames")
}
