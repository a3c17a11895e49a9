package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

// benchmarkPage runs a Go test binary, and keeps what it prints.
const benchmarkPage = `<!doctype html><script src="wasm_exec.js"></script><script type="module">
const go = new Go(), lines = [];
go.argv = ["test", "-test.run=^$", "-test.bench=Rollback", "-test.benchtime=10000x"];
console.log = (line) => lines.push(line);
const { instance } = await WebAssembly.instantiateStreaming(fetch("test.wasm"), go.importObject);
window.benchmark = async () => { await go.run(instance); return lines; };
</script>`

// BenchmarkRollbackInChromium runs the benchmark of engine/internal/pilot as WASM, and
// reports how long a tick takes that rolls back 8 frames, and 16.
func BenchmarkRollbackInChromium(b *testing.B) {
	needChromium(b)
	dir := b.TempDir()
	build := exec.Command("go", "test", "-c", "-o", filepath.Join(dir, "test.wasm"), "../../engine/internal/pilot")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	testenv.Check(b, err)

	site := http.NewServeMux()
	site.Handle("/test.wasm", http.FileServer(http.Dir(dir)))
	site.Handle("/wasm_exec.js", http.FileServer(http.Dir(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm"))))
	site.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		// An isolated page on localhost has a clock of 5 µs, rather than 100.
		w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
		w.Header().Set("Cross-Origin-Embedder-Policy", "require-corp")
		_, _ = io.WriteString(w, benchmarkPage) // the test fails by itself if this does
	})
	server := httptest.NewServer(site)
	defer server.Close()

	tab := open(b, server.URL)
	tab.await("window.benchmark && crossOriginIsolated")
	lines, found := read[[]string](tab.page, "benchmark()"), 0
	for _, line := range lines {
		var (
			depth, ticks int
			median, p99  float64
		)
		if _, err := fmt.Sscanf(line, "BenchmarkRollback/%d %d %f median-ms %f p99-ms", &depth, &ticks, &median, &p99); err == nil {
			b.ReportMetric(median, "median-ms/"+strconv.Itoa(depth)+"frames")
			b.ReportMetric(p99, "p99-ms/"+strconv.Itoa(depth)+"frames")
			found++
		}
	}
	b.ReportMetric(0, "ns/op")
	if found != 2 {
		b.Fatalf("the benchmark printed:\n%s", strings.Join(lines, "\n"))
	}
}
