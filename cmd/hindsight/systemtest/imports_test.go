package systemtest

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// dependencies maps each of the module's packages that builds for a target to
// all that it imports, directly or not. The module's path is left out of names.
func dependencies(t *testing.T, target string) map[string][]string {
	t.Helper()
	sourceFiles(t)
	system, arch, _ := strings.Cut(target, "/")
	out := shell{t, root, []string{"GOOS=" + system, "GOARCH=" + arch}}.run("go", "list", "-e", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...")
	all := map[string][]string{}
	for line := range strings.Lines(strings.ReplaceAll(out, module+"/", "")) {
		names := strings.Fields(line)
		all[names[0]] = names[1:]
	}
	return all
}

// matches reports whether a package is one of a list, in which "a/..." stands for
// a and all below it.
func matches(pkg, patterns string) bool {
	return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool {
		tree, below := strings.CutSuffix(pattern, "/...")
		return pattern == "..." || pkg == tree || below && strings.HasPrefix(pkg, tree+"/")
	})
}

const (
	ebitengine = "github.com/hajimehoshi/ebiten/v2/..."
	drawing    = "engine/view/... engine/internal/paint"
	gameMains  = "wasm wasm/examples/..."
)

func TestImportsPointOneWay(t *testing.T) {
	rules := []struct{ why, target, packages, except, never string }{
		{why: "the library knows no particular game",
			packages: "netcode/... signal/... web/... wasm/play wasm/headless wasm/internal/... internal/... cmd/hindsight/internal/...", never: "engine/... wasm wasm/examples/..."},
		{why: "internal lies below the public trees",
			packages: "internal/...", never: "cmd/... engine/... netcode/... signal/... wasm/... web/..."},
		{why: "only what draws needs Ebitengine",
			packages: "...", except: drawing + " wasm/play wasm/internal/stage wasm/internal/desktop wasm/internal/page " + gameMains, never: ebitengine},
		{why: "the rules need no network",
			packages: "engine/...", except: drawing, never: "net netcode/peer signal/..."},
		{why: "the protocols have no sockets",
			packages: "netcode/... internal/signalling/hub internal/signalling/docket internal/signalling/proto", except: "netcode/peer netcode/internal/rtc", never: "net internal/platform/browser"},
		{why: "the server never runs a game",
			packages: "signal/...", never: "netcode/... wasm/..."},
		{why: "the browser would have to download it", target: "js/wasm",
			packages: "wasm/... netcode/peer", except: "wasm/headless wasm/internal/entry wasm/internal/desktop", never: "github.com/pion/... nhooyr.io/... net/http github.com/hajimehoshi/ebiten/v2/text/..."},
	}
	for _, target := range []string{"linux/amd64", "js/wasm"} {
		all := dependencies(t, target)
		if !slices.Contains(all["wasm"], "wasm/play") || !slices.ContainsFunc(all["wasm"], func(d string) bool { return matches(d, ebitengine) }) {
			t.Fatalf("for %s, go list gave only %v", target, slices.Collect(maps.Keys(all)))
		}
		for _, rule := range rules {
			for pkg, deps := range all {
				if rule.target != "" && rule.target != target || !matches(pkg, rule.packages) || matches(pkg, rule.except) {
					continue
				}
				if i := slices.IndexFunc(deps, func(dep string) bool { return matches(dep, rule.never) }); i >= 0 {
					t.Errorf("for %s, %s depends on %s, but %s", target, pkg, deps[i], rule.why)
				}
			}
		}
	}
}

// roomParts are those of docs/architecture.md, lowest first. Those on one line know nothing
// of each other.
var roomParts = []string{"term trace", "message notice", "roster mend", "membership", "match lobby chat", "report", "feed view"}

// serverParts are likewise.
var serverParts = []string{"rating", "limits socket mesh work store referee", "auth refuse operator turn", "monitor", "accounts ice ladder results rooms", "cluster", "gateway"}

func TestNoPartOfTheServerCallsUpward(t *testing.T) {
	callsDownward(t, "signal/internal/", serverParts)
}

func callsDownward(t *testing.T, folder string, parts []string) {
	level := func(pkg string) int {
		return slices.IndexFunc(parts, func(line string) bool { return matches(strings.TrimPrefix(pkg, folder), line) })
	}
	for pkg, deps := range dependencies(t, "linux/amd64") {
		if !strings.HasPrefix(pkg, folder) {
			continue
		}
		if level(pkg) < 0 {
			t.Errorf("%s has no place among the parts", pkg)
		}
		for _, dep := range deps {
			if strings.HasPrefix(dep, folder) && level(dep) >= level(pkg) {
				t.Errorf("%s depends on %s, which is not below it", pkg, dep)
			}
		}
	}
}

func TestNoPartOfTheRoomCallsUpward(t *testing.T) {
	const room = "netcode/internal/room/"
	callsDownward(t, room, roomParts)
	imports := shell{t, root, nil}.run("go", "list", "-f", `{{join .Imports " "}}`, "./"+room+"membership")
	for pkg := range strings.FieldsSeq(strings.ReplaceAll(imports, module+"/", "")) {
		if matches(pkg, "netcode netcode/ui netcode/internal/rollback netcode/internal/negotiate netcode/internal/table") {
			t.Errorf("membership imports %s, but should know nothing of games or lobbies", pkg)
		}
	}
}

func TestNoTypeOutgrowsFiftyMethods(t *testing.T) {
	methods, receiver := map[string]int{}, regexp.MustCompile(`(?m)^func \((?:\w+ )?\*?(\w+)`)
	for _, file := range sourceFiles(t) {
		if strings.HasSuffix(file, ".go") && !strings.HasSuffix(file, "_test.go") {
			for _, found := range receiver.FindAllSubmatch(read(t, root, file), -1) {
				methods[path.Dir(file)+"."+string(found[1])]++
			}
		}
	}
	if methods["netcode/internal/room.Room"] == 0 {
		t.Fatal("no methods were found")
	}
	for name, count := range methods {
		if count > 50 {
			t.Errorf("%s has %d methods: give a part of it a type of its own", name, count)
		}
	}
}

// With no public package importing them, their types can't be in a signature
// unless a seam exports one.
func TestPionAndWebSocketsStayBehindTheirSeams(t *testing.T) {
	seams := slices.DeleteFunc(libraries(t), func(lib library) bool {
		return !slices.ContainsFunc(lib.imports, func(p string) bool { return matches(p, "github.com/pion/... nhooyr.io/...") })
	})
	if len(seams) == 0 {
		t.Fatal("no package imports pion or websocket")
	}
	for _, seam := range seams {
		if !seam.internal() {
			t.Errorf("the public package %s imports pion or websocket", seam.Path())
		}
		for _, line := range seam.exports() {
			if strings.Contains(line, "github.com/pion/") || strings.Contains(line, "nhooyr.io/") {
				t.Errorf("a seam exports a type that it should hide: %s", line)
			}
		}
	}
}

func TestExamplesAndTheDemoUsePublicPackagesOnly(t *testing.T) {
	sourceFiles(t)
	out := shell{t, root, nil}.run("go", "list", "-f", `{{join .Imports "\n"}}`, "./wasm", "./wasm/examples/...", "./engine/...")
	contains(t, out, module+"/wasm/play")
	for pkg := range strings.Lines(out) {
		if strings.Contains(pkg, "/internal/") && !strings.HasPrefix(pkg, module+"/engine/") {
			t.Errorf("a game imports %s", pkg)
		}
	}
}
