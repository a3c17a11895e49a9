package systemtest

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

var guideFile = regexp.MustCompile("(?s)`([a-z_./]+)`:\n\n```(?:go|json)\n(.*?)```")

// guideExcerpt matches code that follows a link to its source.
var guideExcerpt = regexp.MustCompile("\\]\\(\\.\\./([\\w/]+\\.go)\\)[^\n]*:\n\n```go\n((?s:.*?))```")

// guideFiles returns the code in a page of the docs, by the names that it gives the files. Any
// other code there must be made of the lines of a file that it links to.
func guideFiles(t *testing.T, page string) map[string]string {
	t.Helper()
	guide, files := string(read(t, root, "docs", page)), map[string]string{}
	for _, file := range guideFile.FindAllStringSubmatch(guide, -1) {
		files[file[1]] = file[2]
	}
	excerpts := guideExcerpt.FindAllStringSubmatch(guide, -1)
	for _, excerpt := range excerpts {
		source := strings.Join(strings.Fields(string(read(t, root, excerpt[1]))), " ")
		for line := range strings.Lines(excerpt[2]) {
			if line = strings.Join(strings.Fields(line), " "); line != "…" && !strings.Contains(source, line) {
				t.Errorf("%s shows a line that %s lacks: %s", page, excerpt[1], line)
			}
		}
	}
	if blocks := strings.Count(guide, "```go\n"); len(files)+len(excerpts) != blocks || blocks == 0 {
		t.Fatalf("%d of the %d blocks of code in %s have a file's name or link", len(files)+len(excerpts), blocks, page)
	}
	return files
}

func TestGuidesQuoteTheExamples(t *testing.T) {
	for _, page := range []string{"turns.md", "screens.md", "saves.md"} {
		guideFiles(t, page)
	}
}

// newGame returns a shell in a game that `hindsight new` has written beside the repository.
func newGame(t *testing.T, program, name string) shell {
	t.Helper()
	parent := emptyFolder(t)
	testenv.Check(t, os.Symlink(root, filepath.Join(parent.dir, "hindsight")))
	parent.run(program, "new", name, "--source", "hindsight")
	return shell{t: t, dir: filepath.Join(parent.dir, name)}
}

func TestPortingGuide(t *testing.T) {
	program := hindsight(t)
	t.Parallel()
	author := newGame(t, program, "moths")
	for name, code := range guideFiles(t, "porting.md") {
		write(t, filepath.Join(author.dir, name), []byte(code))
	}
	contains(t, author.run("go", "test", "-v", "./..."), "--- PASS: TestDeterministic", "example.com/moths/before")
	if out := author.run(program, "vet", "."); out != "" {
		t.Errorf("vet finds:\n%s", out)
	}
}

func TestAuthorsGuide(t *testing.T) {
	program := hindsight(t)
	t.Parallel()
	author := newGame(t, program, "race")
	for name, shown := range guideFiles(t, "your-game.md") {
		if written := string(read(t, author.dir, name)); written != shown {
			t.Errorf("the guide shows another %s than this:\n%s", name, written)
		}
	}
	contains(t, author.run("go", "test", "-v"), "--- PASS: TestDeterministic")

	if out := author.run(program, "vet", "."); out != "" {
		t.Errorf("vet finds:\n%s", out)
	}

	// From here on the game is named from another folder, which is in no module.
	tb := &table{shell: emptyFolder(t), program: program}
	game := "--game=" + author.dir
	tb.server = tb.serve(program, game)
	first := tb.server.servesGame("race/1")

	if report := parse[struct{ Agreed bool }](t, tb.run(program, "sim", game, "--players", "8", "--json")); !report.Agreed {
		t.Error("the simulated players disagree")
	}

	bots, invite := tb.match(game+" --matches 2 --record race.replay --name Hare", game+" --matches 2")
	bots[0].until("the match", func(s ui.Status) bool { return s.Phase == ui.Playing })
	contains(t, tb.refuse(program, "bot", invite), "another game")

	rules := filepath.Join(author.dir, "rules.go")
	source := read(t, rules)
	write(t, rules, bytes.Replace(source, []byte("s.Frame++"), []byte("s.Fraem++"), 1))
	broken := tb.server.awaitEdition("the compiler's errors", func(e edition) bool { return e.Failure != "" })
	contains(t, broken.Failure, "rules.go:", "Fraem")
	write(t, filepath.Join(author.dir, "art.go"), []byte("package main\n\nimport _ \"embed\"\n\n//go:embed runner.png\nvar runner []byte\n"))
	write(t, rules, append(bytes.Replace(source, []byte("s.Frame++"), []byte("s.Frame++; steps++"), 1), "var steps int"...))
	tb.server.awaitEdition("the missing file", func(e edition) bool { return strings.Contains(e.Failure, "runner.png") })
	write(t, filepath.Join(author.dir, "runner.png"), []byte("a picture"))
	tb.server.awaitEdition("the mended game", func(e edition) bool { return e.Failure == "" && e.WASM != first.WASM })
	const finding = `rules\.go:\d+:\d+: this changes the package variable steps.*\[global: Step > step\]`
	tb.server.AwaitOutput(finding)
	vet := author.start(program, "vet")
	if vet.Wait() != 1 || !regexp.MustCompile("^"+finding+"\n$").MatchString(vet.Printed()) {
		t.Errorf("vet ended with %v after printing %q", vet.Cmd.ProcessState, vet.Printed())
	}

	for _, s := range results(bots) {
		if s.Phase != ui.Results {
			t.Errorf("after a rematch a bot ended with %+v", s)
		}
	}
	v := parse[verdict](t, tb.run(program, "replay", "verify", game, "--json", "race.replay"))
	if !v.Finished || !slices.Equal(v.Winners, []string{"Hare"}) {
		t.Errorf("the verdict is %+v", v)
	}
	contains(t, tb.refuse(program, "replay", "verify", "race.replay"), `"race/1"`)
}

func TestToolsFindWhatOneProcessCannot(t *testing.T) {
	program := hindsight(t)
	t.Parallel()
	author := newGame(t, program, "race")
	rules := filepath.Join(author.dir, "rules.go")
	write(t, rules, append(bytes.Replace(read(t, rules), []byte("s.X[seat] += 10"), []byte("s.X[seat] += 1 + strides[s.Frame%64]"), 1), `
var strides = func() (inMapOrder []int32) {
	level := map[int32]bool{}
	for i := range int32(64) {
		level[i] = true
	}
	for stride := range level {
		inMapOrder = append(inMapOrder, stride)
	}
	return inMapOrder
}()
`...))
	contains(t, author.refuse(program, "sim", "--game=.", "--frames=120"), "second process", "State.X[")

	write(t, filepath.Join(author.dir, "art.go"), []byte(`package main

import "github.com/hajimehoshi/ebiten/v2/ebitenutil"

var runner, _, _ = ebitenutil.NewImageFromFile("runner.png")
`))
	build := author.start(program, "build", ".", "--out", "site", "--server", "http://localhost")
	build.Succeed()
	contains(t, build.Printed(), "art.go:5", "embed", "may fail for its players")
}
