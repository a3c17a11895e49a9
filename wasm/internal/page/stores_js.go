package page

import (
	"context"
	"syscall/js"

	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode/peer"
)

// pageStore is a peer.Store in the page's storage. Its kind is one of those in web/page/program/records.js.
type pageStore struct {
	page js.Value
	kind string
}

func (s pageStore) Load() (records [][]byte) {
	kept := s.page.Call("loadRecords", s.kind)
	for i := range kept.Length() {
		records = append(records, []byte(kept.Index(i).String()))
	}
	return records
}

func (s pageStore) Store(name string, data []byte) error {
	if !s.page.Call("storeRecord", s.kind, name, string(data)).Bool() {
		return words.Error("progress.no-storage")
	}
	return nil
}

// optionsOf returns those that any request to a server may need.
func (b *bridge[S, I]) optionsOf(request js.Value) peer.Options {
	return peer.Options{
		Secret: text(request, "secret"), AccountToken: text(request, "accountToken"),
		Results: pageStore{b.page, "report"}, Progress: pageStore{b.page, "progress"},
	}
}

// ask runs a request to the server, which must not take long.
func (b *bridge[S, I]) ask(request js.Value, work func(ctx context.Context, server string, options peer.Options) (any, error)) js.Value {
	server, options := text(request, "server"), b.optionsOf(request)
	return promise(func() (any, error) {
		ctx, cancel := context.WithTimeout(context.Background(), listTimeout)
		defer cancel()
		return work(ctx, server, options)
	})
}

func (b *bridge[S, I]) sendReports(args []js.Value) any {
	return b.ask(args[0], func(ctx context.Context, server string, options peer.Options) (any, error) {
		return peer.SendResults(ctx, server, options)
	})
}

func (b *bridge[S, I]) loadProgress(args []js.Value) any {
	return b.ask(args[0], func(ctx context.Context, server string, options peer.Options) (_ any, err error) {
		b.front.shown.Progress, err = peer.LoadProgress(ctx, b.game, server, options)
		return nil, err
	})
}

func (b *bridge[S, I]) describeSave(args []js.Value) any {
	saved, err := peer.DescribeSave(b.game, fromBytes(args[0]))
	return toJSON(map[string]any{"saved": saved, "problem": reason(err)})
}
