package gamebuild

import (
	"go/build"
	"path/filepath"
	"testing"
)

func TestTemplatesStayWholeForAGameThatUsesThem(t *testing.T) {
	t.Setenv("HINDSIGHT_CACHE", t.TempDir())
	packages := listing{
		{ImportPath: "text/template", Dir: filepath.Join(build.Default.GOROOT, "src", "text", "template")},
		{ImportPath: ebitenInternals + "builtinshader", Imports: []string{"text/template"}},
	}
	if flags, err := packages.pruningFlags(); len(flags) != 1 || err != nil {
		t.Errorf("Ebitengine alone gets %q, and %v", flags, err)
	}
	if flags, err := append(packages, pkg{ImportPath: "html/template", Imports: []string{"text/template"}}).pruningFlags(); flags != nil || err != nil {
		t.Errorf("a game with templates gets %q, and %v", flags, err)
	}
}
