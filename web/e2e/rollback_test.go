package e2e

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

// BenchmarkRollbackInChromium runs the benchmarks named Rollback as WASM. They report how
// long a tick takes that rolls back.
func BenchmarkRollbackInChromium(b *testing.B) {
	b.Run("Perihelion", func(b *testing.B) { runInChromium(b, "engine/internal/pilot", "Rollback", 10_000) })
	b.Run("large", func(b *testing.B) { runInChromium(b, "netcode", "Rollback", 400) })
	b.Run("donburi", func(b *testing.B) { runInChromium(b, "netcode/donburistate", "Rollback", 400) })
}

// BenchmarkCopyInChromium does the same for those that compare a copy with one by hand.
func BenchmarkCopyInChromium(b *testing.B) {
	b.Run("large", func(b *testing.B) { runInChromium(b, "netcode/internal/graph", "Copy", 20) })
	b.Run("donburi", func(b *testing.B) { runInChromium(b, "netcode/donburistate", "Copy", 20) })
}

func runInChromium(b *testing.B, pkg, name string, count int) {
	testenv.Patience = 5 * time.Minute
	tab := open(b, serveProgram(b, "test -c", pkg)+"?arg=-test.run=^$&arg=-test.bench="+name+"&arg=-test.benchtime="+strconv.Itoa(count)+"x")
	tab.await("crossOriginIsolated")
	lines, found := tab.runProgram(), false
	for _, line := range lines {
		result, isResult := strings.CutPrefix(line, "Benchmark"+name+"/")
		if fields := strings.Fields(result); isResult && len(fields) > 2 {
			found = true
			b.Run(fields[0], func(b *testing.B) { reportMetrics(b, fields[2:]) })
		}
	}
	if !found {
		b.Fatalf("the benchmark printed:\n%s", strings.Join(lines, "\n"))
	}
}

// reportMetrics takes values and their units in turn.
func reportMetrics(b *testing.B, metrics []string) {
	b.ReportMetric(0, "ns/op")
	for i := 0; i+1 < len(metrics); i += 2 {
		value, err := strconv.ParseFloat(metrics[i], 64)
		testenv.Check(b, err)
		b.ReportMetric(value, metrics[i+1])
	}
}
