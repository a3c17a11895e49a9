package gamebuild

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/hindsight-netplay/hindsight/web"
)

// WASM compiles the game for the browser, and gathers its look and its files.
func (g Game) WASM(ctx context.Context) (web.Build, error) {
	packages, err := g.list(ctx, browser)
	if err != nil {
		return web.Build{}, err
	}
	return g.wasm(ctx, packages)
}

func (g Game) wasm(ctx context.Context, packages listing) (build web.Build, err error) {
	if err := g.check(packages, playPath); err != nil {
		return build, err
	}
	if _, err := os.Stat(filepath.Join(packages.lookDir(), "look.json")); err == nil {
		build.Look = os.DirFS(packages.lookDir())
	}
	if dir := packages.filesDir(); dir != "" {
		if _, err := os.Stat(dir); err != nil {
			return build, errors.New("the game imports package files, so it needs the folder " + dir)
		}
		build.Files = os.DirFS(dir)
	}
	if err := build.Validate(); err != nil {
		return build, err
	}

	flags, err := packages.browserFlags()
	if err != nil {
		return build, err
	}
	file, err := g.compile(ctx, browser, ".wasm", flags...)
	if err != nil {
		return build, err
	}
	// The game's module may select another toolchain, whose glue code is needed.
	root, err := g.goCommand(ctx, browser, "env", "GOROOT")
	if err != nil {
		return build, err
	}
	if build.WASM, err = os.ReadFile(file); err == nil {
		build.Exec, err = os.ReadFile(filepath.Join(string(bytes.TrimSpace(root)), "lib", "wasm", "wasm_exec.js"))
	}
	return build, err
}

// BrowserFlags returns the flags of `go build` for the program that players download.
func (g Game) BrowserFlags(ctx context.Context) ([]string, error) {
	packages, err := g.list(ctx, browser)
	if err != nil {
		return nil, err
	}
	return packages.browserFlags()
}

func (l listing) browserFlags() ([]string, error) {
	stamp, err := l.stampFlag()
	flags, pruningErr := l.pruningFlags()
	flags = append(flags, "-trimpath", "-ldflags=-s -w "+stamp)
	// These run at start-up, for menus or a few times in a match, and many are there for Ebitengine's
	// shader compiler. With no inlining in them, the download is a fifteenth smaller.
	const ebiten, room = ebitenInternals, modulePath + "/netcode/internal/room/"
	for _, cold := range []string{
		"archive/...", "context", "crypto/...", "encoding/gob", "encoding/json", "fmt", "go/...", "io/...", "log/...",
		"math/big", "net/...", "os/...", "path/...", "regexp/...", "text/...",
		ebiten + "shader...", ebiten + "legacyshader", ebiten + "png", ebiten + "vm...",
		room + "chat", room + "lobby", room + "membership", room + "mend", room + "report", room + "view",
		modulePath + "/internal/signalling/...", modulePath + "/netcode/internal/inspect", modulePath + "/netcode/internal/replay",
		modulePath + "/netcode/peer", modulePath + "/wasm/internal/page",
	} {
		flags = append(flags, "-gcflags="+cold+"=-l")
	}
	return flags, cmp.Or(err, pruningErr)
}
