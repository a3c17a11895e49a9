package gamebuild

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hindsight-netplay/hindsight/internal/job"
)

// pruningFlags lets the linker leave out the methods that nothing calls, which are a twelfth of the download.
//
// It keeps them all once a program can look one up by name, as text/template does. Ebitengine writes its shaders
// with a template that calls none. So if nothing else uses templates, they are compiled without that one line.
func (l listing) pruningFlags() ([]string, error) {
	const templates = "text/template"
	var dir string
	for _, p := range l {
		if p.ImportPath == templates {
			dir = p.Dir
		} else if slices.Contains(p.Imports, templates) && !strings.HasPrefix(p.ImportPath, ebitenInternals) {
			return nil, nil
		}
	}
	if dir == "" || strings.Contains(dir, "toolchain@") { // The go command replaces nothing in a toolchain that it has downloaded.
		return nil, nil
	}
	original := filepath.Join(dir, "exec.go")
	source, err := os.ReadFile(original)
	cache, cacheErr := cacheDir("overlays")
	if err := cmp.Or(err, cacheErr); err != nil {
		return nil, err
	}
	changed := filepath.Join(cache, shortHash(original+string(source))+".go")
	overlay, _ := json.Marshal(map[string]any{"Replace": map[string]string{original: changed}}) // It is plain data.
	return []string{"-overlay=" + changed + ".json"}, cmp.Or(
		job.WriteFile(changed, bytes.Replace(source, []byte("ptr.MethodByName(fieldName)"), []byte("(reflect.Value{})"), 1), 0o644),
		job.WriteFile(changed+".json", overlay, 0o644))
}
