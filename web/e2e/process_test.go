package e2e

import (
	"bytes"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

// A process is a program that runs until it ends, is killed, or the test is over.
type process struct {
	cmd   *exec.Cmd
	ended chan struct{}

	mu     sync.Mutex
	output bytes.Buffer
}

func start(tb testing.TB, program string, args ...string) *process {
	tb.Helper()
	p := &process{cmd: exec.Command(program, args...), ended: make(chan struct{})}
	p.cmd.Stdout, p.cmd.Stderr = p, p
	p.cmd.WaitDelay = patience / 10
	check(tb, p.cmd.Start())
	go func() {
		_ = p.cmd.Wait() // the outcome is in cmd.ProcessState
		close(p.ended)
	}()
	tb.Cleanup(func() {
		p.kill()
		if tb.Failed() {
			printed := p.printed()
			tb.Logf("%s ended its output with:\n%s", p.cmd, printed[max(len(printed)-3000, 0):])
		}
	})
	return p
}

func (p *process) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.Write(data)
}

// printed returns both outputs so far.
func (p *process) printed() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

// kill ends the process with no chance to say goodbye.
func (p *process) kill() {
	_ = p.cmd.Process.Kill() // it may have ended already
	<-p.ended
}

func (p *process) running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

// succeeds waits for the process to end, and reports whether it did so well.
func (p *process) succeeds() bool {
	select {
	case <-p.ended:
		return p.cmd.ProcessState.Success()
	case <-time.After(patience):
		return false
	}
}

// A server is `hindsight serve`.
type server struct {
	*process
	tb   testing.TB
	args []string
	// url is plain http on a LAN address, which is not a secure context.
	// localURL is on localhost, which is.
	url, localURL string
}

// serve starts a server on a free port, with more flags if given.
func serve(tb testing.TB, flags ...string) *server {
	tb.Helper()
	return serveWith(tb, hindsight(tb), flags...)
}

func serveWith(tb testing.TB, binary string, flags ...string) *server {
	tb.Helper()
	port := freePort()
	s := &server{
		tb:       tb,
		args:     append([]string{binary, "serve", "--listen", ":" + port, "--turn-listen", ":" + port, "--data", tb.TempDir()}, flags...),
		url:      "http://" + testenv.Address + ":" + port + "/",
		localURL: "http://localhost:" + port + "/",
	}
	s.restart()
	return s
}

// restart starts the server again, with the same port and data, after a kill.
func (s *server) restart() {
	s.tb.Helper()
	s.process = start(s.tb, s.args[0], s.args[1:]...)
	eventually(s.tb, "the server to start", func() bool {
		if !s.running() {
			s.tb.Fatal("the server ended")
		}
		response, err := http.Get(s.url + "healthz")
		if err != nil {
			return false
		}
		defer response.Body.Close()
		return response.StatusCode == http.StatusOK
	})
}

var portsTaken atomic.Int32

// freePort counts up through ports that the system never hands out by itself.
// Nothing else runs in the private network.
func freePort() string { return strconv.Itoa(20000 + int(portsTaken.Add(1))) }

// otherSite serves a handler on an origin of its own, and returns its URL.
func otherSite(tb testing.TB, handler http.Handler) string {
	tb.Helper()
	listener, err := net.Listen("tcp", testenv.Address+":0")
	check(tb, err)
	site := &httptest.Server{Listener: listener, Config: &http.Server{Handler: handler}}
	site.Start()
	tb.Cleanup(site.Close)
	return site.URL + "/"
}
