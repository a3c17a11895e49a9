package pilot_test

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/engine"
	"github.com/hindsight-netplay/hindsight/engine/internal/rules"
	"github.com/hindsight-netplay/hindsight/netcode"
)

// BenchmarkRollback times whole ticks of a real session in which it rolls back so
// many frames, and then simulates the new one. Six of the eight seats are the
// computer's, which costs more than people do, since pilots are simulated too.
// web/e2e runs this in Chromium.
func BenchmarkRollback(b *testing.B) {
	for _, depth := range []int{8, 16} {
		b.Run(strconv.Itoa(depth), func(b *testing.B) {
			var ticks []time.Duration
			for seed := uint64(0); len(ticks) < b.N; seed++ {
				match := timeRollbacks(b, brawl(seed), depth)
				if len(match) == 0 {
					b.Fatalf("seed %d: no tick rolled back %d frames", seed, depth)
				}
				ticks = append(ticks, match...)
			}
			slices.Sort(ticks)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ticks[len(ticks)/2].Seconds()*1e3, "median-ms")
			b.ReportMetric(ticks[len(ticks)*99/100].Seconds()*1e3, "p99-ms")
		})
	}
}

// timeRollbacks plays two sessions over a link that is depth frames long, from
// the countdown until the first fleet is beaten.
func timeRollbacks(b *testing.B, setup netcode.Setup, depth int) (ticks []time.Duration) {
	type packet struct {
		due, to int
		data    []byte
	}
	var (
		sessions [2]*netcode.Session[engine.State, engine.Input]
		link     []packet
		tick     int
	)
	for seat := range sessions {
		var err error
		sessions[seat], err = netcode.NewSession(game, netcode.SessionConfig[engine.Input]{
			Setup: setup, Seat: seat, Window: 2 * depth,
			Read: func() engine.Input {
				// The input delay can only fall to 0 while the input is steady.
				if tick < rules.Second {
					return engine.Input{}
				}
				// Bits that mean nothing spoil every prediction.
				in := game.Computer(sessions[seat].State(), seat)
				in.Buttons |= rules.Buttons(tick) << 4
				return in
			},
			Send: func(to int, data []byte) { link = append(link, packet{tick + depth, to, slices.Clone(data)}) },
		})
		if err != nil {
			b.Fatal(err)
		}
		sessions[seat].SetInputDelay(0)
	}
	busy := func(s *engine.State) bool {
		return !slices.ContainsFunc(open(s).Players[:], func(p rules.Player) bool { return p.Beaten() })
	}
	for ; busy(sessions[0].State()); tick++ {
		now := (2*time.Duration(tick) + 1) * time.Second / (2 * rules.Second)
		for ; len(link) > 0 && link[0].due <= tick; link = link[1:] {
			if err := sessions[link[0].to].Receive(now, 1-link[0].to, link[0].data); err != nil {
				b.Fatal(err)
			}
		}
		for _, session := range sessions {
			before, start := session.Stats().RollbackFrames, time.Now()
			session.Advance(now)
			took := time.Since(start)
			if session.Events(); session.Stats().RollbackFrames-before == depth && tick > rules.Countdown+depth {
				ticks = append(ticks, took)
			}
			if err := session.Err(); err != nil {
				b.Fatal(err)
			}
		}
	}
	return ticks
}
