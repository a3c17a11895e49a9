package engine

import (
	"bytes"
	"cmp"
	"io"
	"testing"

	"github.com/hindsight-netplay/hindsight/netcode/netsim"
	"github.com/hindsight-netplay/hindsight/netcode/referee"
)

// BenchmarkReferee verifies a whole match between two computers.
func BenchmarkReferee(b *testing.B) {
	r, err := netsim.Run(Game(), netsim.Config{Players: 2, Frames: 1 << 20, Seed: 1, Computer: true, Refereed: true})
	for b.Loop() {
		if err = cmp.Or(err, referee.Answer(Game(), bytes.NewReader(r.Hearing), io.Discard)); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "matches/s")
	b.ReportMetric(float64(r.Frames), "frames")
}
