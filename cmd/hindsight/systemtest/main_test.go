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

var (
	root    string // of the repository
	scratch string // holds what is built once for all tests
)

func TestMain(m *testing.M) {
	testenv.Enter()
	_ = flag.Set("test.parallel", "6") // Matches mostly wait for the clock. The command line can override this.
	testenv.Patience = 4 * time.Minute // A wait may include compiling with an empty cache.
	var err error
	if root, err = filepath.Abs("../../.."); err == nil {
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
	testenv.Check(t, fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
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
	testenv.Check(t, buildCommand())
	return filepath.Join(scratch, "bin", "hindsight")
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	testenv.Check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	testenv.Check(t, os.WriteFile(path, data, 0o644))
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	testenv.Check(t, err)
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
