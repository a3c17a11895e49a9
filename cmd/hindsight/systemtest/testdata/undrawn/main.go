// Undrawn is a game that has rules, and nothing to show them with.
package main

import (
	"context"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/wasm/headless"
)

func main() {
	headless.Serve(context.Background(), netcode.Game[int32, bool]{
		ID:    "undrawn/1",
		Start: func(netcode.Setup) int32 { return 0 },
		Step:  func(frames *int32, _ *netcode.Frame[bool]) { *frames++ },
	})
}
