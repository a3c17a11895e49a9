package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// startDisplay starts an X server. It returns its name for DISPLAY, and the file that
// holds its pixels.
func startDisplay(tb testing.TB) (name, pixels string) {
	xvfb := testenv.Need(tb, "Xvfb", "install Debian's xvfb and libgl1-mesa-dri")
	dir := tb.TempDir()
	// Its abstract socket belongs to this network namespace alone.
	display := start(tb, xvfb, "-displayfd", "1", "-nolisten", "tcp", "-nolisten", "unix", "-screen", "0", "1024x700x24", "-fbdir", dir)
	return ":" + display.AwaitOutput(`(?m)^(\d+)\n`), filepath.Join(dir, "Xvfb_screen0")
}

func TestDesktopWindowJoinsABrowsersRoom(t *testing.T) {
	xdotool := testenv.Need(t, "xdotool", "install Debian's xdotool")
	source, program := example("coins"), filepath.Join(t.TempDir(), "coins")
	browser := open(t, serveSource(t, source))
	if out, err := exec.Command(hindsight(t), "desktop", source, "--out", program).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	display, pixels := startDisplay(t)
	t.Setenv("DISPLAY", display)
	shows := func(what string, r, g, b byte) {
		testenv.Eventually(t, what, func() bool {
			data, err := os.ReadFile(pixels)
			return err == nil && bytes.Contains(data, []byte{b, g, r})
		})
	}
	use := func(args ...string) { testenv.Check(t, exec.Command(xdotool, args...).Run()) }

	window := start(t, hindsight(t), "desktop", source, browser.createRoom(), "-name", "Desk")
	browser.awaitText("Desk")
	browser.until(`s.peers[0].route === "direct"`)
	shows("the window's lobby", 0x0B, 0x10, 0x20)
	use("search", "--sync", "--onlyvisible", "--name", "^Coins$", "windowfocus", "--sync")
	use("key", "--delay", "100", "a")
	browser.awaitText("with Desk")
	use("key", "--delay", "100", "Return")
	startMatch(browser.page)

	use("keydown", "a", "keydown", "Right")
	browser.awaitPaint("the window's first square on the left", secondSeat, 0, 0.3)
	browser.awaitPaint("the window's second square on the right", thirdSeat, 0.7, 1)
	shows("the browser's square in the window", firstSeat.R, firstSeat.G, firstSeat.B)
	browser.playOn(60)
	if s := browser.status(); s.Desyncs != 0 || s.Players != 3 {
		t.Errorf("the status is %+v", s)
	}

	testenv.Check(t, window.Cmd.Process.Signal(os.Interrupt))
	browser.until("s.players === 1 || s.phase !== %q", ui.Playing)
	window.Succeed()
}
