package main

import (
	"flag"
	"os"
	"os/exec"
	"regexp"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

// With this variable set, the test binary is the command.
const beTheCommand = "TEST_AS_HINDSIGHT"

func TestMain(m *testing.M) {
	if refereeDemo(); os.Getenv(beTheCommand) != "" {
		go collectOnDemand()
		main()
		return
	}
	_ = flag.Set("test.parallel", "8") // These tests mostly wait. The command line still overrides it.
	testenv.Patience = time.Minute
	testenv.Main(m)
}

// collectOnDemand does for each byte on standard input what Go would do within
// minutes by itself, for benchmarks of memory.
func collectOnDemand() {
	for os.Getenv(beTheCommand) == "collecting" {
		if _, err := os.Stdin.Read(make([]byte, 1)); err != nil {
			return
		}
		for range 3 { // Finalizers and pools each take a round.
			debug.FreeOSMemory()
		}
		os.Stdout.WriteString("collected\n")
	}
}

// hindsight returns the command, ready to run.
func hindsight(args ...string) *exec.Cmd {
	self, _ := os.Executable()
	cmd := exec.Command(self, args...)
	cmd.Env = append(os.Environ(), beTheCommand+"=1")
	return cmd
}

// succeeds runs a command to its end, and returns its standard output.
func succeeds(tb testing.TB, cmd *exec.Cmd) string {
	tb.Helper()
	return testenv.Start(tb, cmd).Succeed()
}

// fails runs a command that must fail with one line, which has all the texts.
func fails(tb testing.TB, cmd *exec.Cmd, texts ...string) {
	tb.Helper()
	line := testenv.Start(tb, cmd).Refuse()
	for _, text := range texts {
		if !strings.Contains(line, text) {
			tb.Errorf("%v printed %q, which lacks %q", cmd.Args[1:], line, text)
		}
	}
}

// A server is `hindsight serve` with no page.
type server struct {
	*testenv.Process
	tb  testing.TB
	url string
}

// serveCommand returns a server on a free port of loopback. Flags override that.
func serveCommand(data string, flags ...string) *exec.Cmd {
	return hindsight(append([]string{"serve", "--no-page", "--listen=127.0.0.1:0", "--turn-listen=off", "--data", data}, flags...)...)
}

func serve(tb testing.TB, data string, flags ...string) server {
	tb.Helper()
	return serving(tb, serveCommand(data, flags...))
}

func serving(tb testing.TB, cmd *exec.Cmd) server {
	tb.Helper()
	p := testenv.Start(tb, cmd)
	return server{p, tb, p.AwaitOutput(`(?:Local|LAN): +(\S+)\n`)}
}

func TestVersion(t *testing.T) {
	if out := succeeds(t, hindsight("--version")); !regexp.MustCompile(`^hindsight \S+\n$`).MatchString(out) {
		t.Errorf("printed %q", out)
	}
}

func TestHelpIsAlsoACommand(t *testing.T) {
	if out := succeeds(t, hindsight("help", "sim")); !strings.Contains(out, "--rtt") {
		t.Errorf("printed %q", out)
	}
}
