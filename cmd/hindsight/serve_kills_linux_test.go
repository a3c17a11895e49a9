package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/peer"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// sprint lasts half a second, and its seed picks the winner.
var sprint = netcode.Game[uint64, bool]{
	ID:    "sprint/1",
	Start: func(s netcode.Setup) uint64 { return s.Seed },
	Step: func(seed *uint64, f *netcode.Frame[bool]) {
		if f.Number == 30 {
			f.End(netcode.Result{Winners: netcode.SeatsOf(int(*seed % 2))})
		}
	},
}

func TestEachMatchHasOneResultThoughTheServerIsKilled(t *testing.T) { killLoneServer(t, 2, 10) }

func TestSoakResultsUnderKills(t *testing.T) {
	testenv.Soak(t)
	t.Run("SQLite", func(t *testing.T) { killLoneServer(t, 4, 75) })
	t.Run("three nodes", func(t *testing.T) {
		site := newPostbox(t, testenv.Address)
		v := startService(t, site.flags...)
		playUnderKills(t, v.url, site, 4, 75, func(n int) {
			v.nodes[n%3].Kill()
			v.start(n % 3)
		})
	})
}

func killLoneServer(t *testing.T, rooms, each int) {
	site, data := newPostbox(t, "127.0.0.1"), t.TempDir()
	flags := slices.Concat(site.flags, []string{"--listen=127.0.0.1:" + testenv.FreePort(t)})
	s := serve(t, data, flags...)
	playUnderKills(t, s.url, site, rooms, each, func(int) {
		s.Kill()
		s = serve(t, data, flags...)
	})
}

// playUnderKills has duels played over and over, and holds what the site gets against what the players saw.
func playUnderKills(t *testing.T, url string, site *postbox, rooms, each int, kill func(n int)) {
	var seen sync.Map // checksums, by room and match
	var playing sync.WaitGroup
	var players []*peer.Peer[uint64, bool]
	for range rooms {
		link := url
		for range 2 {
			p, err := peer.Join(t.Context(), sprint, link, nil, peer.Options{})
			testenv.Check(t, err)
			t.Cleanup(p.Close)
			link, players = p.Link(), append(players, p)
		}
	}
	for _, p := range players {
		testenv.Eventually(t, "a direct link", func() bool { s := p.Status(); return s.Players == 2 && s.Peers[0].Route == ui.Direct })
	}
	for _, p := range players {
		playing.Go(func() { playMatches(t, p, each, &seen) })
	}
	done := make(chan struct{})
	go func() {
		playing.Wait()
		close(done)
	}()
	kills, dice := 0, rand.New(rand.NewPCG(1, 2))
	for over := false; !over; {
		select {
		case <-done:
			over = true
		case <-time.After(time.Duration(dice.IntN(2000)) * time.Millisecond):
			kill(kills)
			kills++
		}
	}
	testenv.Eventually(t, "every result", func() bool { return len(site.results()) >= rooms*each })
	for _, p := range players {
		testenv.Eventually(t, "every report", func() bool { return p.View().ResultsUnsent == 0 })
	}
	for _, r := range site.results() {
		if checksum, played := seen.LoadAndDelete(fmt.Sprint(r.Room, r.Match)); !played || !r.Agreed || r.Outcome.Checksum != checksum || r.Outcome.Stopped {
			t.Errorf("the site has %+v: %+v", r, r.Outcome)
		}
	}
	t.Logf("%d results, after %d kills", len(site.results()), kills)
}

func playMatches(t *testing.T, p *peer.Peer[uint64, bool], count int, seen *sync.Map) {
	patience := time.Now().Add(time.Duration(count) * 10 * time.Second)
	for last := 0; count > 0; time.Sleep(20 * time.Millisecond) {
		switch v := p.View(); {
		case v.Problem != nil || time.Now().After(patience):
			t.Errorf("with %d matches to go, a player has %+v", count, v)
			return
		case v.Outcome != nil && v.Outcome.Match != last:
			seen.Store(fmt.Sprint(v.Room, v.Outcome.Match), v.Outcome.Checksum)
			last, count = v.Outcome.Match, count-1
		case v.Phase == ui.Lobby || v.Phase == ui.Results:
			_ = p.Do(ui.Command{Do: ui.Rematch}) // The room may be between terms.
		}
	}
}
