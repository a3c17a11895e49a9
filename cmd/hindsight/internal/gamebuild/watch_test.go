package gamebuild

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/hindsight-netplay/hindsight/internal/job"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/web"
)

func TestWhichChangesCompileTheGameAgain(t *testing.T) {
	for _, c := range []struct {
		file   string
		op     fsnotify.Op
		matter bool
	}{
		{"game/rules.go", fsnotify.Write, true},
		{"game/go.mod", fsnotify.Write, true},
		{"game/rules.go", fsnotify.Chmod, false},
		{"game/rules_test.go", fsnotify.Write, false},
		{"game/.rules.go.swp", fsnotify.Create, false},
		{"game/ship.png", fsnotify.Write, true},
		{"game/ship.png", fsnotify.Remove, true},
		{"game/rock.png", fsnotify.Create, true},
		{"game/serve.log", fsnotify.Write, false},
		{"game/look/art/icon.svg", fsnotify.Write, true},
		{"game/looking.log", fsnotify.Write, false},
		{"game/vendor", fsnotify.Remove, true},
		{"game/vendor/modules.txt", fsnotify.Write, true},
		{"library/rock.png", fsnotify.Create, false},
		{"library", fsnotify.Rename, true},
		{"go.work", fsnotify.Create, true},
		{"other.go", fsnotify.Write, false},
	} {
		w := watcher{embedded: map[string]bool{"game": true, filepath.Join("game", "ship.png"): true}, sources: map[string]bool{"game": true, "library": true}}
		w.published = []string{filepath.Join("game", "look"), ""}
		if got := w.matters(fsnotify.Event{Name: filepath.FromSlash(c.file), Op: c.op}); got != c.matter {
			t.Errorf("%+v gave %v", c, got)
		}
	}
}

// The game stands on a stand-in for Hindsight, and so compiles at once.
func TestVendoringMendsAWatchedGame(t *testing.T) {
	t.Setenv("HINDSIGHT_CACHE", t.TempDir())
	t.Setenv("GOFLAGS", "")
	dir := t.TempDir()
	write := func(name, text string) {
		testenv.Check(t, errors.Join(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755), os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644)))
	}
	game := Game{dir: filepath.Join(dir, "game", "cmd"), pattern: "."}
	vendor := func() {
		_, err := game.goCommand(t.Context(), nil, "mod", "vendor")
		testenv.Check(t, err)
	}
	write("ours/go.mod", "module "+modulePath)
	write("ours/wasm/play/play.go", fmt.Sprintf("package play\nimport _ %q", modulePath+"/internal/job"))
	write("ours/internal/job/version.go", fmt.Sprint("package job\nconst Version = ", job.Version))
	write("ours/extra/extra.go", "package extra")
	write("game/go.mod", fmt.Sprintf("module example.com/game\ngo 1.26\nrequire %s v0.0.0\nreplace %[1]s => ../ours", modulePath))
	write("game/cmd/main.go", fmt.Sprintf("package main\nimport _ %q\nfunc main() {}", playPath))
	vendor()

	outcomes, watching := make(chan error, 100), new(sync.WaitGroup)
	t.Cleanup(watching.Wait)
	watching.Go(func() {
		outcomes <- game.Watch(t.Context(), func() {}, func(_ web.Build, err error) { outcomes <- err })
	})
	await := func(builds bool) {
		t.Helper()
		for patience := time.After(testenv.Patience); ; {
			select {
			case err := <-outcomes:
				if (err == nil) == builds {
					return
				}
			case <-patience:
				t.Fatal("the change was not noticed")
			}
		}
	}
	testenv.Check(t, <-outcomes) // With an empty cache, this build compiles Go's runtime too.
	write("game/cmd/more.go", fmt.Sprintf("package main\nimport _ %q", modulePath+"/extra"))
	await(false)
	vendor()
	await(true)
	write("game/vendor/"+modulePath+"/extra/extra.go", "package extra\nbroken")
	await(false)
}

func TestStampFollowsTheSourceAndItsFiles(t *testing.T) {
	dir := t.TempDir()
	packages := listing{{ImportPath: filesPath}, {Dir: dir, GoFiles: []string{"main.go"}, Module: &module{Main: true}}}
	testenv.Check(t, os.Mkdir(packages.filesDir(), 0o755))
	second := int64(0)
	change := func(name, text string) proto.Build {
		second++
		file := filepath.Join(dir, name)
		testenv.Check(t, errors.Join(os.WriteFile(file, []byte(text), 0o644), os.Chtimes(file, time.Time{}, time.Unix(second, 0))))
		flag, err := packages.stampFlag()
		testenv.Check(t, err)
		return proto.Build(flag[strings.IndexByte(flag, '=')+1:])
	}
	first, touched, edited, levelled := change("main.go", "a"), change("main.go", "a"), change("main.go", "b"), change("files/level", "c")
	if first.Precedes(touched) || !touched.Precedes(edited) || !edited.Precedes(levelled) || levelled.Precedes(edited) {
		t.Errorf("the stamps are %s, %s, %s and %s", first, touched, edited, levelled)
	}
}
