package gamebuild

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/job"
)

// check refuses a package that would compile to something other than a game, which is one that
// imports the runner.
func (g Game) check(packages listing, runner string) error {
	switch main := packages.main(); {
	case main.Error != nil: // The compiler says it better.
	case main.Name != "main":
		return fmt.Errorf("%s is package %s: name the game's main package, which calls play.Run", g, main.Name)
	case !slices.ContainsFunc(packages, func(p pkg) bool { return p.ImportPath == runner || p.Error != nil }):
		return fmt.Errorf("%s is not a game: its main function must call Run from %s", g, playPath)
	case packages.ofOtherRelease():
		return job.ErrOtherVersion
	}
	return nil
}

// ofOtherRelease goes by the source of package job, which is beside that of the runner.
func (l listing) ofOtherRelease() bool {
	i := slices.IndexFunc(l, func(p pkg) bool { return p.Dir != "" && (p.ImportPath == playPath || p.ImportPath == headlessPath) })
	if i < 0 {
		return false
	}
	source, _ := os.ReadFile(filepath.Join(l[i].Dir, "..", "..", "internal", "job", "version.go")) // An earlier release has none.
	return !regexp.MustCompile(fmt.Sprintf(`const Version = %d\b`, job.Version)).Match(source)
}

// pkg is the part of the output of go list that is used here.
type pkg struct {
	ImportPath, Name, Dir        string
	GoFiles, EmbedFiles, Imports []string
	Error                        *struct{ Err string }
	Module                       *module
}

type module struct {
	Main                bool
	Version, Dir, GoMod string
	Replace             *module
}

// editable reports whether the package's source is outside the module cache. A vendored module has no folder of its own.
func (p pkg) editable() bool {
	m := p.Module
	return m != nil && (m.Main || m.Dir == "" || m.Replace != nil && m.Replace.Version == "")
}

// A listing has a game's dependencies, and the game itself last.
type listing []pkg

func (l listing) main() pkg { return l[len(l)-1] }

func (l listing) lookDir() string { return filepath.Join(l.main().Dir, "look") }

// filesDir returns "" for a game that has no use for one.
func (l listing) filesDir() string {
	if !slices.ContainsFunc(l, func(p pkg) bool { return p.ImportPath == filesPath }) {
		return ""
	}
	return filepath.Join(l.main().Dir, "files")
}

func (g Game) list(ctx context.Context, t target) (listing, error) {
	out, err := g.goCommand(ctx, t, "list", "-e", "-deps", "-json=ImportPath,Name,Dir,GoFiles,EmbedFiles,Imports,Error,Module", g.pattern)
	if err != nil {
		return nil, err
	}
	var packages listing
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p pkg
		if err := decoder.Decode(&p); err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		packages = append(packages, p)
	}
	if len(packages) == 0 {
		return nil, fmt.Errorf("%s names no package: name the game's main package", g)
	}
	return packages, nil
}
