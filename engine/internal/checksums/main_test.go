package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

const recording = "../../testdata/version1.replay"

func TestSameChecksumsOnEveryTarget(t *testing.T) {
	data, err := os.ReadFile(recording)
	testenv.Check(t, err)
	var here strings.Builder
	testenv.Check(t, trace(&here, data))

	for name, target := range map[string]struct{ os, arch, level, emulator string }{
		"amd64":    {"linux", "amd64", "v1", "qemu-x86_64-static"},
		"amd64 v3": {"linux", "amd64", "v3", "qemu-x86_64-static"},
		"arm64":    {"linux", "arm64", "", "qemu-aarch64-static"},
		"wasm":     {"js", "wasm", "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			run := exec.Command("go", "run")
			switch {
			case target.os == "js":
				testenv.Need(t, "node", "install Node.js")
				root, err := exec.Command("go", "env", "GOROOT").Output()
				testenv.Check(t, err)
				run.Args = append(run.Args, "-exec", "'"+filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "go_js_wasm_exec")+"'")
			case target.os != runtime.GOOS || target.arch != runtime.GOARCH:
				run.Args = append(run.Args, "-exec", testenv.Need(t, target.emulator, "install qemu-user-static"))
			}
			run.Args = append(run.Args, ".", recording)
			run.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+target.os, "GOARCH="+target.arch, "GOAMD64="+target.level)
			var problems strings.Builder
			run.Stderr = &problems
			out, err := run.Output()
			if strings.Contains(problems.String(), "v3 microarchitecture") {
				testenv.Missing(t, "a processor with AVX2 and FMA", "run the tests on a newer one")
			}
			if err != nil {
				t.Fatalf("%v\n%s", err, problems.String())
			}
			compare(t, string(out), target.arch+"\n"+here.String())
		})
	}
}

func compare(t *testing.T, got, want string) {
	t.Helper()
	for line := range strings.Lines(want) {
		if !strings.HasPrefix(got, line) {
			other, _, _ := strings.Cut(got, "\n")
			t.Fatalf("the target printed\n%s\nand not\n%s", other, line)
		}
		got = got[len(line):]
	}
}
