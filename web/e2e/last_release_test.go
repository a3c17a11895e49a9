package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

// lastRelease is the commit whose games must go on compiling.
const lastRelease = "05b6173"

func TestSoakGamesOfTheLastReleaseCompile(t *testing.T) {
	testenv.Soak(t)
	git := testenv.Need(t, "git", "install git")
	if exec.Command(git, "-C", root, "cat-file", "-e", lastRelease+"^{commit}").Run() != nil {
		testenv.Missing(t, "commit "+lastRelease, "run it in a full clone, or after `git fetch --unshallow`")
	}
	source, archive := t.TempDir(), filepath.Join(t.TempDir(), "source.tar")
	runIn(t, root, git, "archive", "--output", archive, lastRelease)
	runIn(t, source, "tar", "xf", archive)
	examplesStillWork(t, source)
}

// examplesStillWork compiles its games and its examples of the API, unchanged, against today's module.
func examplesStillWork(t *testing.T, source string) {
	dir := t.TempDir()
	today, err := filepath.Abs(root)
	testenv.Check(t, err)
	runIn(t, source, "sh", "-ec", `cp -r --parents wasm/examples $(find . -name example_test.go) "$0"; cp "$1/go.mod" "$1/go.sum" "$0"`, dir, today)
	const module = "github.com/hindsight-netplay/hindsight"
	runIn(t, dir, "go", "mod", "edit", "-module=example.com/first", "-require="+module+"@v0.0.0", "-replace="+module+"="+today)
	runIn(t, dir, "go", "test", "-vet=off", "-c", "-o", os.DevNull, "./...")
	runIn(t, dir, "env", "GOOS=js", "GOARCH=wasm", "go", "build", "./wasm/examples/...")
}

// runIn runs a program that must succeed, for as long as it takes.
func runIn(t testing.TB, dir, program string, args ...string) {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, out)
	}
}
