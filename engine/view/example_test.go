package view_test

import (
	"fmt"

	"github.com/hindsight-netplay/hindsight/engine"
	"github.com/hindsight-netplay/hindsight/engine/view"
	"github.com/hindsight-netplay/hindsight/wasm/play"
)

// With a Read function, these are the options for play.Run.
func Example() {
	options := play.Options[engine.State, engine.Input]{
		Draw:   new(view.View).Draw,
		Sounds: view.Sounds,
	}
	fmt.Println(len(options.Sounds()), "sounds")
	// Output: 23 sounds
}
