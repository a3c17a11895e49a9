// Package gamebuild compiles a game's main package with the Go toolchain, for
// the browser or for this machine.
package gamebuild

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

const (
	modulePath   = "github.com/hindsight-netplay/hindsight"
	playPath     = modulePath + "/wasm/play"
	headlessPath = modulePath + "/wasm/headless"
	filesPath    = modulePath + "/wasm/files"

	ebitenInternals = "github.com/hajimehoshi/ebiten/v2/internal/"
)

var errNoGo = errors.New("compiling a game needs Go, which is not on the PATH: install it from https://go.dev/dl")

// Game is a main package that calls play.Run, or for jobs alone headless.Serve.
type Game struct {
	dir     string // where the go command runs
	pattern string
}

// Find returns the game in a folder, or at an import path that the current
// folder's module can resolve.
func Find(pkg string) (Game, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return Game{}, errNoGo
	}
	pkg = strings.TrimSpace(pkg)
	dir, pattern := pkg, "."
	switch info, err := os.Stat(pkg); {
	case err == nil && !info.IsDir():
		dir = filepath.Dir(pkg)
	case err == nil:
	case strings.Contains(pkg, "/") && !strings.HasPrefix(pkg, ".") && !strings.HasPrefix(pkg, "-") && !filepath.IsAbs(pkg):
		dir, pattern = ".", pkg
	default:
		return Game{}, fmt.Errorf("there is no folder %q: name the one that holds the game's main package", pkg)
	}
	dir, err := filepath.Abs(dir)
	return Game{dir: dir, pattern: pattern}, err
}

// String returns the game's folder or import path.
func (g Game) String() string {
	if g.pattern == "." {
		return g.dir
	}
	return g.pattern
}

// Package returns a folder to run the go command in, and the name of the game there.
func (g Game) Package() (dir, pattern string) { return g.dir, g.pattern }

// A target is the environment that selects a platform.
type target []string

var (
	browser = target{"GOOS=js", "GOARCH=wasm"}
	native  = target{"GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH}
)

// goProgram returns the go command of the target's toolchain.
func (t target) goProgram() string {
	for _, setting := range t {
		if root, ok := strings.CutPrefix(setting, "GOROOT="); ok {
			return filepath.Join(root, "bin", "go")
		}
	}
	return "go"
}

// compile leaves the result in the cache, where the next run finds it and need
// not link again. Several processes may compile one game at once.
func (g Game) compile(ctx context.Context, t target, suffix string, flags ...string) (string, error) {
	cache, err := cacheDir("games")
	if err != nil {
		return "", err
	}
	result := filepath.Join(cache, shortHash(fmt.Sprintln(g.dir, g.pattern, t))+suffix)
	scratch := filepath.Join(cache, rand.Text()+suffix)
	defer os.Remove(scratch)
	_ = os.Link(result, scratch) // The go command keeps a file that is up to date, and replaces any other.

	args := slices.Concat([]string{"build", "-buildvcs=false", "-o", scratch}, flags, []string{g.pattern})
	if _, err := g.goCommand(ctx, t, args...); err != nil {
		return "", err
	}
	before, _ := os.Stat(result)
	if after, err := os.Stat(scratch); err == nil && os.SameFile(before, after) {
		return result, nil
	}
	return result, os.Rename(scratch, result)
}

func shortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

func (g Game) goCommand(ctx context.Context, t target, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, t.goProgram(), args...)
	cmd.Dir = g.dir
	cmd.Env = append(cmd.Environ(), t...)
	var complaints strings.Builder
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	switch {
	case err == nil:
		return out, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case complaints.Len() == 0:
		return nil, fmt.Errorf("go %s: %w", args[0], err)
	}
	return nil, fmt.Errorf("%s does not compile:\n%s", g, strings.TrimSpace(chatter.ReplaceAllString(complaints.String(), "")))
}

// chatter is what the go command prints besides the errors.
var chatter = regexp.MustCompile(`(?m)^(# |go: downloading ).*\n`)

// cacheDir returns a folder for what can be compiled again.
func cacheDir(name string) (string, error) {
	root := os.Getenv("HINDSIGHT_CACHE")
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("there is no folder for compiled games (%w): set HINDSIGHT_CACHE", err)
		}
		root = filepath.Join(user, "hindsight")
	}
	dir, err := filepath.Abs(filepath.Join(root, name))
	if err == nil {
		err = os.MkdirAll(dir, 0o755)
	}
	if err != nil {
		return "", fmt.Errorf("compiled games can't be kept (%w): set HINDSIGHT_CACHE to a writable folder", err)
	}
	return dir, nil
}
