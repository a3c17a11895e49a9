package web

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"testing"
)

// pageFolders are those of docs/architecture.md, lowest first.
var pageFolders = []string{"base", "program", "room", "input", "parts", "match", "lobby", "home", "."}

func TestPagesScriptsImportOneWay(t *testing.T) {
	scripts, imports := must(readFolder(must(fs.Sub(source, "page")), 1<<30)), map[string][]string{}
	level := func(name string) int { return slices.Index(pageFolders, path.Dir(name)) }
	for name, text := range scripts {
		for _, found := range regexp.MustCompile(`(?m)^import .* from "(.*)";`).FindAllSubmatch(text, -1) {
			imported := path.Join(path.Dir(name), string(found[1]))
			if imports[name] = append(imports[name], imported); scripts[imported] == nil || level(imported) < 0 || level(imported) > level(name) {
				t.Errorf("%s imports %s, which is not below it", name, imported)
			}
		}
	}
	var follow func(chain []string)
	follow = func(chain []string) {
		for _, next := range imports[chain[len(chain)-1]] {
			if slices.Contains(chain, next) {
				t.Fatalf("these import each other in a circle: %v", chain)
			}
			follow(append(chain, next))
		}
	}
	if follow([]string{"main.js"}); len(imports["main.js"]) == 0 {
		t.Fatal("no imports were found")
	}
}
