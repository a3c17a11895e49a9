package netcode_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/arithmetic"
	"github.com/hindsight-netplay/hindsight/netcode"
)

func ExampleToInt() {
	fmt.Println(netcode.ToInt[int](-2.9), netcode.ToInt[int8](-1e9), netcode.ToInt[uint8](300.0), netcode.ToInt[uint16](-1.0), netcode.ToInt[int](math.NaN()))
	fmt.Println(netcode.ToInt[int64](0x1p63), netcode.ToInt[int64](math.Inf(-1)), netcode.ToInt[uint64](float32(0x1p63)), netcode.ToInt[uint64](0x1p64))
	// Output:
	// -2 -128 255 0 0
	// 9223372036854775807 -9223372036854775808 9223372036854775808 18446744073709551615
}

func TestOnlyGamesWithFloatsNeedTheArithmeticOfBrowsers(t *testing.T) {
	if arithmetic.AsInBrowsers() {
		t.Skip("this test is built with the flags of the hindsight command")
	}
	type Drawn struct {
		Names []string
		Fade  float64 `netcode:"-"`
	}
	inInterface := gameOf[Cave, Pedals]()
	inInterface.Types = []any{(*Bat)(nil)}
	for i, err := range []error{idleGame(flockOf(1)).CheckArithmetic(), gameOf[Race, float32]().CheckArithmetic(), inInterface.CheckArithmetic()} {
		if err == nil || !strings.Contains(err.Error(), "build it with `hindsight desktop .`") {
			t.Errorf("game %d with floats gives %v", i, err)
		}
	}
	if a, b := race.CheckArithmetic(), gameOf[Drawn, Pedals]().CheckArithmetic(); a != nil || b != nil {
		t.Errorf("games without floats give %v and %v", a, b)
	}

	coded := idleGame(flockOf(1))
	coded.Encode = func(buf []byte, _ *Flock) []byte { return buf }
	if coded.CheckArithmetic() == nil {
		t.Error("a game with floats and its own Encode is let in")
	}
}
