package web

import (
	"bytes"
	"cmp"
	"embed"
	"html/template"
	"io/fs"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/hindsight-netplay/hindsight/internal/words"
)

//go:embed index.html embed.js embed.d.ts page/*.js page/*/*.js page/*.css page/*.svg dev.html dev/*.js dev/*.css
var source embed.FS

// A shell is the part of a site that is the same for every game.
type shell struct {
	pages *template.Template
	// files has those of the page, which are in dir, and of the embed element.
	files   map[string]*asset
	dir     string
	modules []string
	// devFiles has all of the source in devDir, since /dev uses some of the page's files too.
	devFiles map[string]*asset
	devDir   string
}

var loadShell = sync.OnceValue(func() *shell {
	read := func(name string) *asset { return newAsset(must(source.ReadFile(name))) }
	s := &shell{
		pages: template.Must(template.New("").Funcs(template.FuncMap{"say": words.Say}).ParseFS(source, "*.html")),
		files: map[string]*asset{"embed.js": read("embed.js"), "embed.d.ts": read("embed.d.ts")}, devFiles: map[string]*asset{},
	}
	const noLimit = 1 << 62
	s.devDir = addFolder(s.devFiles, must(readFolder(source, noLimit)))
	page := must(readFolder(must(fs.Sub(source, "page")), noLimit))
	s.dir = addFolder(s.files, page)
	for _, name := range slices.Sorted(maps.Keys(page)) {
		if path.Ext(name) == ".js" && path.Dir(name) != "workers" {
			s.modules = append(s.modules, s.dir+name)
		}
	}
	return s
})

// must is for what can't fail, such as reading embedded files.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// render returns index.html or dev.html.
func (s *shell) render(name string, e edition, c Config) []byte {
	start := e.boot
	start.Title, start.Description, start.Languages = cmp.Or(start.Title, "Hindsight"), e.look.Description, e.look.languages
	start.PublicURL, start.LANURL, start.Server, start.Watch = c.PublicURL+c.page, c.LANURL, c.Server, c.Watch
	var out bytes.Buffer
	if err := s.pages.ExecuteTemplate(&out, name, map[string]any{
		"Boot": start, "PublicFolder": c.PublicURL, "Look": e.look, "Icon": cmp.Or(e.look.Icon, s.dir+"icon.svg"), "Dir": s.dir, "DevDir": s.devDir, "Modules": s.modules,
	}); err != nil {
		panic(err) // the template and the types of its data are fixed
	}
	return out.Bytes()
}
