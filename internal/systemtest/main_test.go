package systemtest

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

const module = "github.com/hindsight-netplay/hindsight"

// patience bounds every wait. It only has to tell slow from stuck, and a wait
// may include compiling with an empty cache.
const patience = 4 * time.Minute

var (
	root    string // of the repository
	scratch string // holds what is built once for all tests
)

func TestMain(m *testing.M) {
	testenv.Enter()
	_ = flag.Set("test.parallel", "6") // Matches mostly wait for the clock. The command line can override this.
	var err error
	if root, err = filepath.Abs("../.."); err == nil {
		scratch, err = os.MkdirTemp("", "hindsight-system")
	}
	if err == nil {
		err = os.Setenv("HINDSIGHT_CACHE", filepath.Join(scratch, "cache"))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := m.Run()
	os.RemoveAll(scratch)
	os.Exit(code)
}

// sourceFiles lists the repository's files. Looking at them also tells go test
// not to reuse a result once one has changed.
func sourceFiles(t *testing.T) (files []string) {
	t.Helper()
	check(t, fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (slices.Contains([]string{".git", "bin", "dist", "hindsight-data"}, path) || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.Type().IsRegular() && path != ".git":
			files = append(files, path)
		}
		return nil
	}))
	return files
}

var buildCommand = sync.OnceValue(func() error {
	cmd := exec.Command("go", "build", "-ldflags=-w", "-o", filepath.Join(scratch, "bin", "hindsight"), "./cmd/hindsight")
	cmd.Dir = root
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return nil
})

// hindsight returns the path of the command, without an embedded demo.
func hindsight(t *testing.T) string {
	t.Helper()
	testenv.NeedPrivate(t)
	sourceFiles(t)
	check(t, buildCommand())
	return filepath.Join(scratch, "bin", "hindsight")
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	poll := time.Tick(20 * time.Millisecond)
	for deadline := time.Now().Add(patience); !done(); <-poll {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, data, 0o644))
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return data
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}
