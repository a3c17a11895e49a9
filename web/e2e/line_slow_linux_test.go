package e2e

import (
	"syscall"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/internal/testenv/line"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// BenchmarkLateSpectator has a bot come to watch two players, whose state is 1 MiB of
// noise. Every uplink carries 500 kbit/s, what goes to the server included. If the
// spectator is not watching within -length, there is s-timed-out in place of s-to-watch.
func BenchmarkLateSpectator(b *testing.B) {
	b.Run("bot-admin", func(b *testing.B) { measureLateSpectator(b, inBot) })
	b.Run("chromium-admin", func(b *testing.B) { measureLateSpectator(b, inChromium) })
}

func measureLateSpectator(b *testing.B, admin program) {
	r := newLineRoom(b, "large", admin != inBot)
	r.play(line.Config{RTT: 100 * time.Millisecond, Bandwidth: 500_000 / 8}, admin, inBot)

	before, sent, began := readAll(r.members), r.line.Counts(), time.Now()
	spectator := r.startBot("-spectate")
	watching := false
	for !watching && time.Since(began) < *lineLength {
		time.Sleep(250 * time.Millisecond)
		// One that shows a frame of over two seconds ago has yet to catch up.
		s := spectator.status()
		watching = s.Phase == ui.Playing && s.Frame+120 > r.members[0].status().Frame
	}
	waited, after := time.Since(began), readAll(r.members)

	udp, toServer := r.sentSince(sent)
	stalls, speed := worst(before, after)
	figures := map[string]float64{"stalls": float64(stalls), "speed": speed, "to-server-KiB": float64(toServer) / 1024}
	for _, count := range udp {
		figures["UDP-KiB"] += float64(count.Bytes) / 1024
		figures["overflowed-packets"] += float64(count.Overflowed)
	}
	if watching {
		figures["s-to-watch"], r.members = waited.Seconds(), append(r.members, spectator)
		next := (after[0].Frame/60 + 1) * 60
		r.await("a checksum", func(s ui.Status) bool { return s.Checksums[next] != "" })
	} else {
		figures["s-timed-out"] = waited.Seconds()
	}
	checkAgreement(b, readAll(r.members))
	reportFigures(b, figures)
}

// BenchmarkFrozenBot freezes one of four bots for half of each of twenty seconds, and
// reports the speed of the slowest of the others. The frozen one is not the admin.
func BenchmarkFrozenBot(b *testing.B) {
	for _, rtt := range []time.Duration{0, 100 * time.Millisecond} {
		b.Run(rtt.String(), func(b *testing.B) {
			r := newLineRoom(b, "buttons", false)
			r.play(line.Config{RTT: rtt}, inBot, inBot, inBot, inBot)
			others, frozen := r.members[:3], r.members[3].(benchBot).Cmd.Process
			before, half := readAll(others), time.Tick(time.Second/2)
			for range 20 {
				for _, signal := range []syscall.Signal{syscall.SIGSTOP, syscall.SIGCONT} {
					testenv.Check(b, frozen.Signal(signal))
					<-half
				}
			}
			stalls, speed := worst(before, readAll(others))
			checkAgreement(b, readAll(r.members))
			reportFigures(b, map[string]float64{"stalls": float64(stalls), "speed": speed})
		})
	}
}
