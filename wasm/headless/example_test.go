package headless_test

import (
	"context"
	"fmt"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/wasm/headless"
)

// With this as its main function, a game that can't be drawn yet already works with
// `hindsight sim --game .` and `hindsight bot --game .`.
func ExampleServe() {
	count := netcode.Game[int32, bool]{
		ID:    "count/1",
		Start: func(netcode.Setup) int32 { return 0 },
		Step:  func(frames *int32, _ *netcode.Frame[bool]) { *frames++ },
	}
	headless.Serve(context.Background(), count)
	fmt.Println("Run this with: hindsight sim --game .")
	// Output: Run this with: hindsight sim --game .
}
