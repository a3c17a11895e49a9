package referee_test

import (
	"fmt"
	"strings"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/referee"
)

func ExampleAnswer() {
	game := netcode.Game[int32, bool]{ID: "count/1", Start: func(netcode.Setup) int32 { return 0 }, Step: func(n *int32, _ *netcode.Frame[bool]) { *n++ }}
	var answer strings.Builder
	if err := referee.Answer(game, strings.NewReader(`{"by": 1, "exhibit": "bm9uc2Vuc2U="}`), &answer); err != nil {
		fmt.Println(err)
	}
	fmt.Println(answer.String())
	// Output: {"doubt":"it is no exhibit"}
}
