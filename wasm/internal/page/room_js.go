package page

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"syscall/js"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/rig"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode/peer"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/internal/stage"
)

// Starting the canvas holds up the page, so the lobby gets this long to appear.
const lobbyHeadStart = 300 * time.Millisecond

const listTimeout = 15 * time.Second

func parseCode(args []js.Value) any {
	link, err := proto.ParseLink(args[0].String())
	if err == nil && link.Room == "" {
		err = words.Error("link.no-code")
	}
	return map[string]any{"code": link.Room, "problem": reason(err)}
}

func (b *bridge[S, I]) join(args []js.Value) any {
	request := args[0]
	link := text(request, "link")
	options := b.optionsOf(request)
	options.Name, options.ResumeToken, options.Device = text(request, "name"), text(request, "resumeToken"), text(request, "device")
	options.Quick, options.Spectate = request.Get("quick").Truthy(), request.Get("spectate").Truthy()
	options.Patient, options.NoChat = options.Quick, request.Get("noChat").Truthy()
	options.Direct, options.RelayOnly, options.Think = request.Get("direct").Truthy(), request.Get("relayOnly").Truthy(), b.think
	if saved := request.Get("saved"); saved.Truthy() {
		options.Continue = fromBytes(saved)
	}
	rigged := &rig.Rig{Lenient: b.workbench != nil}
	game := b.game
	if b.workbench != nil {
		game = b.workbench.timeline.Watch(b.workbench.meter.Watch(game))
	}
	b.abandon()
	ctx, cancel := context.WithCancel(context.Background())
	b.abandon = cancel
	return promise(func() (any, error) {
		room, err := peer.Join(rigged.Context(ctx), game, link, nil, options)
		if err != nil {
			return nil, err
		}
		if ctx.Err() != nil {
			room.Leave()
			return nil, ctx.Err()
		}
		b.room, b.tools = room, rigged.Tools
		b.canvas.Reader.SendTo(room)
		room.SetRead(b.read)
		room.Autoplay(b.workbench != nil && !b.workbench.steered)
		go b.passOnChanges(room)
		return room.ResumeToken(), nil
	})
}

func (b *bridge[S, I]) publicRooms(args []js.Value) any {
	page := args[0].Get("page").Int()
	return b.ask(args[0], func(ctx context.Context, server string, options peer.Options) (any, error) {
		list, err := peer.PublicRooms(ctx, b.game, server, page, options)
		return toJSON(list), err
	})
}

// read returns a player's input for one tick.
func (b *bridge[S, I]) read(state *S, seat, local int) (none I) {
	if b.workbench != nil {
		b.workbench.see(state)
	}
	switch {
	case b.workbench != nil && !b.workbench.steered:
		return b.workbench.autopilot(state, seat)
	case b.input.hidden: // Ebitengine draws no frames, so its input stands still.
		return none
	}
	if local == 0 {
		b.input.poll()
	}
	return b.canvas.Reader.Tick(state, seat, local)
}

// passOnChanges keeps the page and the canvas up with a room, until that ends.
func (b *bridge[S, I]) passOnChanges(room *peer.Peer[S, I]) {
	startCanvasSoon := sync.OnceFunc(func() { time.AfterFunc(lobbyHeadStart, b.canvas.start) })
	for range room.Changed() {
		if b.room != room {
			return
		}
		switch b.phase() {
		case ui.Lobby:
			startCanvasSoon()
		case ui.Playing, ui.Paused, ui.Results:
			if b.replay == nil {
				b.canvas.follow(room)
			}
		}
		b.page.Call("changed")
	}
}

func (b *bridge[S, I]) view([]js.Value) any {
	view := b.room.View()
	if b.shown, b.front.shown.View = view.Phase, view; b.canvas.Config.Screens[view.Phase] != nil {
		b.front.shown.Progress = b.room.Progress()
	}
	b.input.devices.Seat(stage.Companions(view))
	return toJSON(view)
}

func (b *bridge[S, I]) phase() ui.Phase {
	if b.room == nil {
		return ui.Home
	}
	return b.room.Status().Phase
}

func (b *bridge[S, I]) leave(args []js.Value) any {
	room, keepSeat, abandon := b.room, args[0].Bool(), b.abandon
	b.room, b.abandon = nil, func() {}
	if room != nil {
		b.canvas.blank()
	}
	return promise(func() (any, error) {
		defer abandon()
		switch {
		case room == nil:
			return 0, nil
		case keepSeat:
			room.Close()
		default:
			room.Leave()
		}
		return room.View().ResultsUnsent, nil
	})
}

func (b *bridge[S, I]) roomMethods() map[string]method {
	return onlyIf(func() bool { return b.room != nil }, map[string]method{
		"view":      b.view,
		"status":    func([]js.Value) any { return toJSON(b.room.Status()) },
		"frameTime": func([]js.Value) any { return b.room.FrameTime().Seconds() * 1000 },
		"replay":    func([]js.Value) any { return toBytes(b.room.Replay()) },
		"save": func([]js.Value) any {
			data, _ := b.room.Save() // The view says when it can't.
			return toBytes(data)
		},
		"report":   func([]js.Value) any { return toBytes(b.room.DesyncReport()) },
		"trace":    func([]js.Value) any { return toBytes([]byte(strings.Join(b.room.Trace(), "\n") + "\n")) },
		"wake":     action(func([]js.Value) { b.room.Wake() }),
		"corrupt":  action(func([]js.Value) { b.tools.Corrupt() }),
		"degraded": func([]js.Value) any { return b.tools.Degraded() },
		"degrade": action(func(args []js.Value) {
			b.tools.Degrade(time.Duration(args[0].Int())*time.Millisecond, args[1].Float())
		}),
		"rename": func(args []js.Value) any {
			room, name := b.room, args[0].String()
			return promise(func() (any, error) { return nil, room.Rename(context.Background(), name) })
		},
		"send": func(args []js.Value) any {
			var command ui.Command
			err := json.Unmarshal([]byte(args[0].String()), &command)
			if err == nil {
				err = stage.Do(b.input.devices, b.room, command)
			}
			return reason(err)
		},
	})
}
