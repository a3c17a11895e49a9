package vet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

const (
	hindsight  = "github.com/hindsight-netplay/hindsight"
	ebitengine = "github.com/hajimehoshi/ebiten/v2"
)

// isLibrary reports whether a package is judged by the table in library.go, and not by its source.
func isLibrary(p *packages.Package) bool {
	trees := []string{ebitengine, hindsight + "/netcode", hindsight + "/wasm/play", hindsight + "/wasm/headless"}
	if p.Module == nil {
		return true
	}
	return (p.Module.Path == hindsight || p.Module.Path == ebitengine) && slices.ContainsFunc(trees, func(tree string) bool { return within(p.PkgPath, tree) })
}

func within(path, tree string) bool { return path == tree || strings.HasPrefix(path, tree+"/") }

// load returns the source of a package, and of all that it imports except by way of a library.
func load(ctx context.Context, dir, pattern string) ([]*packages.Package, error) {
	// With the flags of the browser's build, the libraries are already compiled.
	config := &packages.Config{
		Context: ctx, Dir: dir, Env: append(os.Environ(), "GOOS=js", "GOARCH=wasm"), BuildFlags: []string{"-trimpath", "-buildvcs=false"},
		Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps | packages.NeedModule,
	}
	named, err := loadSound(config, pattern)
	if err != nil {
		return nil, err
	}
	paths := []string{pattern}
	packages.Visit(named, func(p *packages.Package) bool {
		if !isLibrary(p) {
			paths = append(paths, p.PkgPath)
		}
		return !isLibrary(p)
	}, nil)
	config.Mode = packages.LoadSyntax | packages.NeedModule
	loaded, err := loadSound(config, paths...)
	if failure, ok := errors.AsType[packages.Error](err); ok && failure.Kind != packages.ListError { // The compiler has no complaint.
		cmd := exec.CommandContext(ctx, "go", "env", "GOVERSION")
		cmd.Dir = dir
		theirs, _ := cmd.Output()
		err = cmp.Or(checkVersion(strings.TrimSpace(string(theirs)), runtime.Version()), err)
	}
	return loaded, err
}

// checkVersion fails if a game is compiled by a later release of Go than this program was.
func checkVersion(theirs, ours string) error {
	if version.Compare(version.Lang(theirs), version.Lang(ours)) <= 0 {
		return nil
	}
	return fmt.Errorf("it is compiled with %s, and this command was built with %s, which can't read that. Rebuild the command: "+
		"in your clone of Hindsight, run `GOTOOLCHAIN=%[1]s go install ./cmd/hindsight`", theirs, ours)
}

func loadSound(config *packages.Config, patterns ...string) ([]*packages.Package, error) {
	loaded, err := packages.Load(config, patterns...)
	if err == nil && len(loaded) == 0 {
		err = errors.New("there is no such package")
	}
	for p := range packages.Postorder(loaded) {
		if i := slices.IndexFunc(p.Errors, func(e packages.Error) bool { return e.Kind == packages.ListError }); err == nil && len(p.Errors) > 0 {
			err = p.Errors[max(i, 0)]
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the game does not compile: %w", err)
	}
	return loaded, nil
}
