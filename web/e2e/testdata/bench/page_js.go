package main

import (
	"syscall/js"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/play"
)

// arguments reads the page's query, such as ?workload=analog&seed=1.
func arguments() (workload string, seed uint64) {
	query := js.Global().Get("URLSearchParams").New(js.Global().Get("location").Get("search"))
	return query.Call("get", "workload").String(), uint64(js.Global().Call("Number", query.Call("get", "seed")).Int())
}

func run[S, I any](game netcode.Game[S, I], read func() I) error {
	return play.Run(game, play.Options[S, I]{
		Read:  func(play.Pad) I { return read() },
		Draw:  func(*ebiten.Image, *ui.Scene[S]) {},
		Width: 16, Height: 16,
	})
}
