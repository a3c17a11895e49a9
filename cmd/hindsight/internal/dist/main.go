// Dist writes the release archives and their checksums. Run it from the module's
// root, through `make dist`.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const allTargets = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64"

type release struct{ overlay, version, out string }

func main() {
	log.SetFlags(0)
	var r release
	flag.StringVar(&r.overlay, "overlay", "", "the `file` that embeds the demo, from cmd/hindsight/internal/demo/pack")
	flag.StringVar(&r.version, "version", "dev", "the release's name")
	flag.StringVar(&r.out, "out", "dist", "the `folder` to write to")
	targets := flag.String("targets", allTargets, "the systems to build for")
	flag.Parse()
	if err := r.write(strings.Split(*targets, ",")); err != nil {
		log.Fatalf("dist: %v", err)
	}
}

func (r release) write(targets []string) error {
	if r.overlay == "" {
		return errors.New("without -overlay the archives would hold no demo: run make dist")
	}
	manual, err := readManual()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(r.out, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, target := range targets {
		log.Printf("Building for %s.", target)
		name, data, err := r.archive(target, manual)
		if err == nil {
			err = os.WriteFile(filepath.Join(r.out, name), data, 0o644)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), name)
	}
	return os.WriteFile(filepath.Join(r.out, "SHA256SUMS"), sums, 0o644)
}

func readManual() (files []file, err error) {
	for _, pattern := range []string{"README.md", "LICENSE*", "docs/*.*", "docs/*/*.*"} {
		paths, _ := filepath.Glob(pattern) // The patterns are well formed.
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			files = append(files, file{filepath.ToSlash(path), 0o644, data})
		}
	}
	return files, nil
}

func (r release) archive(target string, manual []file) (name string, data []byte, err error) {
	system, arch, _ := strings.Cut(strings.TrimSpace(target), "/")
	program, err := r.compile(system, arch)
	if err != nil {
		return "", nil, err
	}
	folder := fmt.Sprintf("hindsight-%s-%s-%s", strings.ReplaceAll(r.version, "/", "-"), system, arch)
	if system == "windows" {
		data, err = zipped(folder, append([]file{{"hindsight.exe", 0o755, program}}, manual...))
		return folder + ".zip", data, err
	}
	data, err = tarred(folder, append([]file{{"hindsight", 0o755, program}}, manual...))
	return folder + ".tar.gz", data, err
}

func (r release) compile(system, arch string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "dist")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	program := filepath.Join(dir, "hindsight")
	cmd := exec.Command("go", "build", "-trimpath", "-overlay", r.overlay,
		"-ldflags", "-s -w -X main.version="+r.version, "-o", program, "./cmd/hindsight")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("compiling: %w", err)
	}
	return os.ReadFile(program)
}
