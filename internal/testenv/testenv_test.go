//go:build linux

package testenv

import (
	"net"
	"slices"
	"testing"
)

func TestMain(m *testing.M) { Main(m) }

func TestPrivateNetworkHasNoWayOut(t *testing.T) {
	NeedPrivate(t)
	links, err := net.Interfaces()
	if err != nil {
		t.Fatal(err)
	}
	for _, link := range links {
		if link.Flags&net.FlagUp != 0 && !slices.Contains([]string{"lo", "v0", "v1"}, link.Name) {
			t.Errorf("interface %s is up", link.Name)
		}
	}
}

type verdict struct {
	testing.TB
	first string
}

func (v *verdict) Fatalf(string, ...any) { v.record("failed") }
func (v *verdict) Skipf(string, ...any)  { v.record("skipped") }

func (v *verdict) record(what string) {
	if v.first == "" {
		v.first = what
	}
}

func TestMissingProgramSkipsExceptInCI(t *testing.T) {
	for ci, want := range map[string]string{"": "skipped", "true": "failed"} {
		t.Setenv("CI", ci)
		v := &verdict{TB: t}
		Need(v, "no-such-program", "install it")
		if v.first != want {
			t.Errorf("with CI=%q the test was %q, want %q", ci, v.first, want)
		}
	}
}
