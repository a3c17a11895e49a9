//go:build !js

package play

import (
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/wasm/internal/desktop"
	"github.com/hindsight-netplay/hindsight/wasm/internal/stage"
)

func run[S, I any](game netcode.Game[S, I], config stage.Config[S, I]) error {
	return desktop.Run(game, config)
}

// showRefusal has nothing to add: the caller prints the error on the terminal.
func showRefusal(error) {}
