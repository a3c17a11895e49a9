package page

import (
	"context"
	"errors"
	"syscall/js"

	"github.com/hindsight-netplay/hindsight/netcode"
)

// serveThoughts answers questions for good, if the program runs in the worker of web/page/workers/thinker.js.
func serveThoughts[S, I any](game netcode.Game[S, I]) {
	page := js.Global().Get("hindsightPage")
	if !page.Truthy() || !page.Get("serve").Truthy() {
		return
	}
	page.Call("serve", js.FuncOf(func(_ js.Value, args []js.Value) any {
		answer, err := netcode.Think(game, fromBytes(args[0]))
		if err != nil {
			return err.Error()
		}
		return toBytes(append([]byte{}, answer...))
	}))
	select {}
}

// think is the peer.Options.Think of a page. Where that may not have a worker, it holds the page up instead.
func (b *bridge[S, I]) think(ctx context.Context, question []byte) ([]byte, error) {
	replies := make(chan js.Value, 1)
	reply := js.FuncOf(func(_ js.Value, args []js.Value) any {
		replies <- args[0]
		return nil
	})
	defer reply.Release()
	abandon := b.page.Call("think", toBytes(question), reply)
	select {
	case <-ctx.Done():
		abandon.Invoke()
		return nil, ctx.Err()
	case answer := <-replies:
		switch {
		case answer.IsNull():
			return netcode.Think(b.game, question)
		case answer.Type() == js.TypeString:
			return nil, errors.New(answer.String())
		}
		return fromBytes(answer), nil
	}
}
