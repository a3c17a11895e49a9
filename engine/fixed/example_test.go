package fixed_test

import (
	"fmt"

	"github.com/hindsight-netplay/hindsight/engine/fixed"
)

// A ball is thrown at 45 degrees, and lands on the same spot on every machine.
func Example() {
	const gravity = fixed.One / 4
	var pos fixed.Vec
	vel := (fixed.QuarterTurn / 2).Vec(10 * fixed.One)
	for pos.Y >= 0 {
		vel.Y -= gravity
		pos = pos.Add(vel)
	}
	fmt.Println(pos.X.Floor())
	// Output: 395
}

func ExampleRand() {
	dice := fixed.Rand(2024) // in a game, the seed of its netcode.Setup
	saved := dice
	fmt.Println(dice.IntN(6) == saved.IntN(6))
	// Output: true
}
