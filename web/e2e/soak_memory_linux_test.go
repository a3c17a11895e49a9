package e2e

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

// exposeGoMemory keeps the program's memory, which the page does not show.
const exposeGoMemory = `{
	const instantiate = WebAssembly.instantiate;
	WebAssembly.instantiate = async (...args) => {
		const instance = await instantiate(...args);
		window.goMemory = instance.exports.mem;
		return instance;
	};
}`

// A memoryLog has a reading of each gauge after each match of a soak.
type memoryLog map[string][]float64

func (m *memoryLog) sample(s *soak) {
	const mib = 1 << 20
	var heap struct {
		UsedSize float64 `json:"usedSize"`
	}
	var dom struct {
		Nodes     float64 `json:"nodes"`
		Listeners float64 `json:"jsEventListeners"`
	}
	s.host.call("HeapProfiler.collectGarbage", nil, nil)
	s.host.call("Runtime.getHeapUsage", nil, &heap)
	s.host.call("Memory.getDOMCounters", nil, &dom)
	readings := map[string]float64{
		"wasm-MiB":   read[float64](s.host.page, "goMemory.buffer.byteLength") / mib,
		"js-MiB":     heap.UsedSize / mib,
		"nodes":      dom.Nodes,
		"listeners":  dom.Listeners,
		"bot-MiB":    resident(s.tb, s.steadyBot) / mib,
		"server-MiB": resident(s.tb, s.server.Process) / mib,
	}
	if *m == nil {
		*m = memoryLog{}
	}
	for _, gauge := range slices.Sorted(maps.Keys(readings)) {
		(*m)[gauge] = append((*m)[gauge], readings[gauge])
		fmt.Printf("  %.1f %s", readings[gauge], gauge)
	}
	fmt.Println()
}

// report gives each gauge's mean over the second quarter of the matches, when all
// has warmed up, and over the last quarter.
func (m memoryLog) report(b *testing.B) {
	for gauge, readings := range m {
		if quarter := len(readings) / 4; quarter > 0 {
			b.ReportMetric(mean(readings[quarter:2*quarter]), gauge+"-early")
			b.ReportMetric(mean(readings[len(readings)-quarter:]), gauge+"-late")
		}
	}
}

func mean(values []float64) (m float64) {
	for _, v := range values {
		m += v / float64(len(values))
	}
	return m
}

func resident(tb testing.TB, p *testenv.Process) (bytes float64) {
	tb.Helper()
	statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", p.Cmd.Process.Pid))
	testenv.Check(tb, err)
	var size, pages int
	_, err = fmt.Sscan(string(statm), &size, &pages)
	testenv.Check(tb, err)
	return float64(pages * os.Getpagesize())
}
