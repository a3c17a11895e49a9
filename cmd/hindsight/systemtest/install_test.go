package systemtest

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

const demoID = "perihelion/"

// noGo is the environment of a machine without Go.
const noGo = "PATH="

// clone copies the repository's files as they are now.
func clone(t *testing.T) string {
	t.Helper()
	testenv.NeedPrivate(t)
	dir := t.TempDir()
	for _, file := range sourceFiles(t) {
		write(t, filepath.Join(dir, file), read(t, root, file))
	}
	return dir
}

func TestArchiveServesWithNothingElse(t *testing.T) {
	testenv.NeedPrivate(t)
	sourceFiles(t)
	maker, user := shell{t, root, nil}, emptyFolder(t)
	demo := t.TempDir()
	maker.run("go", "run", "./cmd/hindsight/internal/demo/pack", "-quick", demo)
	maker.run("go", "run", "./cmd/hindsight/internal/dist", "-overlay", filepath.Join(demo, "overlay.json"),
		"-version", "v1.2.3", "-targets", "linux/"+runtime.GOARCH, "-out", user.dir)

	folder := "hindsight-v1.2.3-linux-" + runtime.GOARCH
	contains(t, user.run("sha256sum", "--check", "SHA256SUMS"), folder)
	user.run("tar", "xzf", folder+".tar.gz")
	read(t, user.dir, folder, "docs", "commands.md")

	program := filepath.Join(user.dir, folder, "hindsight")
	user.env = []string{noGo, "HINDSIGHT_CACHE=" + t.TempDir()}
	contains(t, user.run(program, "--version"), "v1.2.3")
	user.serve(program).servesGame(demoID)
}

func TestInstallFromAClone(t *testing.T) {
	source, user := clone(t), emptyFolder(t, "HINDSIGHT_CACHE="+t.TempDir())
	shell{t, source, []string{"GOBIN=" + user.dir}}.run("go", "install", "-ldflags=-w", "./cmd/hindsight")
	program := filepath.Join(user.dir, "hindsight")

	first := user.serve(program)
	first.servesGame(demoID)
	contains(t, first.Stderr.String(), "compiling the demo", source)
	first.Kill()

	moved := filepath.Join(t.TempDir(), "moved")
	testenv.Check(t, os.Rename(source, moved))
	shell{t, t.TempDir(), append(user.env, noGo)}.serve(program).servesGame(demoID)

	stranger := emptyFolder(t, "HINDSIGHT_CACHE="+t.TempDir())
	contains(t, stranger.refuse(program, "serve", "--listen", "127.0.0.1:0"), "--source DIR")
	contains(t, stranger.refuse(program, "serve", "--listen", "127.0.0.1:0", "--source", "."), "--source")
	stranger.serve(program, "--source", moved).servesGame(demoID)
}

func TestInstallThroughAGitURL(t *testing.T) {
	testenv.Need(t, "git", "install git")
	repository := shell{t, clone(t), []string{"GIT_CONFIG_GLOBAL=" + os.DevNull}}
	for _, command := range []string{"init -q", "add -A", "-c user.name=test -c user.email=test@example.com commit -qm test", "tag v0.1.0"} {
		repository.run("git", strings.Fields(command)...)
	}

	user := emptyFolder(t)
	user.env = append(privateModuleCache(t), "GOBIN="+user.dir, "HINDSIGHT_CACHE="+t.TempDir(),
		"GOPRIVATE="+module, "GONOSUMDB=*", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://"+repository.dir+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module,
		// With no paths in the program, only the module cache can lead to the source.
		// It also lets this build share the archive's compiled packages.
		"GOFLAGS=-trimpath -modcacherw", "CGO_ENABLED=0")
	user.run("go", "install", "-ldflags=-w", module+"/cmd/hindsight@v0.1.0")
	testenv.Check(t, os.RemoveAll(repository.dir))

	program := filepath.Join(user.dir, "hindsight")
	contains(t, user.run(program, "--version"), "v0.1.0")
	user.serve(program).servesGame(demoID)
}

// privateModuleCache returns the variables for a module cache that borrows the
// real one's modules, and keeps this module out of the real one.
func privateModuleCache(t *testing.T) []string {
	t.Helper()
	shared, private := strings.TrimSpace(emptyFolder(t).run("go", "env", "GOMODCACHE")), t.TempDir()
	own := map[string]bool{
		"github.com": true, "cache": true, "cache/download": true, "cache/download/github.com": true,
		"cache/vcs": false, "cache/lock": false,
		"github.com/hindsight-netplay": false, "cache/download/github.com/hindsight-netplay": false,
	}
	var borrow func(dir string)
	borrow = func(dir string) {
		testenv.Check(t, os.MkdirAll(filepath.Join(private, dir), 0o755))
		entries, err := os.ReadDir(filepath.Join(shared, dir))
		testenv.Check(t, err)
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			if descend, isOwn := own[path]; !isOwn {
				testenv.Check(t, os.Symlink(filepath.Join(shared, path), filepath.Join(private, path)))
			} else if descend {
				borrow(path)
			}
		}
	}
	borrow("")
	return []string{"GOMODCACHE=" + private, "GOPROXY=file://" + filepath.Join(shared, "cache", "download")}
}
