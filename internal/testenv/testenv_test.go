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
	name, first string
}

func (v *verdict) Name() string          { return v.name }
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

func TestLongTestWaitsForMakeSoakEvenInCI(t *testing.T) {
	t.Setenv("CI", "true")
	for _, c := range []struct{ name, soak, want string }{
		{"TestSoakLong", "", "skipped"},
		{"TestSoakLong", "true", ""},
		{"TestLong", "", "failed"},
	} {
		t.Setenv("SOAK", c.soak)
		v := &verdict{TB: t, name: c.name}
		if Soak(v); v.first != c.want {
			t.Errorf("with SOAK=%q, %s was %q, want %q", c.soak, c.name, v.first, c.want)
		}
	}
}
