package e2e

import (
	"bytes"
	"fmt"
	"image/color"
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

func TestDesktopWindowShowsAGamesOwnScreensAndKeepsItsSaves(t *testing.T) {
	xdotool := testenv.Need(t, "xdotool", "install Debian's xdotool")
	program, settings := filepath.Join(t.TempDir(), "skirmish"), t.TempDir()
	runIn(t, ".", hindsight(t), "desktop", example("skirmish"), "--out", program)
	server := serve(t, "--no-page")
	display, pixels := startDisplay(t)
	t.Setenv("DISPLAY", display)
	t.Setenv("XDG_CONFIG_HOME", settings)
	shows := func(what string, c color.RGBA) {
		t.Helper()
		testenv.Eventually(t, what, func() bool {
			data, err := os.ReadFile(pixels)
			return err == nil && bytes.Contains(data, []byte{c.B, c.G, c.R})
		})
	}
	use := func(args ...string) string {
		out, err := exec.Command(xdotool, append([]string{"search", "--sync", "--onlyvisible", "--name", "^Skirmish$"}, args...)...).Output()
		testenv.Check(t, err)
		return string(out)
	}
	push := func(top int) {
		var id, x, y, width, height int
		_, err := fmt.Sscanf(use("getwindowgeometry", "--shell"), "WINDOW=%d\nX=%d\nY=%d\nWIDTH=%d\nHEIGHT=%d", &id, &x, &y, &width, &height)
		testenv.Check(t, err)
		use("windowfocus", "--sync", "mousemove", "--window", "%1", fmt.Sprint(width/2), fmt.Sprint((top+28)*height/680), "sleep", "0.2", "mousedown", "1", "sleep", "0.2", "mouseup", "1")
	}

	window := start(t, program, server.url)
	shows("the title screen", amber)
	push(398)
	window.AwaitOutput("Invite:")
	testenv.Eventually(t, "the match against the computer to be saved", func() bool {
		use("key", "--delay", "100", "F5")
		saves, _ := filepath.Glob(filepath.Join(settings, "hindsight", "game-skirmish", "*.save"))
		return len(saves) == 1
	})
	window.Kill()

	window = start(t, program, server.url)
	shows("the offer to continue", moss)
	push(534)
	window.AwaitOutput("Invite:")
}
