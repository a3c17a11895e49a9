package page

import (
	"syscall/js"

	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/internal/stage"
)

// front is the stage.Shell of a page. Its other half is web/page/own.js.
type front struct {
	shown stage.Front
	page  js.Value
	// screen is the game's own that the page shows, or empty.
	screen ui.Phase
}

// present takes what the page shows.
func (f *front) present(object js.Value) {
	p := fromObject[struct {
		Screen       ui.Phase
		Name, Invite string
		Saves        []ui.Saved
	}](object)
	if f.screen, f.shown.Name, f.shown.Invite, f.shown.Saves = p.Screen, p.Name, p.Invite, p.Saves; p.Screen == ui.Home {
		f.shown.View = ui.View{Phase: ui.Home}
	}
}

func (f *front) Front() (stage.Front, bool) {
	return f.shown, f.screen != "" && f.screen == f.shown.View.Phase
}
func (f *front) Do(r stage.Request) { f.page.Call("requested", toJSON(r)) }
