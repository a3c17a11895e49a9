package testenv

import (
	"os"
	"strings"
	"testing"
)

// Soak leaves a long test to `make soak`, which sets SOAK=true and runs the tests
// whose names start with TestSoak. Nothing is missing, so unlike [Missing] it
// skips in CI too. A quick test must still cover the same code.
func Soak(tb testing.TB) {
	tb.Helper()
	switch {
	case !strings.HasPrefix(tb.Name(), "TestSoak"):
		tb.Fatalf("make soak would never run %s: start its name with TestSoak", tb.Name())
	case os.Getenv("SOAK") != "true":
		tb.Skipf("this long test is for make soak; SOAK=true runs it")
	}
}
