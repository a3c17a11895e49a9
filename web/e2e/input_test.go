package e2e

import (
	"bytes"
	"cmp"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/chromedp"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

// A point is in CSS pixels.
type point struct{ X, Y float64 }

// mouse sends a mousePressed, mouseMoved or mouseReleased event.
func (t *tab) mouse(kind string, at point) {
	t.tb.Helper()
	t.call("Input.dispatchMouseEvent", object{"type": kind, "x": at.X, "y": at.Y, "button": "left", "clickCount": 1}, nil)
}

func (t *tab) clickAt(at point) {
	t.tb.Helper()
	t.mouse("mousePressed", at)
	t.mouse("mouseReleased", at)
}

// touch sends a touchStart, touchMove, touchEnd or touchCancel event, with the
// fingers that are down after it.
func (t *tab) touch(kind string, fingers ...point) {
	t.tb.Helper()
	points := []object{}
	for i, finger := range fingers {
		points = append(points, object{"x": finger.X, "y": finger.Y, "id": i})
	}
	t.call("Input.dispatchTouchEvent", object{"type": kind, "touchPoints": points}, nil)
}

var keyCodes = map[string]int{
	"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, "Space": 32, "End": 35, "Home": 36,
	"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40,
}

// key presses or releases a key, which is named as in KeyboardEvent.code.
func (t *tab) key(code string, down bool) {
	t.tb.Helper()
	event := object{"type": "keyUp", "code": code, "key": code, "windowsVirtualKeyCode": keyCodes[code]}
	text := map[string]string{"Space": " ", "Enter": "\r"}[code]
	if letter, ok := strings.CutPrefix(code, "Key"); ok {
		text, event["windowsVirtualKeyCode"] = cmp.Or(t.layout[code], strings.ToLower(letter)), int(letter[0])
	}
	if text != "" && code != "Enter" {
		event["key"] = text
	}
	if down {
		event["type"], event["text"] = "keyDown", text
	}
	t.call("Input.dispatchKeyEvent", event, nil)
}

func (t *tab) press(codes ...string) {
	t.tb.Helper()
	for _, code := range codes {
		t.key(code, true)
		t.key(code, false)
	}
}

// fill replaces the text of a field.
func (t *tab) fill(name, text string) {
	t.tb.Helper()
	t.click(name)
	t.run("document.activeElement.select()")
	t.call("Input.insertText", object{"text": text}, nil)
}

// download presses a button, and returns the path of the file that it saves.
func (t *tab) download(name string) string {
	t.tb.Helper()
	dir := t.tb.TempDir()
	c := chromedp.FromContext(t.ctx)
	testenv.Check(t.tb, c.Browser.Call(t.ctx, "Browser.setDownloadBehavior",
		object{"behavior": "allow", "downloadPath": dir, "browserContextId": c.BrowserContextID}, nil))
	t.click(name)
	var files []string
	testenv.Eventually(t.tb, "the download", func() bool {
		files, _ = filepath.Glob(filepath.Join(dir, "[^.]*"))
		return len(files) == 1 && !strings.HasSuffix(files[0], ".crdownload")
	})
	return files[0]
}

func (t *tab) screenshot() []byte {
	t.tb.Helper()
	data, err := chromedp.Run(t.ctx, chromedp.CaptureScreenshot())
	testenv.Check(t.tb, err)
	return data
}

// shoot saves a screenshot, if -shots asks for them.
func (t *tab) shoot(name string) {
	if *shots != "" {
		testenv.Check(t.tb, os.MkdirAll(*shots, 0o755))
		testenv.Check(t.tb, os.WriteFile(filepath.Join(*shots, name+".png"), t.screenshot(), 0o644))
	}
}

// awaitPicture waits until the middle of the screen, which the page leaves to
// the canvas, has more colours than any flat background.
func (t *tab) awaitPicture() {
	t.tb.Helper()
	testenv.Eventually(t.tb, "the game to be drawn", func() bool {
		picture, err := png.Decode(bytes.NewReader(t.screenshot()))
		testenv.Check(t.tb, err)
		size := picture.Bounds().Size()
		colors := map[color.Color]bool{}
		for y := size.Y * 2 / 5; y < size.Y*11/20; y++ {
			for x := range size.X {
				colors[picture.At(x, y)] = true
			}
		}
		return len(colors) > 100
	})
}

// prepare runs a script in each new document, before the page's own.
func (t *tab) prepare(script string) {
	t.tb.Helper()
	t.call("Page.addScriptToEvaluateOnNewDocument", object{"source": script}, nil)
}
