//go:build js

package play

import (
	"context"
	"encoding/json"
	"errors"
	"syscall/js"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/proto"
	"github.com/hindsight-netplay/hindsight/netcode/peer"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// A bridge offers the host to the page's script. Its other half is the Program
// interface in web/page/types.d.ts.
//
// It needs no lock: WebAssembly has one thread, and a goroutine runs until it
// blocks.
type bridge struct {
	host host
	page js.Value

	room     room
	abandon  context.CancelFunc // ends the latest join, if that is still under way
	playback playback
}

// A method is called by the page. It must not block.
type method func(args []js.Value) any

// servePage hands the host to the page, and returns at once.
func servePage(h host) {
	b := &bridge{host: h, page: js.Global().Get("hindsightPage"), abandon: func() {}}
	if !b.page.Truthy() {
		panic("play: this program needs Hindsight's page; serve it with `hindsight serve --game` or `hindsight build`")
	}
	program := map[string]any{}
	for _, methods := range []map[string]method{b.hostMethods(), b.roomMethods(), b.playbackMethods()} {
		for name, call := range methods {
			program[name] = js.FuncOf(func(_ js.Value, args []js.Value) any { return call(args) })
		}
	}
	h.onTrouble(func(text string) { b.page.Call("trouble", text) })
	b.page.Call("attach", program)
}

func (b *bridge) hostMethods() map[string]method {
	return map[string]method{
		"about":     func([]js.Value) any { return toJSON(b.host.about()) },
		"parseCode": parseCode,
		"join":      b.join,
		"leave":     b.leave,
		"watch":     b.watch,
		"account":   manageAccount,
		"touch": func(args []js.Value) any {
			held := func(name string) bool { return args[0].Get(name).Truthy() }
			b.host.touch(Pad{Left: held("left"), Right: held("right"), Up: held("up"), Down: held("down"), A: held("a"), B: held("b")})
			return nil
		},
		"mute": action(func(args []js.Value) { b.host.mute(args[0].Bool()) }),
		"wake": action(func([]js.Value) { b.host.wake() }),
	}
}

func (b *bridge) roomMethods() map[string]method {
	return onlyIf(func() bool { return b.room != nil }, map[string]method{
		"view":      func([]js.Value) any { return toJSON(b.room.View()) },
		"status":    func([]js.Value) any { return toJSON(b.room.Status()) },
		"frameTime": func([]js.Value) any { return b.room.FrameTime().Seconds() * 1000 },
		"replay":    func([]js.Value) any { return toBytes(b.room.Replay()) },
		"report":    func([]js.Value) any { return toBytes(b.room.DesyncReport()) },
		"corrupt":   action(func([]js.Value) { b.room.Corrupt() }),
		"degrade": action(func(args []js.Value) {
			b.room.Degrade(time.Duration(args[0].Int())*time.Millisecond, args[1].Float())
		}),
		"send": func(args []js.Value) any {
			var command ui.Command
			err := json.Unmarshal([]byte(args[0].String()), &command)
			if err == nil {
				err = b.room.Do(command)
			}
			return reason(err)
		},
	})
}

func (b *bridge) playbackMethods() map[string]method {
	return onlyIf(func() bool { return b.playback != nil }, map[string]method{
		"playback": func([]js.Value) any { return toJSON(b.playback.status()) },
		"pause":    action(func(args []js.Value) { b.playback.pause(args[0].Bool()) }),
		"speed":    action(func(args []js.Value) { b.playback.speed(args[0].Float()) }),
		"seek":     action(func(args []js.Value) { b.playback.seek(args[0].Int()) }),
		"unwatch": action(func([]js.Value) {
			b.playback.close()
			b.playback = nil
		}),
	})
}

func parseCode(args []js.Value) any {
	link, err := proto.ParseLink(args[0].String())
	if err == nil && link.Room == "" {
		err = errors.New("That link has no room code. Ask for the whole invite, with the part after #.")
	}
	return map[string]any{"code": link.Room, "problem": reason(err)}
}

func (b *bridge) join(args []js.Value) any {
	request := args[0]
	link := text(request, "link")
	options := peer.Options{
		Name:         text(request, "name"),
		Secret:       text(request, "secret"),
		AccountToken: text(request, "accountToken"),
		ResumeToken:  text(request, "resumeToken"),
		Quick:        request.Get("quick").Truthy(),
		Spectate:     request.Get("spectate").Truthy(),
		RelayOnly:    request.Get("relayOnly").Truthy(),
	}
	b.abandon()
	ctx, cancel := context.WithCancel(context.Background())
	b.abandon = cancel
	return promise(func() (any, error) {
		joined, err := b.host.join(ctx, link, options)
		if err != nil {
			return nil, err
		}
		if ctx.Err() != nil {
			joined.Leave()
			return nil, ctx.Err()
		}
		b.room = joined
		go func() {
			for range joined.Changed() {
				b.page.Call("changed")
			}
			b.page.Call("changed")
		}()
		return joined.ResumeToken(), nil
	})
}

func (b *bridge) leave(args []js.Value) any {
	left, keepSeat, abandon := b.room, args[0].Bool(), b.abandon
	b.room, b.abandon = nil, func() {}
	return promise(func() (any, error) {
		defer abandon()
		switch {
		case left == nil:
		case keepSeat:
			left.Close()
		default:
			left.Leave()
		}
		return nil, nil
	})
}

func (b *bridge) watch(args []js.Value) any {
	data := make([]byte, args[0].Length())
	js.CopyBytesToGo(data, args[0])
	opened, err := b.host.watch(data)
	if err == nil {
		b.playback = opened
	}
	return reason(err)
}
