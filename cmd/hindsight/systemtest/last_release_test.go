package systemtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

// lastRelease is the commit whose games must go on working.
const lastRelease = "05b6173"

// It takes that release's games and its examples of the API unchanged, and builds them against today's module.
func TestGamesOfTheLastReleaseCompileAndPlay(t *testing.T) {
	git := testenv.Need(t, "git", "install git")
	if exec.Command(git, "-C", root, "cat-file", "-e", lastRelease+"^{commit}").Run() != nil {
		testenv.Missing(t, "commit "+lastRelease, "run it in a full clone, or after `git fetch --unshallow`")
	}
	tb, source := newTable(t), t.TempDir()
	today, err := filepath.Abs(root)
	testenv.Check(t, err)
	shell{t, source, nil}.run("sh", "-ec", `git -C "$1" archive "$2" | tar x
		cp -r --parents wasm/examples $(find . -name example_test.go) "$0"; cp "$1/go.mod" "$1/go.sum" "$0"`, tb.dir, today, lastRelease)
	tb.run("go", "mod", "edit", "-module=example.com/last", "-require="+module+"@v0.0.0", "-replace="+module+"="+today)
	tb.run("go", "test", "-vet=off", "-c", "-o", os.DevNull, "./...")
	tb.run("env", "GOOS=js", "GOARCH=wasm", "go", "build", "./wasm/examples/...")
	for _, game := range []string{"coins", "siege", "trails"} {
		contains(t, tb.run(tb.program, "sim", "--game", "./wasm/examples/"+game, "--frames", "300", "--json"), `"agreed":true`)
	}

	t.Log("a game that is still on that release's module is told what to do")
	shell{t, source, nil}.run("cp", filepath.Join(today, "go.mod"), filepath.Join(today, "go.sum"), ".")
	coins := filepath.Join(source, "wasm", "examples", "coins")
	for _, command := range [][]string{{"build", coins, "--out", "site", "--server", "http://localhost:1"}, {"sim", "--game", coins}} {
		contains(t, tb.refuse(tb.program, command...), "another release of Hindsight")
	}
}
