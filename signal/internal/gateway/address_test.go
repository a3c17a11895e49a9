package gateway

import (
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

func TestForwardedHeadersCountOnlyFromTrustedProxies(t *testing.T) {
	trusted := []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}
	for _, tc := range []struct {
		remote string
		header []string
		want   string
	}{
		{"192.0.2.1:5", []string{"198.51.100.1"}, "192.0.2.1"},
		{"10.0.0.1:5", nil, "10.0.0.1"},
		{"10.0.0.1:5", []string{"198.51.100.1"}, "198.51.100.1"},
		{"[::ffff:10.0.0.1]:5", []string{"[2001:db8::1]:443"}, "2001:db8::1"},
		{"10.0.0.1:5", []string{"203.0.113.9, 198.51.100.1, 10.0.0.2"}, "198.51.100.1"},
		{"10.0.0.1:5", []string{"203.0.113.9", "198.51.100.1"}, "198.51.100.1"},
		{"10.0.0.1:5", []string{"203.0.113.9, unknown"}, "10.0.0.1"},
	} {
		r := &http.Request{RemoteAddr: tc.remote, Header: http.Header{forwardedFor: tc.header}}
		if got, _ := clientAddress(r, trusted); got.String() != tc.want {
			t.Errorf("from %s for %q: got %s, want %s", tc.remote, tc.header, got, tc.want)
		}
	}
}

func FuzzRequestHeaders(f *testing.F) {
	f.Add("203.0.113.9, [::1]:80", "https://a.zone.example:443")
	allowed, err := ParseOrigins([]string{"https://*.zone.example"})
	testenv.Check(f, err)
	loopback := []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}
	f.Fuzz(func(t *testing.T, forwarded, origin string) {
		if got, _ := clientAddress(&http.Request{RemoteAddr: "127.0.0.1:5", Header: http.Header{forwardedFor: {forwarded}}}, loopback); !got.IsValid() {
			t.Errorf("%q gave no address", forwarded)
		}
		if origin != "" && allowed.allow(origin, "zone.example") && !strings.Contains(strings.ToLower(origin), "zone.example") {
			t.Errorf("%q is allowed", origin)
		}
	})
}
