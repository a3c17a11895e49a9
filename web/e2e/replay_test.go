package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/hindsight-netplay/hindsight/engine"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// A recording is what a saved replay says was played.
type recording struct {
	file     string
	setup    netcode.Setup
	checksum string
	inputs   [][]engine.Input // by frame, then by seat
}

// saveReplay saves the replay from the menu, and simulates it outside the browser.
func (t *tab) saveReplay() recording {
	t.tb.Helper()
	t.click("Menu")
	r := recording{file: t.download("Save replay")}
	t.click("Close")

	game := engine.Game()
	step := game.Step
	game.Step = func(state *engine.State, frame *netcode.Frame[engine.Input]) {
		for len(r.inputs) <= int(frame.Number) {
			r.inputs = append(r.inputs, nil)
		}
		r.inputs[frame.Number] = slices.Clone(frame.Inputs)
		step(state, frame)
	}
	data, err := os.ReadFile(r.file)
	testenv.Check(t.tb, err)
	replay, err := netcode.OpenReplay(game, data)
	testenv.Check(t.tb, err)
	testenv.Check(t.tb, replay.Verify())
	testenv.Check(t.tb, replay.Seek(replay.End()))
	r.setup, r.checksum = replay.Setup(), replay.Checksum()
	return r
}

// presses returns a seat's inputs with each run of equal ones given once.
func (r recording) presses(seat int) (inputs []engine.Input) {
	for _, frame := range r.inputs {
		if frame != nil {
			inputs = append(inputs, frame[seat])
		}
	}
	return slices.Compact(inputs)
}

func (t *tab) watch(file string) {
	t.tb.Helper()
	t.upload("#replay-file", file)
}

// upload gives a file to a field of the home screen.
func (t *tab) upload(field, file string) {
	t.tb.Helper()
	t.awaitPhase(ui.Home)
	testenv.Check(t.tb, chromedp.Do(t.ctx, chromedp.SetUploadFiles(chromedp.CSS(field), []string{file})))
}

func TestReplayIsSavedAndPlayed(t *testing.T) {
	t.Parallel()
	s := serve(t)
	player := open(t, s.url)
	player.click("Play the computer")
	player.until(`s.phase === "playing" && s.players === 2 && s.confirmed > 300`)
	saved := player.saveReplay()
	player.click("Menu", "Leave room", "Leave")
	start(t, hindsight(t), "replay", "verify", saved.file).Succeed()

	position := control("Position") + ".valueAsNumber"
	player.watch(saved.file)
	player.await(position + " > 10")
	player.clickIfThere("Pause")
	player.set("Position", "200")
	player.awaitText("0:03 /")
	player.awaitPicture()
	if at := read[int](player.page, position); at != 200 {
		t.Errorf("a paused replay moved from frame 200 to %d", at)
	}
	player.set("Position", "0")
	player.set("Speed", "8×")
	player.click("Play")
	player.await(position + " === Number(" + control("Position") + ".max)")
	player.click("Close replay")

	data, err := os.ReadFile(saved.file)
	testenv.Check(t, err)
	variant := func(name string, data []byte) string {
		file := filepath.Join(t.TempDir(), name)
		testenv.Check(t, os.WriteFile(file, data, 0o644))
		return file
	}
	player.watch(variant("cut.replay", data[:len(data)-3]))
	player.awaitText("cut short")
	player.click("Close replay")
	player.watch(variant("notes.txt", []byte(strings.Repeat("not a replay ", 20))))
	player.awaitProblem("Can't play that replay", "replay")
}
