package gamebuild

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/hindsight-netplay/hindsight/web"
)

const (
	// settle is how long the files must be still, since editors save in steps.
	settle = 80 * time.Millisecond
	// recheck is how often a game that does not build is listed again. What mends it may lie anywhere:
	// in a folder that is not there yet, or in the module cache.
	recheck = 2 * time.Second
)

// Watch compiles the game for the browser, now and whenever its source changes,
// and passes each outcome to report. It calls starting before each build, and returns when the context ends.
func (g Game) Watch(ctx context.Context, starting func(), report func(web.Build, error)) error {
	files, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("watching %s for changes: %w", g, err)
	}
	defer files.Close()
	w := &watcher{files: files, embedded: map[string]bool{}, sources: map[string]bool{g.dir: true}}

	due := time.NewTimer(0)
	defer due.Stop()
	again, failedAs := time.Tick(recheck), ""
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
		case <-again:
			if failedAs != "" && failedAs != outline(g.list(ctx, browser)) {
				due.Reset(settle)
			}
		case <-due.C:
			starting()
			var build web.Build
			packages, failure := g.list(ctx, browser)
			// Watching comes first, so that a change during the build is noticed.
			if err := w.cover(g, packages); err != nil {
				return fmt.Errorf("watching %s for changes: %w", g, err)
			}
			if failedAs = outline(packages, failure); failure == nil {
				build, failure = g.wasm(ctx, packages)
			}
			if failure == nil {
				failedAs = ""
			}
			if ctx.Err() == nil {
				report(build, failure)
			}
		}
	}
}

// outline is the same for two listings of the same files.
func outline(packages listing, failure error) string {
	text, _ := json.Marshal(packages) // They came from JSON.
	return fmt.Sprint(string(text), failure)
}

type watcher struct {
	files    *fsnotify.Watcher
	embedded map[string]bool // the files for go:embed, and their folders
	// published has the folders of the look and the files, in which any change counts.
	published []string
	// sources has the folders of packages. In others only the go command's own files count.
	sources map[string]bool
}

// cover watches the folders of every package that the author can edit.
func (w *watcher) cover(g Game, packages listing) error {
	if len(packages) > 0 && packages.main().Dir != "" {
		w.published = []string{packages.lookDir(), packages.filesDir()}
		for _, top := range w.published {
			_ = filepath.WalkDir(top, func(name string, entry fs.DirEntry, err error) error {
				if err == nil && entry.IsDir() {
					return w.files.Add(name)
				}
				return err // The folder need not be there yet.
			})
		}
	}
	for _, p := range packages {
		if !p.editable() {
			continue
		}
		w.sources[p.Dir] = true
		dirs := []string{p.Dir}
		if p.Module.GoMod != "" {
			dirs = append(dirs, filepath.Dir(p.Module.GoMod))
		}
		for _, file := range p.EmbedFiles {
			file = filepath.Join(p.Dir, file)
			w.embedded[file], w.embedded[filepath.Dir(file)] = true, true
			dirs = append(dirs, filepath.Dir(file))
		}
		for _, dir := range dirs {
			_ = w.files.Add(dir) // It may be gone again, which its parent's event tells.
		}
	}
	for dir := g.dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) { // Any may have, or get, a go.work.
		_, _ = w.files.Add(dir), w.files.Add(filepath.Join(dir, "vendor"))
	}
	return w.files.Add(g.dir)
}

func (w *watcher) matters(event fsnotify.Event) bool {
	dir, name := filepath.Dir(event.Name), filepath.Base(event.Name)
	switch {
	case event.Op == fsnotify.Chmod, strings.HasPrefix(name, "."), strings.HasSuffix(name, "_test.go"):
		return false
	case slices.Contains([]string{"go.mod", "go.sum", "go.work", "vendor", "modules.txt"}, name), w.sources[event.Name]:
		return true
	case w.sources[dir] && (filepath.Ext(name) == ".go" || filepath.Ext(name) == ".s"):
		return true
	case slices.ContainsFunc(w.published, func(top string) bool { return within(top, event.Name) }):
		return true
	}
	// Writes to any other file don't count: it may be this server's own log.
	return w.embedded[event.Name] || event.Has(fsnotify.Create) && w.embedded[dir]
}

func within(dir, name string) bool {
	below, err := filepath.Rel(dir, name)
	return dir != "" && err == nil && filepath.IsLocal(below)
}
