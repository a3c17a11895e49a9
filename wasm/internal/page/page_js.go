// Package page plays a game in a browser: it draws on the canvas, and does what the page's script asks.
package page

import (
	"syscall/js"

	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/wasm/internal/stage"
)

// Run attaches a game to the page. It returns only if Ebitengine ends.
func Run[S, I any](game netcode.Game[S, I], opts stage.Config[S, I]) error {
	serveThoughts(game)
	canvas := newCanvas(stage.New(opts, game.TickRate))
	attachToPage(game, canvas)
	if err := canvas.run(); err != nil {
		canvas.Trouble.Report(words.Say("failure.no-webgl", "detail", err.Error()))
		select {} // The lobby and the match need no canvas.
	}
	return nil
}

// ShowRefusal has the page say why the game can't run. Few would look in the console.
func ShowRefusal(err error) {
	if page := js.Global().Get("hindsightPage"); page.Truthy() {
		page.Call("refused", err.Error())
	}
}
