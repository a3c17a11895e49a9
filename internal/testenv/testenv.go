// Package testenv prepares the machine for tests that use real networks and
// real programs.
package testenv

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Address is the machine's own address in the private network.
const Address = "10.77.0.1"

// Main runs a package's tests in a private network namespace, which no packet
// can leave and in which WebRTC finds an interface. Where the system allows no
// namespace it runs them as they are. Call it from TestMain; it does not return.
func Main(m *testing.M) {
	Enter()
	os.Exit(m.Run())
}

// Enter is the first half of [Main], for a TestMain that has more to do. It
// returns only in the process that is to run the tests.
func Enter() {
	if err := enter(); err != nil {
		fmt.Fprintln(os.Stderr, "testenv:", err)
		os.Exit(1)
	}
}

// Private reports whether this process is in the private network.
func Private() bool {
	link, err := net.InterfaceByName("v0")
	if err != nil {
		return false
	}
	addrs, _ := link.Addrs()
	for _, addr := range addrs {
		if addr.String() == Address+"/24" {
			return true
		}
	}
	return false
}

// NeedPrivate gives up on a test that must not run on the machine's own network.
func NeedPrivate(tb testing.TB) {
	tb.Helper()
	if !Private() {
		Missing(tb, "a private network namespace", "run on Linux with iproute2, as root or with user namespaces allowed")
	}
}

// Need returns the path of a program, or gives up on the test with advice on
// how to get it.
func Need(tb testing.TB, program, advice string) string {
	tb.Helper()
	path, ok := find(program)
	if !ok {
		Missing(tb, program, advice)
	}
	return path
}

// Missing skips a test for lack of something. With CI=true it fails the test
// instead, so that nothing is left out unnoticed.
func Missing(tb testing.TB, what, advice string) {
	tb.Helper()
	if os.Getenv("CI") == "true" {
		tb.Fatalf("this test needs %s: %s", what, advice)
	}
	tb.Skipf("this test needs %s: %s", what, advice)
}

// find also looks in the folders that only root has on its PATH, and in that of Debian's PostgreSQL.
func find(program string) (string, bool) {
	postgres, _ := filepath.Glob("/usr/lib/postgresql/*/bin") // The pattern is valid.
	for _, dir := range append([]string{"", "/usr/sbin", "/sbin"}, postgres...) {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
			return path, true
		}
	}
	return "", false
}

// FreePort returns one of TCP's that nothing listens on.
func FreePort(tb testing.TB) string {
	tb.Helper()
	listener, err := new(net.ListenConfig).Listen(tb.Context(), "tcp", "127.0.0.1:0")
	Check(tb, err)
	defer listener.Close()
	_, port, _ := strings.Cut(listener.Addr().String(), ":")
	return port
}
