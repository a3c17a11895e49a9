package page

import (
	"context"
	"syscall/js"

	"github.com/hindsight-netplay/hindsight/netcode/peer"
)

// pageReports is the peer.ReportStore in the page's storage.
type pageReports struct{ page js.Value }

func (p pageReports) Load() (reports [][]byte) {
	kept := p.page.Call("loadReports")
	for i := range kept.Length() {
		reports = append(reports, []byte(kept.Index(i).String()))
	}
	return reports
}

func (p pageReports) Store(name string, data []byte) { p.page.Call("storeReport", name, string(data)) }

func (b *bridge[S, I]) sendReports(args []js.Value) any {
	request := args[0]
	server := text(request, "server")
	options := peer.Options{Secret: text(request, "secret"), AccountToken: text(request, "accountToken"), Reports: pageReports{b.page}}
	return promise(func() (any, error) {
		ctx, cancel := context.WithTimeout(context.Background(), listTimeout)
		defer cancel()
		return peer.SendReports(ctx, server, options)
	})
}
