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
)

//go:embed index.html embed.js embed.d.ts page/*.js page/*.css page/*.svg
var source embed.FS

// Build is a game compiled to WebAssembly.
type Build struct {
	// Title names the game until the program has loaded and names itself.
	Title string
	// WASM is a program that calls play.Run. Build it with the same release of
	// Hindsight as this package: the page refuses one that it can't work with.
	WASM []byte
	// Exec is lib/wasm/wasm_exec.js from the Go release that compiled it.
	Exec []byte
	// Brotli, if set, is WASM compressed. Without it a site compresses the
	// program itself, quickly and less well.
	Brotli []byte
}

// A shell is the part of a site that is the same for every game.
type shell struct {
	// dir is named for the hash of all the files in it. So modules import each
	// other by their plain names, and can still be cached for good.
	dir     string
	files   map[string]*asset
	modules []string
	index   *template.Template
}

var loadShell = sync.OnceValue(func() *shell {
	read := func(name string) *asset { return newAsset(must(source.ReadFile(name))) }
	s := &shell{
		files: map[string]*asset{"embed.js": read("embed.js"), "embed.d.ts": read("embed.d.ts")},
		index: template.Must(template.ParseFS(source, "index.html")),
	}
	page := map[string]*asset{}
	var listing []byte
	for _, entry := range must(fs.ReadDir(source, "page")) {
		name := entry.Name()
		page[name] = read("page/" + name)
		listing = append(listing, name+page[name].hash...)
	}
	s.dir = "assets/" + hashOf(listing) + "/"
	for _, name := range slices.Sorted(maps.Keys(page)) {
		s.files[s.dir+name] = page[name]
		// The metronome runs in a worker, not in the page.
		if path.Ext(name) == ".js" && name != "metronome.js" {
			s.modules = append(s.modules, s.dir+name)
		}
	}
	return s
})

// must is for reading embedded files, which can't fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// boot is what index.html tells the page's script. Its twin is in types.d.ts.
// Bots and desktop windows of the first release read the URLs from it too, so
// those fields and the element's id stay as they are.
type boot struct {
	Title     string `json:"title"`
	WASM      string `json:"wasm"`
	WASMBytes int    `json:"wasmBytes"`
	Exec      string `json:"exec"`
	PublicURL string `json:"publicURL"`
	LANURL    string `json:"lanURL"`
	Server    string `json:"server"`
	Watch     bool   `json:"watch"`
	// Policy is set where no server will send it as a header.
	Policy string `json:"-"`
}

// files returns the build's own files by URL, and how a page finds them.
func (b Build) files() (map[string]*asset, boot) {
	wasm, exec := newAsset(b.WASM), newAsset(b.Exec)
	if b.Brotli != nil {
		wasm.brotli = func() []byte { return b.Brotli }
	}
	start := boot{
		Title:     b.Title,
		WASM:      "assets/game-" + wasm.hash + ".wasm",
		WASMBytes: len(b.WASM),
		Exec:      "assets/wasm_exec-" + exec.hash + ".js",
	}
	return map[string]*asset{start.WASM: wasm, start.Exec: exec}, start
}

// render returns index.html.
func (s *shell) render(start boot, c Config) []byte {
	start.Title = cmp.Or(start.Title, "Hindsight")
	start.PublicURL, start.LANURL, start.Server, start.Watch = c.PublicURL, c.LANURL, c.Server, c.Watch
	var out bytes.Buffer
	if err := s.index.Execute(&out, map[string]any{"Boot": start, "Dir": s.dir, "Modules": s.modules}); err != nil {
		panic(err) // the template and the types of its data are fixed
	}
	return out.Bytes()
}
