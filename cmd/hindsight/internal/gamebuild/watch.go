package gamebuild

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/hindsight-netplay/hindsight/web"
)

// settle is how long the files must be still, since editors save in steps.
const settle = 150 * time.Millisecond

// Watch compiles the game for the browser, now and whenever its source changes,
// and passes each outcome to report. It returns when the context ends.
func (g Game) Watch(ctx context.Context, report func(web.Build, error)) error {
	files, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("watching %s for changes: %w", g, err)
	}
	defer files.Close()
	w := &watcher{files: files, embedded: map[string]bool{}}

	due := time.NewTimer(0)
	defer due.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case event := <-files.Events:
			if w.matters(event) {
				due.Reset(settle)
			}
		case <-files.Errors: //nolint:errcheck // Events were lost, so anything may have changed.
			due.Reset(settle)
		case <-due.C:
			// Watching comes first, so that a change during the build is noticed.
			if err := w.cover(ctx, g); err != nil {
				return fmt.Errorf("watching %s for changes: %w", g, err)
			}
			if build, err := g.WASM(ctx); ctx.Err() == nil {
				w.failed = err != nil
				report(build, err)
			}
		}
	}
}

type watcher struct {
	files    *fsnotify.Watcher
	embedded map[string]bool // the files for go:embed, and their folders
	failed   bool            // the last build did, perhaps for want of a file
}

// cover watches the folders of every package that the author can edit.
func (w *watcher) cover(ctx context.Context, g Game) error {
	packages, _ := g.packages(ctx, browser) // The build reports the same error.
	for _, p := range packages {
		if !p.Module.editable() {
			continue
		}
		dirs := []string{p.Dir, filepath.Dir(p.Module.GoMod)}
		for _, file := range p.EmbedFiles {
			file = filepath.Join(p.Dir, file)
			w.embedded[file], w.embedded[filepath.Dir(file)] = true, true
			dirs = append(dirs, filepath.Dir(file))
		}
		for _, dir := range dirs {
			_ = w.files.Add(dir) // It may be gone again, which its parent's event tells.
		}
	}
	return w.files.Add(g.dir)
}

func (w *watcher) matters(event fsnotify.Event) bool {
	dir, name := filepath.Dir(event.Name), filepath.Base(event.Name)
	switch {
	case event.Op == fsnotify.Chmod, strings.HasPrefix(name, "."), strings.HasSuffix(name, "_test.go"):
		return false
	case name == "go.mod", name == "go.sum", name == "go.work", filepath.Ext(name) == ".go":
		return true
	}
	// Writes to any other file don't count: it may be this server's own log.
	return w.embedded[event.Name] || event.Has(fsnotify.Create) && (w.failed || w.embedded[dir])
}
