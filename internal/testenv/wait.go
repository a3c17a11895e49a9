package testenv

import (
	"testing"
	"time"
)

// Patience bounds every wait. It only has to tell slow from stuck. A TestMain
// whose waits are for whole programs may raise it.
var Patience = 30 * time.Second

// Check ends the test if there is an error.
func Check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// Eventually polls until done reports true. It polls less often as time passes,
// so that a long wait leaves the processor to what it waits for.
func Eventually(tb testing.TB, what string, done func() bool) {
	tb.Helper()
	deadline := time.Now().Add(Patience)
	for pause := time.Millisecond; !done(); pause = min(2*pause, 40*time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatalf("gave up waiting for %s", what)
		}
		time.Sleep(pause)
	}
}
