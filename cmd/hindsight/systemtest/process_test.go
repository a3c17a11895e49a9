package systemtest

import (
	"encoding/json"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

// A shell starts programs in one folder, with more variables.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

// emptyFolder returns a shell in a new folder.
func emptyFolder(t *testing.T, env ...string) shell { return shell{t, t.TempDir(), env} }

func (s shell) start(program string, args ...string) *testenv.Process {
	s.t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = s.dir
	cmd.Env = append(cmd.Environ(), s.env...)
	return testenv.Start(s.t, cmd)
}

// run runs a program that must succeed, and returns its output.
func (s shell) run(program string, args ...string) string {
	s.t.Helper()
	return s.start(program, args...).Succeed()
}

// refuse runs a command that must fail with one line, and returns that.
func (s shell) refuse(program string, args ...string) string {
	s.t.Helper()
	return s.start(program, args...).Refuse()
}

func parse[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return value
}

type server struct {
	*testenv.Process
	t   *testing.T
	url string
}

// serve starts a server on a free port. A later --listen takes precedence.
func (s shell) serve(program string, flags ...string) *server {
	s.t.Helper()
	p := s.start(program, append([]string{"serve", "--listen", "127.0.0.1:0", "--turn-listen", "off"}, flags...)...)
	return &server{p, s.t, p.AwaitOutput(`http://127\.0\.0\.1:\d+/`)}
}

func (s *server) get(path string) string {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodGet, s.url+path, nil)
	testenv.Check(s.t, err)
	request.Header.Set("Accept-Encoding", "identity")
	response, err := http.DefaultClient.Do(request)
	testenv.Check(s.t, err)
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
	s.Await(what, func() bool {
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
