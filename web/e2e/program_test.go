package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

// programPage runs a Go program with the arguments in its query, and keeps what it prints.
const programPage = `<!doctype html><script src="wasm_exec.js"></script><script type="module">
const go = new Go(), lines = [];
go.argv = ["program", ...new URLSearchParams(location.search).getAll("arg")];
console.log = (line) => lines.push(line);
const { instance } = await WebAssembly.instantiateStreaming(fetch("program.wasm"), go.importObject);
window.runProgram = async () => {
  await go.run(instance);
  go._scheduledTimeouts.forEach((id) => clearTimeout(id)); // Go leaves these to throw once it has exited.
  return lines;
};
</script>`

// serveProgram builds a package as WASM with a go command, such as "test -c", and returns the URL of its page.
func serveProgram(tb testing.TB, command, pkg string) string {
	tb.Helper()
	needChromium(tb)
	dir := tb.TempDir()
	build := exec.Command("go", append(strings.Fields(command), "-trimpath", "-o", filepath.Join(dir, "program.wasm"))...)
	build.Dir, build.Env = filepath.Join(root, pkg), append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		tb.Fatalf("%v\n%s", err, out)
	}
	goRoot, err := exec.Command("go", "env", "GOROOT").Output()
	testenv.Check(tb, err)

	site := http.NewServeMux()
	site.Handle("/program.wasm", http.FileServer(http.Dir(dir)))
	site.Handle("/wasm_exec.js", http.FileServer(http.Dir(filepath.Join(strings.TrimSpace(string(goRoot)), "lib", "wasm"))))
	site.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		// An isolated page on localhost has a clock of 5 µs, rather than 100.
		w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
		w.Header().Set("Cross-Origin-Embedder-Policy", "require-corp")
		_, _ = io.WriteString(w, programPage) // the test fails by itself if this does
	})
	server := httptest.NewServer(site)
	tb.Cleanup(server.Close)
	return server.URL + "/"
}

func (p page) runProgram() []string {
	p.tb.Helper()
	p.await("window.runProgram")
	return read[[]string](p, "runProgram()")
}

// The package gamebuild runs the same program natively.
func TestFloatsGiveTheSameChecksumsInEveryBrowser(t *testing.T) {
	t.Parallel()
	url := serveProgram(t, "build", "internal/arithmetic/testdata/orrery")
	for name, visit := range map[string]func(*testing.T) page{
		"Chromium": func(t *testing.T) page { return open(t, url).page },
		"Firefox":  func(t *testing.T) page { return openInFirefox(t, url).page },
		"WebKit":   func(t *testing.T) page { return openInWebKit(t, url).page },
	} {
		t.Run(name, func(t *testing.T) {
			if lines := visit(t).runProgram(); !slices.Equal(lines, []string{"arithmetic: <nil>", "replay: <nil>"}) {
				t.Errorf("it printed %q", lines)
			}
		})
	}
}
