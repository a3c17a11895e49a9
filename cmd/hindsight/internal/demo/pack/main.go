// Pack compiles the demo game into a folder, along with an overlay.json that
// makes `go build -overlay` embed it. Run it from the module's root.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"

	"github.com/hindsight-netplay/hindsight/cmd/hindsight/internal/gamebuild"
)

func main() {
	log.SetFlags(0)
	quick := flag.Bool("quick", false, "leave compression to the server, which is quicker and less thorough")
	level := flag.Int("level", brotli.BestCompression, "Brotli's level; a test has no time for the best")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: pack [-quick | -level N] DIR")
	}
	if err := pack(flag.Arg(0), *quick, *level); err != nil {
		log.Fatalf("pack: %v", err)
	}
}

func pack(dir string, quick bool, level int) error {
	wasm := filepath.Join(dir, "game.wasm")
	game, err := gamebuild.Find("wasm")
	if err != nil {
		return err
	}
	flags, err := game.BrowserFlags(context.Background())
	if err != nil {
		return err
	}
	compile := exec.Command("go", slices.Concat([]string{"build"}, flags, []string{"-buildvcs=false", "-o", wasm, "./wasm"})...)
	compile.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	compile.Stderr = os.Stderr
	if err := compile.Run(); err != nil {
		return fmt.Errorf("compiling ./wasm: %w", err)
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return fmt.Errorf("finding Go's own files: %w", err)
	}
	files := []string{wasm, filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js")}
	if !quick {
		if err := compress(wasm, wasm+".br", level); err != nil {
			return err
		}
		files = append(files, wasm+".br")
	}

	replace, embedded := map[string]string{}, filepath.Join("cmd", "hindsight", "internal", "demo", "files")
	for _, file := range files {
		replace[filepath.Join(embedded, filepath.Base(file))] = file
	}
	err = fs.WalkDir(os.DirFS("wasm"), "look", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			replace[filepath.Join(embedded, name)] = filepath.Join("wasm", name)
		}
		return err
	})
	if err != nil {
		return err
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "overlay.json"), overlay, 0o644)
}

// compress writes src to dst with Brotli, unless dst already holds it.
func compress(src, dst string, level int) error {
	data, err := os.ReadFile(src)
	if err != nil {
		return err
	}
	if old, err := os.ReadFile(dst); err == nil {
		if plain, err := io.ReadAll(brotli.NewReader(bytes.NewReader(old))); err == nil && bytes.Equal(plain, data) {
			return nil
		}
	}
	log.Print("Compressing the game, which takes about a minute.")
	var out bytes.Buffer
	w := brotli.NewWriterOptions(&out, brotli.WriterOptions{Quality: level, LGWin: 24})
	_, err = w.Write(data)
	if err := errors.Join(err, w.Close()); err != nil {
		return err
	}
	return os.WriteFile(dst, out.Bytes(), 0o644)
}
