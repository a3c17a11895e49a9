package vet

import (
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

var wantComment = regexp.MustCompile("want `(.*?)`")

// Each line of the source that should have a finding says so in a comment.
func TestEachMistakeIsFoundAndNothingElse(t *testing.T) {
	findings, err := Check(t.Context(), "testdata/game", ".")
	testenv.Check(t, err)
	for _, file := range []string{"testdata/game/main.go", "testdata/game/beside.go", "testdata/physics/physics.go"} {
		source, err := os.ReadFile(file)
		testenv.Check(t, err)
		for i, line := range strings.Split(string(source), "\n") {
			for _, want := range wantComment.FindAllStringSubmatch(line, -1) {
				at := slices.IndexFunc(findings, func(f Finding) bool {
					return filepath.Base(f.Position.Filename) == filepath.Base(file) && f.Position.Line == i+1 && regexp.MustCompile(want[1]).MatchString(f.Message)
				})
				if at < 0 {
					t.Errorf("%s:%d has no finding like %s", file, i+1, want[1])
				} else {
					findings = slices.Delete(findings, at, at+1)
				}
			}
		}
	}
	for _, f := range findings {
		t.Errorf("not wanted: %s", f)
	}
}

func TestOurOwnGamesPass(t *testing.T) {
	examples, err := filepath.Glob("../../../../wasm/examples/*")
	if err != nil || len(examples) < 2 {
		t.Fatal(examples, err)
	}
	for _, game := range append(examples, "../../../../wasm") {
		if findings, err := Check(t.Context(), game, "."); err != nil || len(findings) > 0 {
			t.Errorf("%s gives %v and %v", game, err, findings)
		}
	}
}

func TestPackageThatIsNoGameIsRefused(t *testing.T) {
	for dir, want := range map[string]string{"testdata/physics": "no netcode.Game", "testdata": "does not compile"} {
		if _, err := Check(t.Context(), dir, "."); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", dir, err)
		}
	}
}

func TestFindingsInAnotherModuleAreGrouped(t *testing.T) {
	at := func(file string, line int) token.Position {
		return token.Position{Filename: file, Line: line, Offset: line}
	}
	findings := []Finding{{Position: at("rules.go", 9), Message: "ours", kind: global}}
	for line := range 104 {
		findings = append(findings, Finding{at("lib/world.go", 1+line), "theirs", []kind{global, clock}[line/103], "example.com/lib", at("rules.go", 5)})
	}
	const want = "[rules.go:5: in example.com/lib, at world.go:104: theirs. If that does no harm, write //hindsight:allow clock in example.com/lib: REASON " +
		"rules.go:5: in example.com/lib, at world.go:1: theirs, and 102 more there, which `hindsight vet --all` lists. " +
		"If that does no harm, write //hindsight:allow global in example.com/lib: REASON rules.go:9: ours]"
	if got := fmt.Sprint(Group(findings)); got != want {
		t.Errorf("got %s", got)
	}
}

func TestLaterGoIsMetWithHowToRebuild(t *testing.T) {
	if err := checkVersion("go1.27.0", "go1.26.8"); err == nil || !strings.Contains(err.Error(), "GOTOOLCHAIN=go1.27.0 go install") {
		t.Errorf("got %v", err)
	}
	testenv.Check(t, checkVersion("go1.26.9", "go1.26.8"))
}

func FuzzWaiver(f *testing.F) {
	f.Add("//hindsight:allow  Map in example.com/a.B.c : it is summed")
	f.Add("//hindsight:allow clock:")
	f.Fuzz(func(t *testing.T, comment string) {
		w, err := parseWaiver(comment)
		_, reason, _ := strings.Cut(strings.TrimPrefix(comment, waiverPrefix), ":")
		if err == nil && (fixes[w.kind] == "" || strings.Trim(reason, " \t") == "" || !strings.Contains(comment, w.name)) {
			t.Errorf("%q waives %+v", comment, w)
		}
	})
}
