package page

import (
	"context"
	"maps"
	"slices"
	"syscall/js"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/rig"
	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/peer"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/internal/input"
	"github.com/hindsight-netplay/hindsight/wasm/internal/stage"
)

// bridgeVersion must be that of web/page/program/program.js. The page comes with
// the hindsight command and this package with the game, so they can be of
// different releases. Raise it, and job.Version, whenever the two halves change.
const bridgeVersion = 3

// A bridge does what the page's script asks. Its other half is the Program
// interface in web/page/types.d.ts.
//
// It needs no lock: WebAssembly has one thread, and a goroutine runs until it
// blocks.
type bridge[S, I any] struct {
	game   netcode.Game[S, I]
	page   js.Value
	canvas *canvas[S, I]
	input  *browserInput
	front  *front
	// workbench is nil unless the page is one of the players of /dev.
	workbench *workbench[S, I]

	room    *peer.Peer[S, I]   // or nil
	tools   rig.Tools          // that room's
	shown   ui.Phase           // that of the last view that the page took
	abandon context.CancelFunc // ends the latest join, if that is still under way
	replay  *stage.Replay[S]   // or nil
}

// A method is called by the page. It must not block.
type method func(args []js.Value) any

// attachToPage hands the page its methods, and returns at once.
func attachToPage[S, I any](game netcode.Game[S, I], canvas *canvas[S, I]) {
	page := js.Global().Get("hindsightPage")
	if !page.Truthy() {
		panic("play: this program needs Hindsight's page; serve it with `hindsight serve --game` or `hindsight build`")
	}
	words.Use(speaker{page})
	b := &bridge[S, I]{game: game, page: page, canvas: canvas, front: &front{page: page}, abandon: func() {}}
	canvas.Shell = b.front
	b.input = listenForInput(canvas.Reader)
	program := map[string]any{"version": bridgeVersion}
	for _, methods := range []map[string]method{b.methods(), b.roomMethods(), b.replayMethods(), b.devMethods(), b.localMethods()} {
		for name, call := range methods {
			program[name] = js.FuncOf(func(_ js.Value, args []js.Value) any { return call(args) })
		}
	}
	go func() {
		for text := range canvas.Trouble.Texts {
			page.Call("trouble", text)
		}
	}()
	go func() {
		for text := range canvas.Trouble.Remarks {
			page.Call("remark", text)
		}
	}()
	go b.watchGamepads()
	page.Call("attach", program)
}

func (b *bridge[S, I]) methods() map[string]method {
	return map[string]method{
		"about":        b.about,
		"parseCode":    parseCode,
		"join":         b.join,
		"leave":        b.leave,
		"rooms":        b.publicRooms,
		"ladder":       b.ladder,
		"sendReports":  b.sendReports,
		"loadProgress": b.loadProgress,
		"describeSave": b.describeSave,
		"present":      action(b.present),
		"type":         action(func(args []js.Value) { b.canvas.Reader.Typing.Add(args[0].String()) }),
		"watch":        b.watch,
		"account":      b.manageAccount,
		"touch":        action(func(args []js.Value) { b.input.devices.Touch(fromObject[map[string]float64](args[0])) }),
		"rebind":       action(func(args []js.Value) { b.input.devices.Rebind(fromObject[input.Bindings](args[0])) }),
		"mute":         action(func(args []js.Value) { b.canvas.Sounds.Muted.Store(args[0].Bool()) }),
	}
}

// about tells the page what it needs to know of the game.
func (b *bridge[S, I]) about([]js.Value) any {
	g, opts := b.game, b.canvas.Config
	return toJSON(map[string]any{
		"id": g.ID, "title": g.Title, "minPlayers": g.MinPlayers, "maxPlayers": g.MaxPlayers, "tickRate": g.TickRate,
		"dropIn": g.DropIn, "computer": g.HasComputer(), "saves": g.Saves, "progress": g.Progress.Version > 0,
		"screens": append([]ui.Phase{}, slices.Sorted(maps.Keys(opts.Screens))...), "sound": opts.Sounds != nil || len(opts.SoundFiles) > 0,
		"controls": b.canvas.Reader.Controls, "lobby": g.Lobby,
	})
}

func (b *bridge[S, I]) present(args []js.Value) {
	if b.front.present(args[0]); b.front.screen != "" {
		b.canvas.wake()
	}
}

func (b *bridge[S, I]) watch(args []js.Value) any {
	replay, err := stage.OpenReplay(b.game, fromBytes(args[0]), time.Now)
	if err == nil {
		if b.room != nil { // /dev is looking back at the room's own match.
			replay.Seat = b.room.Status().Seat
		}
		b.replay = replay
		b.canvas.follow(replay)
	}
	return reason(err)
}

func (b *bridge[S, I]) replayMethods() map[string]method {
	return onlyIf(func() bool { return b.replay != nil }, map[string]method{
		"playback": func([]js.Value) any { return toJSON(b.replay.Status()) },
		"pause":    action(func(args []js.Value) { b.replay.Pause(args[0].Bool()) }),
		"speed":    action(func(args []js.Value) { b.replay.Speed(args[0].Float()) }),
		"seek":     action(func(args []js.Value) { b.replay.Seek(args[0].Int()) }),
		"unwatch": action(func([]js.Value) {
			b.replay = nil
			b.canvas.blank()
		}),
	})
}
