package main

import (
	"bytes"
	"errors"
	"flag"
	"net"
	"os"
	"os/exec"
	"regexp"
	"runtime/debug"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

// With this variable set, the test binary is the command.
const beTheCommand = "TEST_AS_HINDSIGHT"

// patience bounds every wait. It only has to tell slow from stuck.
const patience = 60 * time.Second

func TestMain(m *testing.M) {
	if os.Getenv(beTheCommand) != "" {
		go collectOnDemand()
		main()
		return
	}
	_ = flag.Set("test.parallel", "8") // These tests mostly wait. The command line still overrides it.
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
	p := start(tb, cmd)
	if err := p.wait(); err != nil {
		tb.Fatalf("%v: %v\n%s", cmd.Args, err, &p.stderr)
	}
	return p.stdout.String()
}

// fails runs a command that must fail with one line, which has all the texts.
func fails(tb testing.TB, cmd *exec.Cmd, texts ...string) {
	tb.Helper()
	p := start(tb, cmd)
	err := p.wait()
	line := p.stderr.String()
	if err == nil || strings.Count(line, "\n") != 1 {
		tb.Errorf("%v ended with %v, and printed %q", cmd.Args[1:], err, line)
	}
	for _, text := range texts {
		if !strings.Contains(line, text) {
			tb.Errorf("%v printed %q, which lacks %q", cmd.Args[1:], line, text)
		}
	}
}

// A process runs until it ends or the test does.
type process struct {
	*exec.Cmd
	tb             testing.TB
	stdout, stderr transcript
	ended          chan struct{}
	err            error
}

func start(tb testing.TB, cmd *exec.Cmd) *process {
	tb.Helper()
	p := &process{Cmd: cmd, tb: tb, ended: make(chan struct{})}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &p.stdout, &p.stderr, time.Second
	check(tb, cmd.Start())
	go func() {
		p.err = cmd.Wait()
		close(p.ended)
	}()
	tb.Cleanup(func() {
		p.kill()
		if tb.Failed() && p.stdout.tail()+p.stderr.tail() != "" {
			tb.Logf("%v:\n%s%s", cmd.Args, p.stdout.tail(), p.stderr.tail())
		}
	})
	return p
}

func (p *process) kill() {
	_ = p.Process.Kill() // It may have ended already.
	<-p.ended
}

func (p *process) wait() error {
	select {
	case <-p.ended:
		return p.err
	case <-time.After(patience):
		return errors.New("it did not end")
	}
}

// await waits for a pattern in either output, and returns its last group.
func (p *process) await(pattern string) string {
	p.tb.Helper()
	var match []string
	re := regexp.MustCompile(pattern)
	eventually(p.tb, "the output "+pattern, func() bool {
		ended := false
		select {
		case <-p.ended:
			ended = true
		default:
		}
		if match = re.FindStringSubmatch(p.stdout.String() + p.stderr.String()); match == nil && ended {
			p.tb.Fatalf("%v ended without printing %s", p.Args, pattern)
		}
		return match != nil
	})
	return match[len(match)-1]
}

type transcript struct {
	mu  sync.Mutex
	buf bytes.Buffer
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.buf.Write(p)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.buf.String()
}

func (t *transcript) tail() string {
	text := t.String()
	return text[max(0, len(text)-1500):]
}

// A server is `hindsight serve` with no page.
type server struct {
	*process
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
	p := start(tb, cmd)
	return server{p, p.await(`(?:Local|LAN): +(\S+)\n`)}
}

func freePort(tb testing.TB) string {
	tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(tb, err)
	defer listener.Close()
	_, port, _ := strings.Cut(listener.Addr().String(), ":")
	return port
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func eventually(tb testing.TB, what string, done func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatalf("gave up waiting for %s", what)
		}
	}
}

func TestVersion(t *testing.T) {
	if out := succeeds(t, hindsight("--version")); !regexp.MustCompile(`^hindsight \S+\n$`).MatchString(out) {
		t.Errorf("printed %q", out)
	}
}
