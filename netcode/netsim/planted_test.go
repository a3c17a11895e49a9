package netsim

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

var plant = flag.Bool("plant", false, "make TestPlantedBugsAreCaught try every bug, not only today's")

// plantedBugs prove that the chaos test can fail. Each replaces one piece of source.
var plantedBugs = []struct{ name, file, sound, broken, symptom string }{
	{
		"inputs of an old term get through the lock", "../internal/room/term/term.go",
		"return crc32.ChecksumIEEE(AppendStamp(nil, t.Stamp))", "return crc32.ChecksumIEEE(nil)",
		"saw a desync|different states|that its inputs do not lead",
	},
	{
		"a player goes on confirming after its promise", "../internal/rollback/inputs.go",
		"known := in.hold\n", "known := never\n",
		"saw a desync|different states|not recovered",
	},
	{
		"half of the players count as a majority", "../internal/room/membership/ballot.go",
		"return lead > 0", "return lead >= 0",
		"different states|different results",
	},
	{
		"a repair forgets to simulate again", "../internal/rollback/repair.go",
		"return s.replace(base.Frame, w), nil", "return Change{}, nil",
		"replay of machine \\d+ is wrong|different states",
	},
	{
		"chat is not offered again to a new admin", "../internal/room/chat/chat.go",
		"c.offered, c.caughtUp = 0, true", "c.caughtUp = true",
		"of the \\d+ lines",
	},
	{
		"the server forgets who has quit", "../../internal/signalling/docket/verdict.go",
		"case e.Quit:", "case false:",
		"has not lost it",
	},
	{
		"a report is not kept across a reload", "../internal/room/report/courier.go",
		"c.store.Store(f.Name, data)", "data",
		"has no result|different results",
	},
}

// Each bug takes a build and some hundred seeds, so without -plant they take turns by the day.
func TestPlantedBugsAreCaught(t *testing.T) {
	for i, bug := range plantedBugs {
		file, _ := filepath.Abs(bug.file)
		source, err := os.ReadFile(file)
		if err != nil || strings.Count(string(source), bug.sound) != 1 {
			t.Fatalf("%s must have %q once (%v)", bug.file, bug.sound, err)
		}
		if !*plant && i != time.Now().YearDay()%len(plantedBugs) {
			t.Logf("not tried without -plant: %s", bug.name)
			continue
		}
		t.Run(bug.name, func(t *testing.T) {
			dir := t.TempDir()
			broken, overlay := filepath.Join(dir, "broken.go"), filepath.Join(dir, "overlay.json")
			replace, _ := json.Marshal(map[string]any{"Replace": map[string]string{file: broken}})
			for name, data := range map[string]string{broken: strings.Replace(string(source), bug.sound, bug.broken, 1), overlay: string(replace)} {
				if err := os.WriteFile(name, []byte(data), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			out, _ := exec.CommandContext(t.Context(), "go", "test", "-overlay", overlay, "-run", "^TestChaos$", ".", "-seeds", "2000", "-failures", "1").CombinedOutput()
			caught := regexp.MustCompile("with seed .*(" + bug.symptom + ").*").Find(out)
			if t.Logf("%s", caught); caught == nil {
				t.Errorf("the chaos test did not catch it:\n%.2000s", out)
			}
		})
	}
}
