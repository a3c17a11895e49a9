package gamebuild

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

func TestWhichChangesCompileTheGameAgain(t *testing.T) {
	for _, c := range []struct {
		file           string
		op             fsnotify.Op
		failed, matter bool
	}{
		{"game/rules.go", fsnotify.Write, false, true},
		{"game/go.mod", fsnotify.Write, false, true},
		{"game/rules.go", fsnotify.Chmod, false, false},
		{"game/rules_test.go", fsnotify.Write, false, false},
		{"game/.rules.go.swp", fsnotify.Create, true, false},
		{"game/ship.png", fsnotify.Write, false, true},
		{"game/ship.png", fsnotify.Remove, false, true},
		{"game/rock.png", fsnotify.Create, false, true},
		{"game/serve.log", fsnotify.Write, false, false},
		{"game/serve.log", fsnotify.Write, true, false},
		{"game/look/art/icon.svg", fsnotify.Write, false, true},
		{"game/looking.log", fsnotify.Write, false, false},
		{"library/rock.png", fsnotify.Create, false, false},
		{"library/rock.png", fsnotify.Create, true, true},
	} {
		w := watcher{embedded: map[string]bool{"game": true, filepath.Join("game", "ship.png"): true}, failed: c.failed}
		w.published = []string{filepath.Join("game", "look"), ""}
		if got := w.matters(fsnotify.Event{Name: filepath.FromSlash(c.file), Op: c.op}); got != c.matter {
			t.Errorf("%+v gave %v", c, got)
		}
	}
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
