package web

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
)

const maxFilesBytes = 256 << 20

// Build is a game compiled to WebAssembly.
type Build struct {
	// Title names the game in link previews, and until the program has loaded and names itself.
	Title string
	// WASM is a program that calls play.Run. Build it with the same release of
	// Hindsight as this package: the page refuses one that it can't work with.
	WASM []byte
	// Exec is lib/wasm/wasm_exec.js from the Go release that compiled it.
	Exec []byte
	// Brotli, if set, is WASM compressed. Without it a site compresses the
	// program itself, quickly and less well.
	Brotli []byte
	// Look, if set, holds look.json and the files that it names: see docs/look.md.
	Look fs.FS
	// Files, if set, are downloaded with the program, which reads them through package wasm/files.
	Files fs.FS
}

// Validate reports why a site can't serve the build's Look or Files.
func (b Build) Validate() error {
	_, err := b.edition()
	return err
}

// An edition is a build as a site serves it.
type edition struct {
	boot  boot
	look  look
	files map[string]*asset // by URL
}

// boot is what index.html tells the page's script. Its twin is in types.d.ts.
type boot struct {
	Title       string         `json:"title"`
	Description string         `json:"description"`
	Languages   []bootLanguage `json:"languages"`
	// Edition changes whenever a file of the build does.
	Edition string     `json:"edition"`
	WASM    string     `json:"wasm"`
	Exec    string     `json:"exec"`
	Files   []bootFile `json:"files"`
	// Bytes is the size of WASM and Files.
	Bytes     int    `json:"bytes"`
	PublicURL string `json:"publicURL"`
	LANURL    string `json:"lanURL"`
	Server    string `json:"server"`
	Watch     bool   `json:"watch"`
	// SharedOrigin is set if strangers' pages may be able to read this one's storage.
	SharedOrigin bool `json:"sharedOrigin"`
	// Policy is set where no server will send it as a header.
	Policy string `json:"-"`
}

type bootFile struct {
	Name string `json:"name"`
	URL  string `json:"url"`
}

// emptyEdition has no game.
func emptyEdition() edition {
	neutral := must(readLook(nil))
	return edition{look: neutral, files: neutral.files}
}

func (b Build) edition() (e edition, err error) {
	if e.look, err = readLook(b.Look); err != nil {
		return e, err
	}
	wasm, exec := newAsset(b.WASM), newAsset(b.Exec)
	if b.Brotli != nil {
		wasm.brotli = func() []byte { return b.Brotli }
	}
	e.boot = boot{Title: b.Title, WASM: "assets/game-" + wasm.hash + ".wasm", Exec: "assets/wasm_exec-" + exec.hash + ".js", Bytes: len(b.WASM)}
	e.files = e.look.files
	e.files[e.boot.WASM], e.files[e.boot.Exec] = wasm, exec

	if b.Files != nil {
		files, err := readFolder(b.Files, maxFilesBytes)
		if err != nil {
			return e, fmt.Errorf("the game's files: %w", err)
		}
		// Each is named for its own hash, so a returning player downloads only what has changed.
		for _, name := range slices.Sorted(maps.Keys(files)) {
			file := newAsset(files[name])
			url := "assets/file-" + file.hash + ".bin"
			e.files[url], e.boot.Files, e.boot.Bytes = file, append(e.boot.Files, bootFile{name, url}), e.boot.Bytes+len(file.data)
		}
	}
	names := strings.Join(slices.Sorted(maps.Keys(e.files)), " ")
	e.boot.Edition = hashOf(fmt.Append(nil, names, e.boot.Files, e.look.Description, e.look.Icon, e.look.Art, e.look.Sheets))
	return e, nil
}
