package systemtest

import (
	"encoding/json"
	"io"
	"net/http"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

// A shell starts programs in one folder, with more variables.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

// emptyFolder returns a shell in a new folder.
func emptyFolder(t *testing.T, env ...string) shell { return shell{t, t.TempDir(), env} }

type process struct {
	t           *testing.T
	cmd         *exec.Cmd
	ended       chan struct{}
	out, errOut output
}

type output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(data)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// lines returns the lines that are complete.
func (o *output) lines() []string {
	lines := strings.Split(o.String(), "\n")
	return lines[:len(lines)-1]
}

func (s shell) start(program string, args ...string) *process {
	s.t.Helper()
	p := &process{t: s.t, cmd: exec.Command(program, args...), ended: make(chan struct{})}
	p.cmd.Dir = s.dir
	p.cmd.Env = append(p.cmd.Environ(), s.env...)
	p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = &p.out, &p.errOut, time.Second
	check(s.t, p.cmd.Start())
	go func() {
		_ = p.cmd.Wait() // The outcome is in cmd.ProcessState.
		close(p.ended)
	}()
	s.t.Cleanup(func() {
		if p.kill(); s.t.Failed() {
			lines := p.out.lines()
			s.t.Logf("%s:\n%.4000s\n%s", p.cmd, strings.Join(lines[max(0, len(lines)-6):], "\n"), &p.errOut)
		}
	})
	return p
}

// run runs a program that must succeed, and returns its output.
func (s shell) run(program string, args ...string) string {
	s.t.Helper()
	p := s.start(program, args...)
	p.succeed()
	return p.out.String()
}

// refuse runs a command that must fail with one line, and returns that.
func (s shell) refuse(program string, args ...string) string {
	s.t.Helper()
	p := s.start(program, args...)
	if code := p.wait(); code != 1 || len(p.errOut.lines()) != 1 || !strings.HasPrefix(p.errOut.String(), "hindsight: ") {
		s.t.Errorf("%v exited with %d, and printed %q", args, code, &p.errOut)
	}
	return p.errOut.String()
}

func (p *process) running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

func (p *process) wait() (exitCode int) {
	p.t.Helper()
	eventually(p.t, "the end of "+p.cmd.String(), func() bool { return !p.running() })
	return p.cmd.ProcessState.ExitCode()
}

func (p *process) succeed() {
	p.t.Helper()
	if code := p.wait(); code != 0 {
		p.t.Fatalf("%s exited with %d", p.cmd, code)
	}
}

// kill is kill -9.
func (p *process) kill() {
	_ = p.cmd.Process.Kill() // It may have ended already.
	<-p.ended
}

// await waits for a condition, which the process must reach before it ends.
func (p *process) await(what string, done func() bool) {
	p.t.Helper()
	eventually(p.t, what, func() bool {
		running := p.running()
		if reached := done(); reached || running {
			return reached
		}
		p.t.Fatalf("%s ended before %s", p.cmd, what)
		return false
	})
}

func parse[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return value
}

type server struct {
	*process
	url string
}

var localLink = regexp.MustCompile(`http://127\.0\.0\.1:\d+/`)

// serve starts a server on a free port. A later --listen takes precedence.
func (s shell) serve(program string, flags ...string) *server {
	s.t.Helper()
	p := s.start(program, append([]string{"serve", "--listen", "127.0.0.1:0", "--turn-listen", "off"}, flags...)...)
	p.await("the server's link", func() bool { return localLink.MatchString(p.out.String()) })
	return &server{p, localLink.FindString(p.out.String())}
}

func (s *server) get(path string) string {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodGet, s.url+path, nil)
	check(s.t, err)
	request.Header.Set("Accept-Encoding", "identity")
	response, err := http.DefaultClient.Do(request)
	check(s.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		s.t.Fatalf("/%s gave %s: %v", path, response.Status, err)
	}
	return string(body)
}

// edition is what a server says of the game that it serves.
type edition struct{ WASM, Failure string }

func (s *server) awaitEdition(what string, is func(edition) bool) (e edition) {
	s.t.Helper()
	s.await(what, func() bool {
		e = parse[edition](s.t, s.get("build"))
		return is(e)
	})
	return e
}

// servesGame waits until the page's WebAssembly is there, and holds a game's ID.
func (s *server) servesGame(id string) edition {
	s.t.Helper()
	e := s.awaitEdition("a build", func(e edition) bool { return e != edition{} })
	if e.Failure != "" {
		s.t.Fatal(e.Failure)
	}
	contains(s.t, s.get(""), e.WASM)
	if wasm := s.get(e.WASM); !strings.HasPrefix(wasm, "\x00asm") || !strings.Contains(wasm, id) {
		s.t.Errorf("%s is not the game %s", e.WASM, id)
	}
	return e
}
