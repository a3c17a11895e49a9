package page

import (
	"errors"
	"sync"
	"syscall/js"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/hindsight-netplay/hindsight/internal/platform/browser"
	"github.com/hindsight-netplay/hindsight/wasm/internal/stage"
)

// canvas is the game that Ebitengine runs in a browser. It starts only when
// asked, since that holds up the page, and rests while there is no scene.
type canvas[S, I any] struct {
	*stage.Stage[S, I]
	start   func()
	started chan struct{}

	// typing is what the page was last told of whether the game takes text.
	drawing, typing bool
}

func newCanvas[S, I any](s *stage.Stage[S, I]) *canvas[S, I] {
	started := make(chan struct{})
	return &canvas[S, I]{Stage: s, started: started, start: sync.OnceFunc(func() { close(started) })}
}

// follow draws a source's scenes, from now until it first has none.
func (c *canvas[S, I]) follow(from stage.Source[S]) {
	c.Source = from
	c.wake()
}

// wake draws, for as long as there is anything to.
func (c *canvas[S, I]) wake() {
	c.start()
	ebiten.ScheduleFrame() //nolint:staticcheck // As in setDrawing.
}

// blank lets go of the source.
func (c *canvas[S, I]) blank() { c.Source = nil }

// run waits for start, and then draws. The error says why the browser can't.
func (c *canvas[S, I]) run() error {
	<-c.started
	// The first request for a context settles its attributes. Ebitengine's would
	// leave multisampling on, which it has no use for; and if it failed, Ebitengine
	// would panic on the next resize.
	var gl js.Value
	_ = browser.Try(func() {
		gl = canvasElement().Call("getContext", "webgl2", map[string]any{"antialias": false, "depth": false, "stencil": true})
	})
	if !gl.Truthy() {
		return errors.New("it has no WebGL 2")
	}
	c.Sounds.Load()
	guardGamepads()
	ebiten.SetTPS(ebiten.SyncWithFPS)
	ebiten.SetScreenClearedEveryFrame(false)
	c.setDrawing(false)
	return ebiten.RunGameWithOptions(c, &ebiten.RunGameOptions{InitUnfocused: true})
}

// setDrawing switches between a frame for each refresh of the display, and
// frames on request only.
func (c *canvas[S, I]) setDrawing(drawing bool) {
	if c.drawing = drawing; drawing {
		ebiten.SetVsyncEnabled(true)
	} else {
		ebiten.SetFPSMode(ebiten.FPSModeVsyncOffMinimum) //nolint:staticcheck // Its successor still runs every frame.
	}
}

// Update implements [ebiten.Game]. It is the source that keeps time.
func (c *canvas[S, I]) Update() error {
	c.Poll()
	if typing := c.Reader.Typing.Wanted(); typing != c.typing {
		c.typing = typing
		js.Global().Get("hindsightPage").Call("typing", typing)
	}
	return nil
}

// Draw implements [ebiten.Game].
func (c *canvas[S, I]) Draw(screen *ebiten.Image) {
	drawing := c.Paint(screen)
	if drawing == c.drawing {
		return
	}
	if c.setDrawing(drawing); !drawing {
		screen.Clear()
	}
}
