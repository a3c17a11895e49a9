package play

import (
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/wasm/internal/page"
	"github.com/hindsight-netplay/hindsight/wasm/internal/stage"
)

func run[S, I any](game netcode.Game[S, I], config stage.Config[S, I]) error {
	return page.Run(game, config)
}

func showRefusal(err error) { page.ShowRefusal(err) }
